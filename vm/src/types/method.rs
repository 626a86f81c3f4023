//! Methods and their signatures.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use parking_lot::Mutex;
use rclr_loader::schema::MethodDefRow;
use rclr_loader::{MethodFlags, MethodImplFlags, MethodSig, Primitive, Token};
use rustc_hash::FxHashMap;

use super::{Assembly, Fault, Generics, LoadError, LoadResult, Shape, Ty, cached};
use crate::analysis::{self, Body, Stub};
use crate::native::Native;
use crate::tiering::MethodState;

handle! {
    /// A method of one particular type, with its type arguments if it is generic.
    ///
    /// Its address is what vtables, delegates and function pointers hold.
    Method(MethodData)
}

#[repr(C)]
pub struct MethodData {
    /// Where compiled code jumps to call this method. It is 0 until the JIT fills it, and only the JIT reads it.
    pub entry: AtomicUsize,
    pub state: MethodState,
    pub owner: Ty,
    pub origin: Origin,
    pub name: &'static str,
    pub flags: MethodFlags,
    pub impl_flags: MethodImplFlags,
    /// Whether the assembly holds its code.
    pub has_il: bool,
    /// The method's own type arguments. A generic definition has its own parameters here.
    pub arguments: &'static [Ty],
    generic_definition: Option<Method>,
    instances: Mutex<FxHashMap<&'static [Ty], Method>>,
    signature_blob: &'static [u8],
    signature: OnceLock<Signature>,
    body: OnceLock<Box<Body>>,
    native: OnceLock<Option<&'static Native>>,
    pub(super) root: OnceLock<Method>,
}

/// Where a method comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A `MethodDef` row.
    Defined(Token),
    Array(ArrayMethod),
    Stub(Stub),
}

/// The methods that every array type has without declaring them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ArrayMethod {
    Get,
    Set,
    Address,
    /// With this many parameters: a length for each dimension, or a lower bound and a length.
    Constructor(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub has_this: bool,
    /// With `this` first, if there is one. In a method of a value type, it is a byref.
    pub parameters: Box<[Ty]>,
    pub returns: Ty,
}

impl Signature {
    /// The parameters other than `this`.
    pub fn declared(&self) -> &[Ty] {
        &self.parameters[usize::from(self.has_this)..]
    }

    /// Whether the two are the same but for the type of `this`.
    pub fn matches(&self, other: &Signature) -> bool {
        self.has_this == other.has_this && self.returns == other.returns && self.declared() == other.declared()
    }

    /// The 8-byte slots that the arguments fill, one after another.
    pub fn argument_slots(&self) -> u32 {
        self.parameters.iter().map(|parameter| parameter.slots()).sum()
    }

    /// The slots that a caller must provide: the result is written over the arguments.
    pub fn call_slots(&self) -> u32 {
        self.argument_slots().max(self.returns.slots())
    }
}

impl Ty {
    /// The method of this type that a `MethodDef` row of its definition describes.
    pub fn method(self, token: Token) -> Method {
        self.member(Origin::Defined(token))
    }

    /// The methods that this type itself declares.
    pub fn methods(self) -> impl Iterator<Item = Method> {
        self.method_tokens().map(move |token| self.method(token))
    }

    /// The methods of this name that this type itself declares.
    pub fn methods_named(self, name: &str) -> impl Iterator<Item = Method> {
        let is_named = move |&token: &Token| self.definition().is_some_and(|it| it.module().has_name(token, name));
        self.method_tokens().filter(is_named).map(move |token| self.method(token))
    }

    /// The first method declared here that has this name and these parameters, not counting `this`.
    pub fn find_method(self, name: &str, parameters: &[Ty]) -> Option<Method> {
        self.methods_named(name).find(|method| method.signature().is_ok_and(|it| it.declared() == parameters))
    }

    pub(super) fn method_tokens(self) -> rclr_loader::TokenRange {
        let none = rclr_loader::TokenRange::new(rclr_loader::Table::MethodDef, 1..1);
        self.definition().map_or(none, |definition| definition.module().methods(definition.token))
    }

    pub(crate) fn member(self, origin: Origin) -> Method {
        *self.methods.lock().entry(origin).or_insert_with(|| Method::leak(MethodData::new(self, origin)))
    }

