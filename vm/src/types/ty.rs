//! Types, and the table that makes each exist only once.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use parking_lot::Mutex;
use rclr_loader::{Primitive, Token, TypeFlags};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Assembly, COMPILER_SERVICES, Category, Definition, Extent, Field, Kind, KnownType, Layout, Literal, LiteralValue,
    LoadError, LoadResult, Method, MethodTable, with_enough_stack,
};
use crate::Vm;
use crate::runtime::Initializer;

handle! {
    /// A type. Two are the same type exactly when they are equal.
    Ty(TypeData)
}

pub struct TypeData {
    pub vm: &'static Vm,
    pub shape: Shape<'static>,
    pub kind: Kind,
    /// Whether a type parameter appears in it. Only reflection meets such types.
    pub is_open: bool,
    pub initializer: Initializer,
    pub(super) extent: Extent,
    /// It has passed [`Ty::validate`].
    pub(super) is_valid: AtomicBool,
    pub(super) static_numbers: OnceLock<Box<[usize]>>,
    pub(super) ancestors: OnceLock<Box<[Ty]>>,
    pub(super) declared_interfaces: OnceLock<Box<[Ty]>>,
    pub(super) interfaces: OnceLock<Box<[Ty]>>,
    pub(super) layout: OnceLock<Layout>,
    pub(super) table: OnceLock<&'static MethodTable>,
    pub(super) fields: OnceLock<Box<[Field]>>,
    pub(super) methods: Mutex<FxHashMap<super::Origin, Method>>,
    by_ref: OnceLock<Ty>,
    vector: OnceLock<Ty>,
    object: OnceLock<&'static Literal>,
}

/// How a type is built from others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shape<'a> {
    /// A class, struct, enum or interface. A generic definition has its own parameters as its arguments.
    Named {
        definition: Definition,
        arguments: &'a [Ty],
    },
    /// `T[]`
    Vector(Ty),
    /// `T[,]` and the like: an array that has bounds.
    Grid {
        element: Ty,
        rank: u32,
    },
    Pointer(Ty),
    ByRef(Ty),
    /// `delegate*<A, B, R>`. Which unmanaged convention it has is no part of its identity.
    FunctionPointer {
        parameters: &'a [Ty],
        returns: Ty,
        is_unmanaged: bool,
    },
    /// A type parameter, by its `GenericParam` row.
    Parameter {
        assembly: Assembly,
        token: Token,
    },
}

/// Every type that a VM has met.
#[derive(Default)]
pub(crate) struct Universe {
    types: Mutex<FxHashMap<Shape<'static>, Ty>>,
}

impl Universe {
    pub(super) fn count(&self) -> usize {
        self.types.lock().len()
    }

    pub(super) fn intern(&self, vm: &'static Vm, shape: Shape<'_>) -> Ty {
        let mut types = self.types.lock();
        if let Some(&ty) = FxHashMap::<Shape<'_>, Ty>::get(&types, &shape) {
            return ty;
        }
        let ty = Ty::leak(TypeData::new(vm, shape.leaked()));
        types.insert(ty.shape, ty);
        ty
    }
}

impl<'a> Shape<'a> {
    fn parts(self) -> impl Iterator<Item = Ty> + use<'a> {
        let (listed, last) = match self {
            Shape::Named { arguments, .. } => (arguments, None),
            Shape::FunctionPointer { parameters, returns, .. } => (parameters, Some(returns)),
            Shape::Vector(element) | Shape::Grid { element, .. } | Shape::Pointer(element) | Shape::ByRef(element) => {
                (&[][..], Some(element))
            }
            Shape::Parameter { .. } => (&[][..], None),
        };
        listed.iter().copied().chain(last)
    }

    fn leaked(self) -> Shape<'static> {
        match self {
            Shape::Named { definition, arguments } => Shape::Named { definition, arguments: arguments.to_vec().leak() },
            Shape::Vector(element) => Shape::Vector(element),
            Shape::Grid { element, rank } => Shape::Grid { element, rank },
            Shape::Pointer(target) => Shape::Pointer(target),
            Shape::ByRef(target) => Shape::ByRef(target),
            Shape::FunctionPointer { parameters, returns, is_unmanaged } => {
                Shape::FunctionPointer { parameters: parameters.to_vec().leak(), returns, is_unmanaged }
            }
            Shape::Parameter { assembly, token } => Shape::Parameter { assembly, token },
        }
    }
}

