//! Rules for a type as a whole, for its type parameters, and for which members each kind of type may hold.

use rclr_loader::TypeFlags;
use rclr_syntax::with_stack;
use rustc_hash::FxHashMap;

use super::{Checker, first_violation};
use crate::{
    Accessibility, FieldRef, Member, MethodKind, SpecialType, SymbolFlags, TypeDefId, TypeDefKind, TypeId, TypeParamId,
    Variance, WellKnownType,
};

fn is_protected(access: Accessibility) -> bool {
    matches!(access, Accessibility::Protected | Accessibility::ProtectedInternal | Accessibility::PrivateProtected)
}

impl Checker<'_> {
    pub(super) fn check_type(&self) {
        self.check_type_header();
        self.check_type_params(self.def.into(), self.definition.type_params());
        self.check_base_accessibility();
        match self.definition.kind {
            TypeDefKind::Class => self.check_base_class(),
            TypeDefKind::Struct => self.check_struct(),
            TypeDefKind::Interface => self.check_interface_variance(),
            TypeDefKind::Delegate => self.check_delegate(),
            TypeDefKind::Extension => self.check_extension_block(),
            TypeDefKind::Enum => {}
        }
        self.check_field_offsets();
        if self.definition.header.has(SymbolFlags::RECORD) {
            self.check_record();
        }
        if self.definition.header.owner.is_some() && !self.is(TypeDefKind::Extension) {
            Checker::new(self.cx, self.cx.owner(self.def)).check_placement(self.def.into());
        }
    }

    fn check_type_header(&self) {
        let (cx, header) = (self.cx, &self.definition.header);
        let name = header.name;
        let is_top_level = header.owner.is_none();
        let is_file_local = header.has(SymbolFlags::FILE);
        let parts = cx.source_type(self.def).map_or(&[][..], |source| &source.parts);
        let spells_access = parts.iter().any(|part| part.member.modifiers.intersects(crate::declare::ACCESS));
        let namespace = cx.namespace(self.definition.namespace);
        let clashes = is_top_level
            && self.definition.arity == 0
            && !is_file_local
            && namespace.child(name).is_some_and(|child| cx.namespace(child).is_in_source.get());
        let is_reserved = matches!(name.as_str(), "required" | "file" | "scoped" | "extension")
            && header.span.end - header.span.start == name.len() as u32;
        let violation = first_violation! {
            is_top_level && !matches!(header.access, Accessibility::Public | Accessibility::Internal) =>
                1527, "`{name}` is not inside a type, so it can only be public or internal";
            self.is(TypeDefKind::Class) && header.is_abstract()
                && header.has(SymbolFlags::SEALED | SymbolFlags::STATIC) =>
                418, "an abstract class cannot be sealed or static";
            header.is_static() && header.is_sealed() => 441, "a static class is already sealed";
            is_file_local && !is_top_level => 9054, "a nested type cannot be local to a file";
            is_file_local && spells_access => 9052, "a type that is local to a file takes no other accessibility";
            clashes => 101, "this namespace already has a namespace `{name}`";
            is_reserved && name == "required" => 9029, "a type cannot be called `required`";
            is_reserved && name == "file" => 9056, "a type cannot be called `file`";
            is_reserved && name == "scoped" => 9062, "a type cannot be called `scoped`";
            is_reserved => 9306, "a type cannot be called `extension`";
        };
        self.report(header.span, violation);
        for part in parts {
            let passes_arguments = part.syntax.base_arguments.is_some();
            let first_base = cx.source_type(self.def).and_then(|source| Some(source.listed_bases.borrow().first()?.0));
            let own = part.syntax.type_parameters.iter().zip(&parts[0].syntax.type_parameters);
            let violation = first_violation! {
                own.clone().any(|(a, b)| a.name.name != b.name.name) =>
                    264, "the parts of `{name}` must name their type parameters alike";
                own.clone().any(|(a, b)| a.variance != b.variance) =>
                    1067, "the parts of `{name}` must agree about variance";
                passes_arguments && part.syntax.parameters.is_none() =>
                    9343, "only a primary constructor can pass arguments to the base class";
                passes_arguments && first_base.is_some_and(|base| cx.is_interface(base)) =>
                    8861, "an interface takes no arguments";
                part.syntax.parameters.is_some() && self.is(TypeDefKind::Interface) =>
                    9122, "an interface has no primary constructor";
            };
            self.report(header.span, violation);
        }
    }

    /// The names and the variance of the type parameters that `owner` declares.
    pub(super) fn check_type_params(&self, owner: Member, params: &[TypeParamId]) {
        let cx = self.cx;
        let may_vary = owner.as_type().is_some() && (self.is(TypeDefKind::Interface) || self.is(TypeDefKind::Delegate));
        let outer = self.definition.all_type_params.iter().filter(|outer| !params.contains(outer));
        for (index, param) in params.iter().map(|&param| cx.type_param(param)).enumerate() {
            let name = param.name;
            let violation = first_violation! {
                params[..index].iter().any(|&earlier| cx.type_param(earlier).name == name) =>
                    692, "there is already a type parameter `{name}`";
                name == cx.header(owner).name => 694, "the type parameter `{name}` has the name of what declares it";
                param.variance != Variance::Invariant && !may_vary =>
                    1960, "only an interface's or a delegate's type parameters can be `in` or `out`";
            };
            if !self.report(param.span, violation) && outer.clone().any(|&outer| cx.type_param(outer).name == name) {
                cx.warn(693, param.span, format!("`{name}` hides the type parameter of an enclosing type"));
            }
        }
    }

    /// The rules that need the constraints of other type parameters too.
    pub(super) fn check_type_param(&self, param: TypeParamId, owner: Member) {
        let cx = self.cx;
        let (constraints, definition) = (cx.constraints(param), cx.type_param(param));
        if cx.header(owner).has(SymbolFlags::OVERRIDE | SymbolFlags::EXPLICIT_IMPLEMENTATION) {
            return;
        }
        let (name, base) = (definition.name, cx.effective_base_class(cx.param_type(param)));
        for &bound in &constraints.types {
            let (shown, other) = (cx.display(bound), cx.as_type_param(bound).map(|other| cx.constraints(other)));
            let class = cx.effective_base_class(bound);
            let conflicts =
                !cx.is_interface(bound) && !cx.derives_from(base, class) && !cx.is_special(class, SpecialType::Enum);
            let violation = first_violation! {
                other.is_some_and(|other| other.unmanaged) =>
                    8379, "`{shown}` is unmanaged, so it cannot constrain `{name}`";
                other.is_some_and(|other| other.value_type) =>
                    456, "`{shown}` is a value type, so it cannot constrain `{name}`";
                conflicts => 455, "no type could satisfy both `{shown}` and the other constraints on `{name}`";
                !self.is_as_accessible(bound, owner) =>
                    703, "the constraint `{shown}` is less accessible than what it constrains";
            };
            self.report(definition.span, violation);
        }
    }

    fn check_base_class(&self) {
        let cx = self.cx;
        let Some(base) = cx.base_type(self.ty).filter(|&base| base != cx.object()) else { return };
        let is_record = self.definition.header.has(SymbolFlags::RECORD);
        let violation = first_violation! {
            is_record && !cx.is_record(base) => 8864, "a record can derive only from another record";
            !is_record && cx.is_record(base) => 8865, "only a record can derive from a record";
        };
        let parts = cx.source_type(self.def).into_iter().flat_map(|source| &source.parts);
        let span = parts.filter_map(|part| part.syntax.bases.first()).map(|base| base.span).next();
        self.report(span.unwrap_or(self.definition.header.span), violation);
    }

    fn check_struct(&self) {
        let (cx, header) = (self.cx, &self.definition.header);
        self.check_layout();
        if cx.constructors(self.ty).next().is_none() && !cx.initializers(self.def, false).is_empty() {
            cx.error(8983, header.span, "a struct with field initializers must declare a constructor");
        }
        if let Some(length) =
            cx.attribute_argument(self.def, WellKnownType::InlineArrayAttribute).and_then(|value| value.as_integer())
        {
            let fields: Vec<_> = cx.instance_fields(self.ty).collect();
            let forbidden = SymbolFlags::READONLY | SymbolFlags::VOLATILE;
            let violation = first_violation! {
                length <= 0 => 9167, "an inline array needs at least one element";
                fields.len() != 1 => 9169, "an inline array declares exactly one instance field";
                cx.header(fields[0].def).has(forbidden) =>
                    9180, "an inline array's element cannot be readonly or volatile";
                header.has(SymbolFlags::RECORD) => 9259, "a record cannot be an inline array";
            };
            self.report(header.span, violation);
        }
    }

    pub(super) fn check_layout(&self) {
        let cx = self.cx;
        // A primitive type is the one struct that may hold a field of its own type.
        let is_primitive = self.definition.special.is_some_and(SpecialType::is_primitive);
        for field in
            cx.instance_fields(self.ty).filter(|&it| !is_primitive && self.contains_self(it, &mut Default::default()))
        {
            let member = cx.field(field.def).associated.get().unwrap_or(field.def.into());
            let (code, culprit) = match cx.header(member).name.starts_with('<') {
                true => (9121, "keeping this parameter".to_owned()),
                false => (523, format!("`{}`", cx.display_member(member))),
            };
            cx.error(
                code,
                cx.header(member).span,
                format!("{culprit} makes the struct contain itself, so it would have no size"),
            );
        }
    }

    /// Whether storing `field` means storing a value of this struct's definition. `visited` are the structs seen so
    /// far, by definition.
    fn contains_self(&self, field: FieldRef, visited: &mut FxHashMap<TypeDefId, Vec<TypeId>>) -> bool {
        let cx = self.cx;
        let ty = cx.field_type(field);
        let is_opaque = !cx.is_struct(ty) || cx.special_type(ty).is_some_and(SpecialType::is_primitive);
        let is_stored = !is_opaque && !cx.field_signature(field.def).ref_kind.is_by_ref();
        let Some(def) = cx.def_of(ty).filter(|_| is_stored) else { return false };
        let seen = visited.entry(def).or_default();
        // Another struct that grows without end is reported at its own declaration.
        if seen.len() == 64 || seen.contains(&ty) {
            return false;
        }
        seen.push(ty);
        def == self.def || with_stack(|| cx.instance_fields(ty).any(|inner| self.contains_self(inner, visited)))
    }

    fn check_field_offsets(&self) {
        let cx = self.cx;
        let is_explicit = cx.layout_flags(self.def).contains(TypeFlags::EXPLICIT_LAYOUT);
        for field in self.members().iter().filter_map(|member| member.as_field()) {
            let (header, has_offset) = (cx.header(field), cx.has_attribute(field, WellKnownType::FieldOffsetAttribute));
            let violation = first_violation! {
                has_offset && header.is_static() => 637, "a static field has no offset";
                has_offset && !is_explicit =>
                    636, "`[FieldOffset]` needs `[StructLayout(LayoutKind.Explicit)]` on the type";
                !has_offset && is_explicit && !header.is_static() =>
                    625, "with an explicit layout, every instance field needs a `[FieldOffset]`";
            };
            let span = cx.attribute_span(field.into(), WellKnownType::FieldOffsetAttribute);
            self.report(span.unwrap_or(header.span), violation);
        }
    }

    fn check_delegate(&self) {
        let cx = self.cx;
        let (Some(invoke), Some(source)) = (cx.delegate_invoke(self.ty), cx.source_type(self.def)) else { return };
        let signature = cx.method_signature(invoke.def);
        self.check_parameters(&signature.params, source.parts[0].syntax.parameters.as_deref().unwrap_or(&[]), None);
        self.check_exposed_signature(signature, self.def.into(), [58, 59]);
        self.check_signature_variance(signature, self.definition.header.span);
    }

    /// Whether this kind of type may hold `member`.
    pub(super) fn check_placement(&self, member: Member) {
        let (cx, owner) = (self.cx, &self.definition.header);
        let header = cx.header(member);
        let kind = member.as_method().map(|method| cx.method(method).kind);
        let is_instance = !header.is_static() && member.as_type().is_none();
        let (name, is_static_class) = (header.name, owner.is_static());
        let is_destructor = kind == Some(MethodKind::Destructor);
        let in_interface = self.is(TypeDefKind::Interface);
        let is_named = !is_destructor && !header.has(SymbolFlags::INDEXER) && !self.is(TypeDefKind::Enum);
        let violation = first_violation! {
            is_static_class && kind == Some(MethodKind::Constructor) =>
                710, "a static class has no instance constructors";
            is_static_class && is_destructor => 711, "a static class has no finalizer";
            is_static_class && kind == Some(MethodKind::Operator) => 715, "a static class cannot declare operators";
            is_static_class && header.has(SymbolFlags::INDEXER) => 720, "a static class cannot have an indexer";
            is_static_class && is_instance => 708, "`{name}` is in a static class, so it must be static";
            is_static_class && is_protected(header.access) && member.as_type().is_none() =>
                1057, "nothing derives from a static class, so `{name}` cannot be protected";
            is_destructor && !self.is(TypeDefKind::Class) => 575, "only a class can have a finalizer";
            self.is(TypeDefKind::Struct) && is_protected(header.access) && !header.is_override() =>
                666, "nothing derives from a struct, so `{name}` cannot be protected";
            in_interface && kind == Some(MethodKind::Constructor) => 526, "an interface has no instance constructors";
            in_interface && is_instance && member.as_field().is_some() => 525, "an interface has no instance fields";
            self.is(TypeDefKind::Extension) && is_protected(header.access) =>
                9302, "an extension member cannot be protected";
            self.is(TypeDefKind::Extension) && is_instance && cx.extension_receiver(self.def).name.is_empty() =>
                9303, "an instance member needs the extension block to name its receiver";
            is_named && name == owner.name && !(in_interface && is_instance) =>
                542, "a member cannot have the name of its type";
            owner.has(SymbolFlags::RECORD) && self.is(TypeDefKind::Class) && name == "Clone" =>
                8859, "a record cannot have a member called `Clone`";
            self.is(TypeDefKind::Enum) && name == "value__" => 76, "the name `value__` is reserved in an enum";
        };
        let is_needlessly_protected = owner.is_sealed()
            && is_protected(header.access)
            && !header.is_override()
            && !owner.has(SymbolFlags::RECORD);
        if !self.report(header.span, violation) && is_needlessly_protected {
            cx.warn(
                628,
                header.span,
                format!("nothing derives from a sealed class, so `{name}` need not be protected"),
            );
        }
    }
}