    /// A delegate type's `Invoke`.
    pub fn invoke_method(self) -> LoadResult<Method> {
        let missing = || LoadError::new(Fault::MissingMethod, format!("Method not found: '{self}.Invoke'."));
        self.methods_named("Invoke").next().ok_or_else(missing)
    }

    /// The code for a delegate of this type whose target is an array of delegates to call in turn.
    pub fn multicast_stub(self) -> Method {
        self.member(Origin::Stub(Stub::Multicast))
    }

    /// The type of `this` in this type's methods.
    pub fn this_type(self) -> Ty {
        if self.is_value_type() { self.by_ref() } else { self }
    }
}

impl MethodData {
    fn new(owner: Ty, origin: Origin) -> MethodData {
        let synthetic = |name| MethodDefRow { name, ..MethodDefRow::default() };
        let (row, arguments) = match (origin, owner.definition()) {
            (Origin::Defined(token), Some(definition)) => {
                let row = definition.module().method_def(token);
                let is_generic = row.signature.first().is_some_and(|it| it & rclr_loader::element::IS_GENERIC != 0);
                (row, if is_generic { Ty::parameters_of(definition.assembly, token) } else { Box::default() })
            }
            (Origin::Defined(_), None) => (synthetic(""), Box::default()),
            (Origin::Array(method), _) => (synthetic(method.name()), Box::default()),
            (Origin::Stub(stub), _) => (synthetic(stub.name()), Box::default()),
        };
        MethodData::from_row(owner, origin, row, Box::leak(arguments))
    }

    fn from_row(owner: Ty, origin: Origin, row: MethodDefRow<'static>, arguments: &'static [Ty]) -> MethodData {
        MethodData {
            entry: AtomicUsize::new(0),
            state: MethodState::default(),
            owner,
            origin,
            name: row.name,
            flags: row.flags,
            impl_flags: row.impl_flags,
            has_il: row.rva != 0,
            arguments,
            generic_definition: None,
            instances: Mutex::default(),
            signature_blob: row.signature,
            signature: OnceLock::new(),
            body: OnceLock::new(),
            native: OnceLock::new(),
            root: OnceLock::new(),
        }
    }
}

impl Method {
    /// The assembly and the `MethodDef` row, unless the VM made this method up.
    pub fn source(self) -> Option<(Assembly, Token)> {
        match self.origin {
            Origin::Defined(token) => Some((self.owner.definition()?.assembly, token)),
            Origin::Array(_) | Origin::Stub(_) => None,
        }
    }

    pub fn is_in_corlib(self) -> bool {
        self.source().is_some_and(|(assembly, _)| assembly.is_corlib())
    }

    /// Whether the class library leaves this method to a native or an intrinsic.
    pub fn is_extern(self) -> bool {
        self.impl_flags.contains(MethodImplFlags::INTERNAL_CALL) && self.is_in_corlib()
    }

    pub fn is_static(self) -> bool {
        self.flags.contains(MethodFlags::STATIC)
    }

    pub fn is_virtual(self) -> bool {
        self.flags.contains(MethodFlags::VIRTUAL)
    }

    pub fn is_abstract(self) -> bool {
        self.flags.contains(MethodFlags::ABSTRACT)
    }

    pub fn is_generic(self) -> bool {
        !self.arguments.is_empty()
    }

    /// Whether a virtual call to this method could reach another.
    pub fn can_be_overridden(self) -> bool {
        let is_sealed = self.owner.flags().contains(rclr_loader::TypeFlags::SEALED);
        self.is_virtual() && (self.owner.is_interface() || !(self.flags.contains(MethodFlags::FINAL) || is_sealed))
    }

    /// `Find<T>` for `Find<int>`. Any method that is not generic is its own definition.
    pub fn generic_definition(self) -> Method {
        self.generic_definition.unwrap_or(self)
    }

