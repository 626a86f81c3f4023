//! Questions that sort types into the categories of the C# standard (§8).

use super::{Origin, Parts, SpecialType, SymbolFlags, TypeDefKind, TypeId, TypeKind, TypeParamId};
use crate::{Compilation, WellKnownType};

impl Compilation {
    /// What kind of definition the named type `ty` has.
    #[inline]
    pub fn def_kind(&self, ty: TypeId) -> Option<TypeDefKind> {
        self.summary(ty).def_kind
    }

    fn type_has(&self, ty: TypeId, flags: SymbolFlags) -> bool {
        self.def_of(ty).is_some_and(|def| self.header(def).has(flags))
    }

    #[inline]
    pub fn is_void(&self, ty: TypeId) -> bool {
        self.is_special(ty, SpecialType::Void)
    }

    /// Whether `ty` is, or is built from, the error type.
    pub fn has_error(&self, ty: TypeId) -> bool {
        self.has_part(ty, Parts::ERROR)
    }

    pub fn is_class(&self, ty: TypeId) -> bool {
        self.def_kind(ty) == Some(TypeDefKind::Class)
    }

    #[inline]
    pub fn is_struct(&self, ty: TypeId) -> bool {
        self.def_kind(ty) == Some(TypeDefKind::Struct)
    }

    #[inline]
    pub fn is_interface(&self, ty: TypeId) -> bool {
        self.def_kind(ty) == Some(TypeDefKind::Interface)
    }

    #[inline]
    pub fn is_enum(&self, ty: TypeId) -> bool {
        self.def_kind(ty) == Some(TypeDefKind::Enum)
    }

    pub fn is_delegate(&self, ty: TypeId) -> bool {
        self.def_kind(ty) == Some(TypeDefKind::Delegate)
    }

