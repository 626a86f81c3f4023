//! The rules that a type must keep before code may use it (ECMA-335 II.9.11, II.10 and II.12).
//!
//! A C# compiler enforces them all, so they are broken only by IL written by hand, or by a library that has changed
//! since a program was built against it. What a [trusted](super::Image::is_trusted) assembly defines is not checked.
//! The messages are .NET's.

use std::sync::atomic::Ordering::Relaxed;

use rclr_loader::{Access, GenericParamFlags, MethodFlags, TypeFlags, TypeSig};

use super::{
    Assembly, Definition, Fault, Field, Generics, Kind, KnownType, LoadError, LoadResult, Member, Method, Shape, Ty,
    with_enough_stack,
};

/// The most dimensions that an array may have.
const MAX_RANK: u32 = 32;

impl Member {
    /// Checks the type, or the type that declares the member and then any type arguments of a method.
    pub(crate) fn validate(self) -> LoadResult<()> {
        match self {
            Member::Type(ty) => ty.validate(),
            Member::Field(field) => field.owner.validate(),
            Member::Method(method) => method.owner.validate().and_then(|()| method.validate_arguments()),
        }
    }
}

/// Instantiations.
impl Ty {
    /// Checks this type, the types that it is made of, and the definitions of its base classes.
    pub fn validate(self) -> LoadResult<()> {
        if self.is_valid.load(Relaxed) {
            return Ok(());
        }
        with_enough_stack(|| self.parts().try_for_each(Ty::validate))?;
        self.validate_arguments()?;
        if self.definition().is_some_and(|definition| !definition.assembly.is_trusted) {
            let classes = self.ancestors().or_else(|error| error.forgive_gap(&[][..]))?;
            classes.iter().try_for_each(|class| class.generic_definition().validate_definition())?;
        }
        self.is_valid.store(true, Relaxed);
        Ok(())
    }

    fn validate_arguments(self) -> LoadResult<()> {
        let (definition, arguments) = match self.shape {
            Shape::Named { definition, arguments } => (definition, arguments),
            Shape::Grid { rank, .. } if rank > MAX_RANK => {
                return Err(LoadError::type_load(format!("'{self}' has too many dimensions.")));
            }
            _ => return Ok(()),
        };
        if arguments.iter().any(|argument| argument.is_pointer()) {
            let (name, assembly) = (definition, definition.assembly.full_name());
            let message =
                format!("The generic type '{name}' was used with an invalid instantiation in assembly '{assembly}'.");
            return Err(LoadError::type_load(message));
        }
        let Some(index) = first_violation(&definition.parameters, arguments, Generics::of_type(self)) else {
            return Ok(());
        };
        let (argument, open, parameter) = (arguments[index], definition.ty(), definition.parameters[index]);
        Err(LoadError::type_load(format!(
            "GenericArguments[{index}], '{argument}', on '{open}' violates the constraint of type parameter \
             '{parameter}'."
        )))
    }

    /// Whether this type may stand for `parameter`, whose constraints may mention any of `generics`.
    pub fn satisfies(self, parameter: Ty, generics: Generics) -> bool {
        let Shape::Parameter { assembly, token } = parameter.shape else { return false };
        let asks = |flag| assembly.module.generic_param(token).flags.contains(flag);
        let is_met = |constraint| match assembly.resolve_type(constraint, generics) {
            Ok(bound) => bound.is_open || self.is_assignable_to(bound),
            Err(error) => error.forgive_gap(()).is_ok(),
        };
        (!asks(GenericParamFlags::REFERENCE_TYPE) || self.kind == Kind::Object)
            && (!asks(GenericParamFlags::VALUE_TYPE) || (self.is_value_type() && !self.is(KnownType::Nullable)))
            && (!asks(GenericParamFlags::DEFAULT_CONSTRUCTOR) || self.is_value_type() || self.has_default_constructor())
            && (asks(GenericParamFlags::ALLOW_BY_REF_LIKE) || !self.is_by_ref_like())
            && assembly.module.constraints(token).all(is_met)
    }

    fn has_default_constructor(self) -> bool {
        !self.is_abstract() && self.find_method(".ctor", &[]).is_some_and(|it| it.flags.access() == Access::Public)
    }
}

impl Method {
    fn validate_arguments(self) -> LoadResult<()> {
        self.arguments.iter().try_for_each(|argument| argument.validate())?;
        let parameters = self.generic_definition().arguments;
        let Some(index) = first_violation(parameters, self.arguments, self.generics()) else { return Ok(()) };
        let (owner, name, argument, parameter) = (self.owner, self.name, self.arguments[index], parameters[index]);
        let message = format!(
            "Method {owner}.{name}: type argument '{argument}' violates the constraint of type parameter '{parameter}'."
        );
        Err(LoadError::new(Fault::Verification, message))
    }
}

/// An open argument is judged later, in each instantiation that closes it.
fn first_violation(parameters: &[Ty], arguments: &[Ty], generics: Generics) -> Option<usize> {
    parameters.iter().zip(arguments).position(|(&parameter, argument)| {
        let is_trusted = matches!(parameter.shape, Shape::Parameter { assembly, .. } if assembly.is_trusted);
        !(is_trusted || argument.is_open || argument.satisfies(parameter, generics))
    })
}

