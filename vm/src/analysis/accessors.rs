//! `[UnsafeAccessor]`: an `extern` method that stands for a member which its own code could not name.
//!
//! ```csharp
//! [UnsafeAccessor(UnsafeAccessorKind.Field, Name = "_size")]
//! static extern ref int Size(List<int> list);              // => ref list._size
//! ```
//!
//! The first parameter gives the member's type, except for a constructor, where the result does.

use rclr_loader::{AttributeValue, Opcode, Primitive};

use super::source::Source;
use super::stubs::Writer;
use crate::types::{COMPILER_SERVICES, Fault, Kind, LoadError, LoadResult, Member, Method, Ty};

/// Numbered as `UnsafeAccessorKind` is.
const KINDS: [Wanted; 5] =
    [Wanted::Constructor, Wanted::Method, Wanted::StaticMethod, Wanted::Field, Wanted::StaticField];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Constructor,
    Method,
    StaticMethod,
    Field,
    StaticField,
}

pub(super) struct Accessor {
    method: Method,
    wanted: Wanted,
    name: &'static str,
}

impl Accessor {
    /// `None` if the method has no such attribute.
    pub fn of(method: Method) -> Option<Accessor> {
        let (assembly, token) = method.source().filter(|_| method.is_static() && !method.is_in_corlib())?;
        let module = assembly.module();
        let attribute = module.find_attribute(token, COMPILER_SERVICES, "UnsafeAccessorAttribute")?;
        let arguments = module.attribute_arguments(&attribute, &|_| Some(Primitive::I4)).ok()?;
        let [AttributeValue::Integer(kind)] = arguments.positional[..] else { return None };
        let name = match arguments.named.first().map(|argument| &argument.value) {
            Some(&AttributeValue::String(name)) => name,
            _ => method.name,
        };
        Some(Accessor { method, wanted: *KINDS.get(usize::try_from(kind).ok()?)?, name })
    }

    pub fn source(&self) -> LoadResult<Source> {
        let signature = self.method.signature()?;
        let mut code = Writer::new(self.method)?;
        match (self.wanted, &*signature.parameters) {
            (Wanted::Constructor, parameters) => {
                let constructor = signature.returns.find_method(".ctor", parameters);
                let constructor = constructor.ok_or_else(|| missing_method(signature.returns, ".ctor"))?;
                code.arguments_from(0).with(Opcode::Newobj, Member::Method(constructor))
            }
            (Wanted::Method, &[this, ref rest @ ..]) if !this.is_value_type() => {
                let opcode = if this.kind == Kind::Object { Opcode::Callvirt } else { Opcode::Call };
                code.arguments_from(0).with(opcode, self.find_method(referent(this), rest, signature.returns)?)
            }
            (Wanted::StaticMethod, &[owner, ref rest @ ..]) => {
                code.arguments_from(1).with(Opcode::Call, self.find_method(referent(owner), rest, signature.returns)?)
            }
            (Wanted::Field, &[this]) if !this.is_value_type() && signature.returns.kind == Kind::ByRef => {
                code.arguments_from(0).with(Opcode::Ldflda, self.find_field(referent(this), signature.returns)?)
            }
            (Wanted::StaticField, &[owner]) if signature.returns.kind == Kind::ByRef => {
                code.with(Opcode::Ldsflda, self.find_field(referent(owner), signature.returns)?)
            }
            _ => return Err(LoadError::bad_image("Invalid usage of UnsafeAccessorAttribute.")),
        };
        Ok(code.finish())
    }

    fn find_method(&self, owner: Ty, parameters: &[Ty], returns: Ty) -> LoadResult<Member> {
        let fits = |method: &Method| {
            method.is_static() == (self.wanted == Wanted::StaticMethod)
                && method.signature().is_ok_and(|it| it.declared() == parameters && it.returns == returns)
        };
        let mut candidates = owner.methods_named(self.name).flat_map(|it| it.instantiate(self.method.arguments));
        candidates.find(fits).map(Member::Method).ok_or_else(|| missing_method(owner, self.name))
    }

    fn find_field(&self, owner: Ty, by_ref: Ty) -> LoadResult<Member> {
        let found = owner.fields().iter().find(|field| {
            field.name == self.name
                && field.is_static() == (self.wanted == Wanted::StaticField)
                && field.ty().ok() == by_ref.element()
        });
        let missing = || LoadError::new(Fault::MissingField, format!("Field not found: '{owner}.{}'.", self.name));
        found.copied().map(Member::Field).ok_or_else(missing)
    }
}

/// A struct's instance members are reached through a `ref`.
fn referent(ty: Ty) -> Ty {
    ty.element().filter(|_| ty.kind == Kind::ByRef).unwrap_or(ty)
}

fn missing_method(owner: Ty, name: &str) -> LoadError {
    LoadError::new(Fault::MissingMethod, format!("Method not found: '{owner}.{name}'."))
}