impl TypeData {
    fn new(vm: &'static Vm, shape: Shape<'static>) -> TypeData {
        let kind = match shape {
            Shape::Named { definition, .. } => match definition.category {
                Category::Class | Category::Interface | Category::Delegate => Kind::Object,
                Category::Struct => Kind::Struct,
                Category::Enum(primitive) | Category::Primitive(primitive) => Kind::of(primitive),
            },
            Shape::Vector(_) | Shape::Grid { .. } | Shape::Parameter { .. } => Kind::Object,
            Shape::Pointer(_) | Shape::FunctionPointer { .. } => Kind::I64,
            Shape::ByRef(_) => Kind::ByRef,
        };
        TypeData {
            vm,
            shape,
            kind,
            is_open: matches!(shape, Shape::Parameter { .. }) || shape.parts().any(|part| part.is_open),
            extent: Extent::around(shape.parts()),
            is_valid: AtomicBool::new(false),
            static_numbers: OnceLock::new(),
            initializer: Initializer::default(),
            ancestors: OnceLock::new(),
            declared_interfaces: OnceLock::new(),
            interfaces: OnceLock::new(),
            layout: OnceLock::new(),
            table: OnceLock::new(),
            fields: OnceLock::new(),
            methods: Mutex::default(),
            by_ref: OnceLock::new(),
            vector: OnceLock::new(),
            object: OnceLock::new(),
        }
    }
}

/// Making types from types.
impl Ty {
    fn derive(self, shape: Shape<'_>) -> Ty {
        self.vm.universe.intern(self.vm, shape)
    }

    /// The type parameters of a `TypeDef` or a `MethodDef`.
    pub(super) fn parameters_of(assembly: Assembly, owner: Token) -> Box<[Ty]> {
        let parameter = |token| assembly.vm.universe.intern(assembly.vm, Shape::Parameter { assembly, token });
        assembly.module.generic_params(owner).map(parameter).collect::<SmallVec<[Ty; 4]>>()[..].into()
    }

    /// `T[]`
    pub fn vector(self) -> Ty {
        *self.vector.get_or_init(|| self.derive(Shape::Vector(self)))
    }

    pub fn grid(self, rank: u32) -> Ty {
        self.derive(Shape::Grid { element: self, rank })
    }

    pub fn pointer(self) -> Ty {
        self.derive(Shape::Pointer(self))
    }

    pub fn by_ref(self) -> Ty {
        *self.by_ref.get_or_init(|| self.derive(Shape::ByRef(self)))
    }

    /// A pointer to a function that takes these parameters and returns this type.
    pub(super) fn function_pointer(self, parameters: &[Ty], is_unmanaged: bool) -> Ty {
        self.derive(Shape::FunctionPointer { parameters, returns: self, is_unmanaged })
    }

    /// This generic type's definition with other arguments. [`Ty::validate`] checks the constraints.
    pub fn instantiate(self, arguments: &[Ty]) -> LoadResult<Ty> {
        arguments.iter().try_for_each(|argument| argument.check_limits())?;
        let is_usable = |argument: &Ty| !matches!(argument.kind, Kind::Void | Kind::ByRef);
        match self.definition() {
            Some(definition) if definition.parameters.len() == arguments.len() && arguments.iter().all(is_usable) => {
                Ok(self.derive(Shape::Named { definition, arguments }))
            }
            _ => Err(LoadError::type_load(format!("The type '{self}' was given the wrong type arguments."))),
        }
    }

    /// Replaces the type parameters of `owner`'s definition with `owner`'s arguments.
    pub fn substitute(self, owner: Ty) -> Ty {
        match self.is_open {
            false => self,
            true if self == owner.generic_definition() => owner,
            true => with_enough_stack(|| self.substitute_parts(owner)),
        }
    }

    fn substitute_parts(self, owner: Ty) -> Ty {
        let all = |types: &[Ty]| types.iter().map(|ty| ty.substitute(owner)).collect::<SmallVec<[Ty; 4]>>();
        match self.shape {
            Shape::Named { definition, arguments } => {
                self.derive(Shape::Named { definition, arguments: &all(arguments) })
            }
            Shape::FunctionPointer { parameters, returns, is_unmanaged } => {
                returns.substitute(owner).function_pointer(&all(parameters), is_unmanaged)
            }
            Shape::Vector(element) => element.substitute(owner).vector(),
            Shape::Grid { element, rank } => element.substitute(owner).grid(rank),
            Shape::Pointer(target) => target.substitute(owner).pointer(),
            Shape::ByRef(target) => target.substitute(owner).by_ref(),
            Shape::Parameter { .. } => {
                let position = owner.generic_definition().arguments().iter().position(|&each| each == self);
                position.map_or(self, |index| owner.arguments()[index])
            }
        }
    }

    /// ``List`1`` for `List<int>`. Any type that is not generic is its own definition.
    pub fn generic_definition(self) -> Ty {
        match self.shape {
            Shape::Named { definition, arguments: [_, ..] } => definition.ty(),
            _ => self,
        }
    }