    /// This generic method's definition with other type arguments. Constraints are not checked here.
    pub fn instantiate(self, arguments: &[Ty]) -> LoadResult<Method> {
        let definition = self.generic_definition();
        if arguments == definition.arguments {
            return Ok(definition);
        }
        if arguments.len() != definition.arguments.len() {
            return Err(LoadError::bad_image(format!("The method '{self}' was given the wrong type arguments.")));
        }
        arguments.iter().try_for_each(|argument| argument.check_limits())?;
        let mut instances = definition.instances.lock();
        if let Some(&instance) = instances.get(arguments) {
            return Ok(instance);
        }
        let (name, flags, impl_flags, signature) = (self.name, self.flags, self.impl_flags, self.signature_blob);
        let row = MethodDefRow { name, flags, impl_flags, signature, rva: self.has_il.into(), ..Default::default() };
        let arguments = &*arguments.to_vec().leak();
        let data = MethodData::from_row(self.owner, self.origin, row, arguments);
        let instance = Method::leak(MethodData { generic_definition: Some(definition), ..data });
        instances.insert(arguments, instance);
        Ok(instance)
    }

    /// The method that this one stands in for, if it is a stub; otherwise itself.
    pub fn unwrapped(self) -> Method {
        match self.origin {
            Origin::Stub(stub) => stub.wrapped().map_or(self, Method::unwrapped),
            _ => self,
        }
    }

    /// What the type parameters in this method's signature and code stand for.
    pub fn generics(self) -> Generics {
        Generics { of_type: self.owner.arguments(), of_method: self.arguments }
    }

    #[inline]
    pub fn signature(self) -> LoadResult<&'static Signature> {
        cached(&self.data().signature, || match (self.origin, self.source()) {
            (Origin::Array(method), _) => Ok(method.signature(self.owner)),
            (Origin::Stub(stub), _) => stub.signature(self.owner),
            (_, Some((assembly, _))) => {
                let signature = assembly.module.method_signature(self.signature_blob)?;
                assembly.resolve_method_signature(&signature, self.owner.this_type(), self.generics())
            }
            (Origin::Defined(_), None) => Err(LoadError::bad_image(format!("'{}' has no methods.", self.owner))),
        })
    }

    /// The signature as the assembly spells it.
    pub(super) fn declared_signature(self) -> Option<(Assembly, MethodSig)> {
        let (assembly, token) = self.source()?;
        Some((assembly, assembly.module.method_signature(assembly.module.method_def(token).signature).ok()?))
    }

    /// The analysed code. Every method that can run has some: that of a native or an intrinsic just calls itself.
    pub fn body(self) -> LoadResult<&'static Body> {
        cached(&self.data().body, || analysis::analyse(self).map(Box::new)).map(|body| &**body)
    }

    /// The length of the method's IL in bytes, found without analysing it. It is 0 if the VM supplies the code.
    pub fn il_size(self) -> usize {
        let body = self.source().and_then(|(assembly, token)| assembly.module.method_body(token).ok()?);
        body.map_or(0, |body| body.code.len())
    }

    /// The Rust function that implements this method. A direct call to such a method should go straight to it.
    pub fn native(self) -> Option<&'static Native> {
        if let Origin::Stub(Stub::Routine(routine)) = self.origin {
            return Some(routine.native());
        }
        *self.native.get_or_init(|| self.is_extern().then(|| self.owner.vm.library().find(self)).flatten())
    }
}

impl ArrayMethod {
    pub(super) fn name(self) -> &'static str {
        match self {
            ArrayMethod::Get => "Get",
            ArrayMethod::Set => "Set",
            ArrayMethod::Address => "Address",
            ArrayMethod::Constructor(_) => ".ctor",
        }
    }

    fn signature(self, array: Ty) -> Signature {
        let (element, rank) = match array.shape {
            Shape::Grid { element, rank } => (element, rank),
            _ => (array.element().unwrap_or(array), 1),
        };
        let (int, void) = (array.vm.primitive(Primitive::I4), array.vm.primitive(Primitive::Void));
        let (integers, value, returns) = match self {
            ArrayMethod::Get => (rank, None, element),
            ArrayMethod::Set => (rank, Some(element), void),
            ArrayMethod::Address => (rank, None, element.by_ref()),
            ArrayMethod::Constructor(count) => (count, None, void),
        };
        let parameters = [array].into_iter().chain(std::iter::repeat_n(int, integers as usize)).chain(value).collect();
        Signature { has_this: true, parameters, returns }
    }
}
