//! Which types and members a method may use (ECMA-335 I.8.5.3).
//!
//! As in .NET, only what an instruction names is checked. Signatures, locals, `ldtoken` and reflection may mention
//! anything.

use rclr_loader::{Access, Reader, Table, Token};

use super::{Assembly, COMPILER_SERVICES, Definition, Fault, LoadError, LoadResult, Member, Method, Ty};

impl Method {
    /// Fails unless this method's code may use `member`.
    pub(crate) fn check_access(self, member: Member) -> LoadResult<()> {
        let (fault, kind, name) = match member {
            Member::Type(ty) if !self.sees(ty) => (Fault::TypeAccess, "type", ty.to_string()),
            Member::Field(field) if !self.reaches(field.owner, field.flags.access()) => {
                (Fault::FieldAccess, "field", field.to_string())
            }
            Member::Method(method) if !self.may_call(method) => (Fault::MethodAccess, "method", method.described()),
            _ => return Ok(()),
        };
        let caller = self.described();
        Err(LoadError::new(fault, format!("Attempt by method '{caller}' to access {kind} '{name}' failed.")))
    }

    /// The methods of an array type are open to all.
    fn may_call(self, callee: Method) -> bool {
        callee.source().is_none()
            || (self.reaches(callee.owner, callee.flags.access()) && callee.arguments.iter().all(|&ty| self.sees(ty)))
    }

    fn reaches(self, owner: Ty, access: Access) -> bool {
        self.sees(owner) && self.owner.definition().is_some_and(|user| user.may_use(owner, access))
    }

    /// Generic code sees whatever its type parameters stand for.
    fn sees(self, ty: Ty) -> bool {
        let is_named_openly = |(user, definition): (Definition, Definition)| user.may_name(definition);
        self.owner.arguments().contains(&ty)
            || self.arguments.contains(&ty)
            || (self.owner.definition().zip(ty.definition()).is_none_or(is_named_openly)
                && ty.parts().all(|part| self.sees(part)))
    }
}

impl Definition {
    /// A nested type is a member of the type around it.
    fn may_name(self, other: Definition) -> bool {
        other.nesting().all(|each| match each.enclosing() {
            Some(outer) => self.may_use(outer.ty(), each.flags.access()),
            None => each.flags.access() == Access::Public || self.assembly.sees_inside(each.assembly),
        })
    }

    /// Whether code in this type may use a member of `owner`. A nested type has the rights of those around it.
    pub(super) fn may_use(self, owner: Ty, access: Access) -> bool {
        let Some(home) = owner.definition() else { return true };
        let is_heir = |user: Definition| {
            let mut supertypes = user.ty().lineage().chain(user.ty().interfaces().iter().copied());
            supertypes.any(|each| each.definition() == Some(home))
        };
        let (in_family, in_assembly) = (|| self.nesting().any(is_heir), || self.assembly.sees_inside(home.assembly));
        let is_global = home.token.row() == 1;
        let is_allowed = match access {
            Access::Public => true,
            Access::CompilerControlled => self.assembly == home.assembly,
            _ if is_global => in_assembly(),
            Access::Private => self.nesting().any(|user| user == home),
            Access::FamilyAndAssembly => in_assembly() && in_family(),
            Access::Assembly => in_assembly(),
            Access::Family => in_family(),
            Access::FamilyOrAssembly => in_assembly() || in_family(),
        };
        is_allowed || self.assembly.names("IgnoresAccessChecksToAttribute", home.assembly)
    }

    /// This type, and then those around it.
    fn nesting(self) -> impl Iterator<Item = Definition> {
        std::iter::successors(Some(self), |each| each.enclosing())
    }

    fn enclosing(self) -> Option<Definition> {
        self.flags.is_nested().then(|| self.ty().enclosing()?.definition())?
    }
}

impl Assembly {
    fn sees_inside(self, other: Assembly) -> bool {
        self == other
            || other.names("InternalsVisibleToAttribute", self)
            || self.names("IgnoresAccessChecksToAttribute", other)
    }

    /// Whether this assembly has such an attribute whose one argument is the name of `other`.
    fn names(self, attribute: &str, other: Assembly) -> bool {
        let module = self.module();
        let argument = |blob: &'static [u8]| {
            let mut reader = Reader::new(blob, "attribute");
            let (_prolog, length) = (reader.u16().ok()?, reader.compressed().ok()?);
            str::from_utf8(reader.bytes(length as usize).ok()?).ok()?.split(',').next()
        };
        module
            .attributes(Token::new(Table::Assembly, 1))
            .filter(|each| module.type_name(module.attribute_type(each)) == Some((COMPILER_SERVICES, attribute)))
            .any(|each| argument(each.value).is_some_and(|name| other.answers_to(name.trim())))
    }
}