    /// The `System.Type` object for this type.
    pub fn object(self) -> &'static Literal {
        self.object.get_or_init(|| Literal::new(LiteralValue::Type(self)))
    }
}

/// Asking what a type is.
impl Ty {
    pub fn definition(self) -> Option<Definition> {
        match self.shape {
            Shape::Named { definition, .. } => Some(definition),
            _ => None,
        }
    }

    pub fn category(self) -> Option<Category> {
        self.definition().map(|definition| definition.category)
    }

    pub fn flags(self) -> TypeFlags {
        self.definition().map_or(TypeFlags::SEALED, |definition| definition.flags)
    }

    pub fn arguments(self) -> &'static [Ty] {
        match self.shape {
            Shape::Named { arguments, .. } => arguments,
            _ => &[],
        }
    }

    /// What an array holds, or what a pointer or a byref points to.
    pub fn element(self) -> Option<Ty> {
        match self.shape {
            Shape::Vector(element) | Shape::Grid { element, .. } | Shape::Pointer(element) | Shape::ByRef(element) => {
                Some(element)
            }
            Shape::Named { .. } | Shape::FunctionPointer { .. } | Shape::Parameter { .. } => None,
        }
    }

    /// The types that this one is directly made of: its arguments, its element, or its parameters and result.
    pub fn parts(self) -> impl Iterator<Item = Ty> {
        self.shape.parts()
    }

    /// Whether this is an unmanaged pointer, to data or to a function.
    pub fn is_pointer(self) -> bool {
        matches!(self.shape, Shape::Pointer(_) | Shape::FunctionPointer { .. })
    }

    /// The number of dimensions, if this is an array.
    pub fn rank(self) -> Option<u32> {
        match self.shape {
            Shape::Vector(_) => Some(1),
            Shape::Grid { rank, .. } => Some(rank),
            _ => None,
        }
    }

    pub fn is_array(self) -> bool {
        self.rank().is_some()
    }

    pub fn is_value_type(self) -> bool {
        self.kind != Kind::Object && self.definition().is_some()
    }

    pub fn is_interface(self) -> bool {
        self.category() == Some(Category::Interface)
    }

    pub fn is_delegate(self) -> bool {
        self.category() == Some(Category::Delegate)
    }

    pub fn is_enum(self) -> bool {
        matches!(self.category(), Some(Category::Enum(_)))
    }

    pub fn is_abstract(self) -> bool {
        self.flags().intersects(TypeFlags::ABSTRACT | TypeFlags::INTERFACE)
    }

    /// Whether a reference of this type can only be to an object of exactly this type.
    pub fn is_exact(self) -> bool {
        match self.shape {
            Shape::Named { definition, .. } => definition.flags.contains(TypeFlags::SEALED) && !self.has_variance(),
            // An `int[]` may really be a `uint[]`, or an array of some enum.
            Shape::Vector(element) => {
                matches!(element.kind, Kind::Object | Kind::Struct | Kind::F32 | Kind::F64) && element.is_exact()
            }
            _ => false,
        }
    }

    /// The primitive that this type is, or that lies under this enum.
    pub fn primitive(self) -> Option<Primitive> {
        match self.category()? {
            Category::Primitive(primitive) | Category::Enum(primitive) => Some(primitive),
            _ => None,
        }
    }

    /// Whether this is the known type, or an instantiation of it.
    pub fn is(self, known: KnownType) -> bool {
        self.definition().is_some_and(|it| it.assembly.is_corlib() && (it.namespace, it.name) == known.name())
    }

    /// `T`, if this is `Nullable<T>`.
    pub fn nullable_value(self) -> Option<Ty> {
        self.arguments().first().copied().filter(|_| self.is(KnownType::Nullable))
    }

    /// The type that this one is nested in, as a generic definition.
    pub fn enclosing(self) -> Option<Ty> {
        let definition = self.definition().filter(|definition| definition.flags.is_nested())?;
        let token = definition.module().enclosing_type(definition.token)?;
        definition.assembly.resolve_type(token, Default::default()).ok()
    }

    /// Whether the type's definition carries an attribute of `System.Runtime.CompilerServices`.
    pub(crate) fn has_compiler_attribute(self, name: &str) -> bool {
        let find = |it: Definition| it.module().find_attribute(it.token, COMPILER_SERVICES, name);
        self.definition().and_then(find).is_some()
    }

    /// Whether this is a `ref struct`, which may live only on the stack.
    pub fn is_by_ref_like(self) -> bool {
        self.kind == Kind::Struct && self.has_compiler_attribute("IsByRefLikeAttribute")
    }
}