    pub fn is_array(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), TypeKind::Array { .. })
    }

    /// A data pointer or a function pointer.
    #[inline]
    pub fn is_pointer(&self, ty: TypeId) -> bool {
        matches!(self.kind(ty), TypeKind::Pointer(_) | TypeKind::FunctionPointer(_))
    }

    #[inline]
    pub fn is_type_param(&self, ty: TypeId) -> bool {
        self.as_type_param(ty).is_some()
    }

    #[inline]
    pub fn as_type_param(&self, ty: TypeId) -> Option<TypeParamId> {
        if let TypeKind::Param(param) = self.kind(ty) { Some(param) } else { None }
    }

    pub fn is_static_class(&self, ty: TypeId) -> bool {
        self.type_has(ty, SymbolFlags::STATIC)
    }

    /// Whether `ty` is an abstract class or an interface.
    pub fn is_abstract(&self, ty: TypeId) -> bool {
        self.type_has(ty, SymbolFlags::ABSTRACT)
    }

    /// Whether nothing can derive from `ty`. Structs, enums, delegates and static classes are sealed.
    pub fn is_sealed(&self, ty: TypeId) -> bool {
        self.type_has(ty, SymbolFlags::SEALED | SymbolFlags::STATIC)
    }

    pub fn is_anonymous(&self, ty: TypeId) -> bool {
        self.type_has(ty, SymbolFlags::ANONYMOUS)
    }

    pub fn is_record(&self, ty: TypeId) -> bool {
        self.type_has(ty, SymbolFlags::RECORD) || self.clone_method(ty).is_some()
    }

    /// A struct, an enum, or a type parameter known to be one. Pointers are neither value nor reference types.
    pub fn is_value_type(&self, ty: TypeId) -> bool {
        match self.def_kind(ty) {
            Some(kind) => matches!(kind, TypeDefKind::Struct | TypeDefKind::Enum),
            None => self.as_type_param(ty).is_some_and(|param| self.has_value_bound(param)),
        }
    }

    fn has_value_bound(&self, param: TypeParamId) -> bool {
        let constraints = self.constraints(param);
        constraints.value_type || constraints.types.iter().any(|&bound| self.is_value_type(bound))
    }

    /// A class, interface, delegate, array or `dynamic`, or a type parameter known to be one.
    pub fn is_reference_type(&self, ty: TypeId) -> bool {
        match self.kind(ty) {
            TypeKind::Named { def, .. } => !self.type_def(def).is_value_type(),
            TypeKind::Array { .. } | TypeKind::Dynamic => true,
            TypeKind::Param(param) => self.constraints(param).reference_type || self.has_class_bound(param),
            _ => false,
        }
    }

    /// Whether a constraint on `param` names a class from which no value type derives.
    fn has_class_bound(&self, param: TypeParamId) -> bool {
        let base = self.effective_base_class(self.param_type(param));
        let admits_values =
            matches!(self.special_type(base), Some(SpecialType::Object | SpecialType::ValueType | SpecialType::Enum));
        !admits_values && !base.is_error()
    }

    /// Whether `ty` is a nullable value type.
    #[inline]
    pub fn is_nullable(&self, ty: TypeId) -> bool {
        self.is_special(ty, SpecialType::Nullable)
    }

    /// The `T` of the nullable value type `T?`.
    #[inline]
    pub fn nullable_underlying(&self, ty: TypeId) -> Option<TypeId> {
        self.is_nullable(ty).then(|| self.type_args(ty)[0])
    }

    /// `T` for `T?`; any other type unchanged.
    #[inline]
    pub fn strip_nullable(&self, ty: TypeId) -> TypeId {
        self.nullable_underlying(ty).unwrap_or(ty)
    }

    pub fn is_non_nullable_value_type(&self, ty: TypeId) -> bool {
        self.is_value_type(ty) && !self.is_nullable(ty)
    }

    /// Whether `null` converts to `ty`.
    pub fn accepts_null(&self, ty: TypeId) -> bool {
        self.is_reference_type(ty) || self.is_nullable(ty) || self.is_pointer(ty)
    }

    /// The integral type beneath an enum.
    pub fn enum_underlying(&self, ty: TypeId) -> Option<TypeId> {
        let value = self.is_enum(ty).then(|| self.field_named(ty, "value__"))??;
        Some(self.field_signature(value.def).ty)
    }

    /// The underlying type of an enum; any other type unchanged.
    pub fn strip_enum(&self, ty: TypeId) -> TypeId {
        self.enum_underlying(ty).unwrap_or(ty)
    }

    /// The element type of an array of any rank.
    pub fn array_element(&self, ty: TypeId) -> Option<TypeId> {
        if let TypeKind::Array { element, .. } = self.kind(ty) { Some(element) } else { None }
    }

    /// The `T` of `T[]`.
    pub fn vector_element(&self, ty: TypeId) -> Option<TypeId> {
        if let TypeKind::Array { element, rank: 1 } = self.kind(ty) { Some(element) } else { None }
    }

    /// The `T` of `T*`.
    pub fn pointee(&self, ty: TypeId) -> Option<TypeId> {
        if let TypeKind::Pointer(pointee) = self.kind(ty) { Some(pointee) } else { None }
    }

    /// The `T` of `Span<T>` or `ReadOnlySpan<T>`.
    pub fn span_element(&self, ty: TypeId) -> Option<TypeId> {
        let &[element] = self.type_args(ty).as_slice() else { return None };
        let is = |span| self.is_well_known(ty, span);
        (self.is_struct(ty) && (is(WellKnownType::Span) || is(WellKnownType::ReadOnlySpan))).then_some(element)
    }

    pub fn is_ref_struct(&self, ty: TypeId) -> bool {
        self.is_struct(ty) && self.type_has(ty, SymbolFlags::REF)
    }

    /// Whether `ty` is one of the runtime's own stack-only types, which only the core library may store or return.
    pub fn is_restricted(&self, ty: TypeId) -> bool {
        use WellKnownType::{ArgIterator, RuntimeArgumentHandle, TypedReference};
        self.is_struct(ty)
            && !self.references.is_empty()
            && [TypedReference, ArgIterator, RuntimeArgumentHandle]
                .into_iter()
                .any(|known| self.is_well_known(ty, known))
    }

    /// Whether `ty` is a ref struct, or a type parameter that allows one.
    pub fn may_be_ref_struct(&self, ty: TypeId) -> bool {
        self.as_type_param(ty).map_or_else(|| self.is_ref_struct(ty), |param| self.constraints(param).allows_ref_struct)
    }

    /// Whether no method of the value type `ty` changes its receiver.
    pub fn is_readonly_struct(&self, ty: TypeId) -> bool {
        self.is_enum(ty) || (self.is_struct(ty) && self.type_has(ty, SymbolFlags::READONLY))
    }

    /// Whether a value of `ty` holds no reference that the collector must know of (§8.8).
    pub fn is_unmanaged(&self, ty: TypeId) -> bool {
        self.is_unmanaged_within(ty, &mut Vec::new())
    }

    fn is_unmanaged_within(&self, ty: TypeId, enclosing: &mut Vec<TypeId>) -> bool {
        /// A struct that contains ever larger constructions of itself is an error, reported with its declaration.
        const DEEPEST_LAYOUT: usize = 64;
        let def = match self.kind(ty) {
            TypeKind::Pointer(_) | TypeKind::FunctionPointer(_) | TypeKind::Error => return true,
            TypeKind::Array { .. } | TypeKind::Dynamic => return false,
            TypeKind::Param(param) => {
                let constraints = self.constraints(param);
                return constraints.unmanaged || constraints.types.iter().any(|&bound| self.is_unmanaged(bound));
            }
            TypeKind::Named { def, .. } => self.type_def(def),
        };
        if def.kind != TypeDefKind::Struct {
            return def.kind == TypeDefKind::Enum;
        }
        if def.special.is_some_and(SpecialType::is_primitive) || enclosing.contains(&ty) {
            return true;
        }
        // A reference assembly may leave out a ref struct's `ref` field.
        let hides_references = matches!(def.header.origin, Origin::Imported { .. }) && self.span_element(ty).is_some();
        if hides_references || enclosing.len() > DEEPEST_LAYOUT {
            return false;
        }
        enclosing.push(ty);
        let unmanaged = self.instance_fields(ty).all(|field| {
            !self.field_signature(field.def).ref_kind.is_by_ref()
                && self.is_unmanaged_within(self.field_type(field), enclosing)
        });
        enclosing.pop();
        unmanaged
    }
}