/// Definitions. No rule here validates another definition, so none can come back to itself.
impl Ty {
    fn validate_definition(self) -> LoadResult<()> {
        let Some(definition) = self.definition().filter(|it| !it.assembly.is_trusted && !it.is_valid.load(Relaxed))
        else {
            return Ok(());
        };
        if definition.flags.contains(TypeFlags::EXPLICIT_LAYOUT) && !definition.parameters.is_empty() {
            return Err(definition.unloadable("generic types cannot have explicit layout"));
        }
        self.base().map_or(Ok(()), Ty::validate_arguments)?;
        self.validate_interface_list(definition)?;
        self.fields().iter().try_for_each(|&field| validate_field(field, definition))?;
        self.methods().try_for_each(|method| validate_override(method, definition))?;
        if !self.is_abstract() {
            self.validate_implementations(definition)?;
        }
        definition.is_valid.store(true, Relaxed);
        Ok(())
    }

    fn validate_interface_list(self, definition: Definition) -> LoadResult<()> {
        definition.module().interfaces(definition.token).try_for_each(|token| {
            match definition.assembly.resolve_type(token, Generics::of_type(self)) {
                Ok(listed) if listed.is_interface() => listed.validate_arguments(),
                Ok(_) => Err(definition.unloadable("it attempts to implement a class as an interface")),
                Err(error) => error.forgive_gap(()),
            }
        })
    }

    /// The class library may leave abstract what .NET does not, so a call is the first to miss one of its methods.
    fn validate_implementations(self, definition: Definition) -> LoadResult<()> {
        let is_demanding = |ty: &Ty| ty.is_abstract() && ty.definition().is_some_and(|it| !it.assembly.is_corlib());
        let supertypes = self.lineage().chain(self.interfaces().iter().copied()).filter(is_demanding);
        let mut required = supertypes.flat_map(Ty::methods).filter(|method| method.is_abstract());
        let Some(missing) = required.find(|&method| self.lacks(method)) else { return Ok(()) };
        let (name, assembly) = (missing.name, definition.assembly.full_name());
        Err(LoadError::type_load(if missing.is_static() {
            format!(
                "Virtual static method '{name}' is not implemented on type '{definition}' from assembly '{assembly}'."
            )
        } else {
            format!(
                "Method '{name}' in type '{definition}' from assembly '{assembly}' does not have an implementation."
            )
        }))
    }

    /// An interface that takes back another's default method declares nothing new, and nor is it an error to inherit
    /// that, or two defaults, until the method is called.
    fn lacks(self, method: Method) -> bool {
        let takes_back_default = method.owner.is_interface() && method.flags.contains(MethodFlags::FINAL);
        let is_missing = |found: Method| found.is_abstract() && (found == method || !found.owner.is_interface());
        !takes_back_default
            && method.signature().is_ok()
            && self.find_implementation(method).is_ok_and(|found| found.is_none_or(is_missing))
    }
}

/// Only the stack may hold a byref, since the collector expects none in the heap.
fn validate_field(field: Field, definition: Definition) -> LoadResult<()> {
    let holds_by_ref = match field.declared_signature()?.unmodified() {
        TypeSig::ByRef(_) => true,
        TypeSig::Named { is_value_type: true, .. } => field.ty().is_ok_and(Ty::is_by_ref_like),
        _ => false,
    };
    let place = match holds_by_ref {
        true if field.is_static() => "a static field",
        true if !definition.ty().is_by_ref_like() => "an instance field in a non-ByRef-like type",
        _ => return Ok(()),
    };
    Err(LoadError::type_load(format!("A ByRef or ByRef-like type cannot be used as the type for {place}.")))
}

fn validate_override(method: Method, definition: Definition) -> LoadResult<()> {
    let Some(overridden) = method.overridden().filter(|it| !it.is_in_corlib()) else { return Ok(()) };
    let (name, assembly) = (method.name, || definition.assembly.full_name());
    let message = if overridden.flags.contains(MethodFlags::FINAL) {
        format!(
            "Declaration referenced in a method implementation cannot be a final method.  Type: '{definition}'.  \
             Assembly: '{}'.",
            assembly()
        )
    } else if overridden.flags.contains(MethodFlags::STRICT)
        && !definition.may_use(overridden.owner, overridden.flags.access())
    {
        format!(
            "Method '{name}' on type '{definition}' from assembly '{}' is overriding a method that is not visible \
             from that assembly.",
            assembly()
        )
    } else if narrows(method.flags.access(), overridden, definition.assembly) {
        format!("Derived method '{name}' in type '{definition}' from assembly '{}' cannot reduce access.", assembly())
    } else {
        return Ok(());
    };
    Err(LoadError::type_load(message))
}

/// Whether an override in `assembly` shuts out code that could call the method which it overrides (II.10.3.3).
fn narrows(access: Access, overridden: Method, assembly: Assembly) -> bool {
    use Access::*;
    let is_elsewhere = overridden.source().is_some_and(|(home, _)| home != assembly);
    match (overridden.flags.access(), access) {
        (CompilerControlled | Private, _) | (_, Public) => false,
        (FamilyAndAssembly, access) => matches!(access, CompilerControlled | Private),
        (Assembly | Family, FamilyOrAssembly) => false,
        (FamilyOrAssembly, Family) => !is_elsewhere,
        (inherited, access) => inherited != access,
    }
}

impl Definition {
    pub(super) fn unloadable(self, reason: &str) -> LoadError {
        let assembly = self.assembly.full_name();
        LoadError::type_load(format!("Could not load type '{self}' from assembly '{assembly}' because {reason}."))
    }
}
