//! From signature blobs to types. What a blob cannot say (`out`, `params`, tuple names) comes from flags and
//! attributes.

use rclr_loader::{MethodSig, Primitive, Table, Token, TypeSig};
use rclr_syntax::{Name, Span};
use smallvec::SmallVec;

use crate::{
    AttributeValue, CallingConvention, Compilation, CustomModifier, FieldId, FieldSignature, FunctionPointer, Lazy,
    Member, MethodId, ModuleId, Origin, Param, ParamDef, ParamFlags, RefKind, Signature, SpecialType, TypeId, TypeKind,
    TypeParamId, WellKnownType,
};

/// Decodes signatures in one module, with the type parameters that `!0` and `!!0` stand for.
pub(super) struct Generics<'c> {
    cx: &'c Compilation,
    module: ModuleId,
    of_type: &'c [TypeParamId],
    of_method: &'c [TypeParamId],
}

/// The type of a parameter, a result or a field, with what may precede it.
struct Slot {
    ty: TypeId,
    by_ref: bool,
    modifiers: Vec<CustomModifier>,
}

pub(super) fn special_type(primitive: Primitive) -> SpecialType {
    match primitive {
        Primitive::Void => SpecialType::Void,
        Primitive::Bool => SpecialType::Boolean,
        Primitive::Char => SpecialType::Char,
        Primitive::I1 => SpecialType::SByte,
        Primitive::U1 => SpecialType::Byte,
        Primitive::I2 => SpecialType::Int16,
        Primitive::U2 => SpecialType::UInt16,
        Primitive::I4 => SpecialType::Int32,
        Primitive::U4 => SpecialType::UInt32,
        Primitive::I8 => SpecialType::Int64,
        Primitive::U8 => SpecialType::UInt64,
        Primitive::R4 => SpecialType::Single,
        Primitive::R8 => SpecialType::Double,
        Primitive::String => SpecialType::String,
        Primitive::TypedByRef => SpecialType::TypedReference,
        Primitive::I => SpecialType::IntPtr,
        Primitive::U => SpecialType::UIntPtr,
        Primitive::Object => SpecialType::Object,
    }
}

impl<'c> Generics<'c> {
    pub fn of(cx: &'c Compilation, module: ModuleId, member: Member) -> Self {
        let owner = member.as_type().unwrap_or_else(|| cx.owner(member));
        let of_method = member.as_method().map_or(&[][..], |method| &cx.method(method).type_params);
        Self { cx, module, of_type: &cx.type_def(owner).all_type_params, of_method }
    }

    /// The type that a `TypeDef`, a `TypeRef` or a `TypeSpec` names.
    pub fn type_of_token(&self, token: Token) -> TypeId {
        let metadata = self.cx.module(self.module);
        if !token.is(Table::TypeSpec) {
            return self.cx.import_type(self.module, token).map_or(TypeId::ERROR, |def| self.cx.self_type(def));
        }
        metadata.type_signature(metadata.type_spec(token).signature).map_or(TypeId::ERROR, |sig| self.ty(&sig))
    }

    fn ty(&self, sig: &TypeSig) -> TypeId {
        let cx = self.cx;
        let param = |params: &[TypeParamId], index: u32| {
            params.get(index as usize).map_or(TypeId::ERROR, |&param| cx.param_type(param))
        };
        match sig {
            TypeSig::Primitive(primitive) => cx.special(special_type(*primitive)),
            TypeSig::Named { token, arguments, .. } => {
                let args: SmallVec<[_; 4]> = arguments.iter().map(|argument| self.ty(argument)).collect();
                cx.import_type(self.module, *token).map_or(TypeId::ERROR, |def| cx.named_type(def, &args))
            }
            TypeSig::TypeParam(index) => param(self.of_type, *index),
            TypeSig::MethodParam(index) => param(self.of_method, *index),
            TypeSig::Vector(element) => cx.array_of(self.ty(element)),
            TypeSig::Array(element, shape) => cx.array_type(self.ty(element), shape.rank),
            TypeSig::Pointer(pointee) => cx.pointer_to(self.ty(pointee)),
            TypeSig::FunctionPointer(signature) => self.function_pointer(signature),
            TypeSig::Modified { inner, .. } | TypeSig::Pinned(inner) => self.ty(inner),
            TypeSig::ByRef(_) => TypeId::ERROR,
        }
    }

    fn slot(&self, mut sig: &TypeSig) -> Slot {
        let mut modifiers = Vec::new();
        while let TypeSig::Modified { required, modifier, inner } = sig {
            modifiers.push(CustomModifier { required: *required, ty: self.type_of_token(*modifier) });
            sig = inner;
        }
        match sig {
            TypeSig::ByRef(referent) => Slot { ty: self.ty(referent), by_ref: true, modifiers },
            _ => Slot { ty: self.ty(sig), by_ref: false, modifiers },
        }
    }

    /// A function pointer has no attributes, so modifiers tell `in` and `out` from `ref`.
    fn function_pointer(&self, signature: &MethodSig) -> TypeId {
        let passing = |slot: &Slot, readonly| {
            if !slot.by_ref {
                RefKind::None
            } else if self.cx.has_custom_modifier(&slot.modifiers, WellKnownType::InAttribute) {
                readonly
            } else if self.cx.has_custom_modifier(&slot.modifiers, WellKnownType::OutAttribute) {
                RefKind::Out
            } else {
                RefKind::Ref
            }
        };
        let params = signature.params.iter().map(|param| self.slot(param));
        let returns = self.slot(&signature.returns);
        let refinements: Vec<_> = returns.modifiers.iter().filter(|m| !m.required).map(|m| m.ty).collect();
        self.cx.function_pointer(FunctionPointer {
            convention: match signature.convention {
                rclr_loader::CallingConvention::Cdecl => CallingConvention::Cdecl,
                rclr_loader::CallingConvention::Stdcall => CallingConvention::Stdcall,
                rclr_loader::CallingConvention::Thiscall => CallingConvention::Thiscall,
                rclr_loader::CallingConvention::Fastcall => CallingConvention::Fastcall,
                rclr_loader::CallingConvention::Unmanaged => {
                    CallingConvention::Unmanaged(self.cx.type_list(&refinements))
                }
                _ => CallingConvention::Managed,
            },
            params: params.map(|slot| (passing(&slot, RefKind::In), slot.ty)).collect(),
            return_ref: passing(&returns, RefKind::RefReadonly),
            return_type: returns.ty,
        })
    }

    /// The slot of a result or a field. `row` carries its attributes, and may be nil.
    fn value_slot(&self, sig: &TypeSig, row: Token) -> FieldSignature {
        let Slot { ty, by_ref, modifiers } = self.slot(sig);
        let ref_kind = match by_ref {
            false => RefKind::None,
            true if self.has(row, WellKnownType::IsReadOnlyAttribute) => RefKind::RefReadonly,
            true => RefKind::Ref,
        };
        FieldSignature { ty: self.with_tuple_names(ty, row), ref_kind, modifiers }
    }

    fn param(&self, sig: &TypeSig, token: Token) -> Param {
        use rclr_loader::ParamFlags as Stored;
        let row = self.cx.module(self.module).param(token);
        let Slot { ty, by_ref, modifiers } = self.slot(sig);
        let ref_kind = match by_ref {
            false => RefKind::None,
            true if row.flags.contains(Stored::OUT) && !row.flags.contains(Stored::IN) => RefKind::Out,
            true if self.has(token, WellKnownType::RequiresLocationAttribute) => RefKind::RefReadonly,
            true if self.has(token, WellKnownType::IsReadOnlyAttribute) => RefKind::In,
            true => RefKind::Ref,
        };
        let mut flags = ParamFlags::empty();
        flags.set(ParamFlags::OPTIONAL, row.flags.contains(Stored::OPTIONAL));
        for class in self.cx.attribute_classes(self.module, token) {
            let is = |known| self.cx.token_is(self.module, class, known);
            if is(WellKnownType::ParamArrayAttribute) || is(WellKnownType::ParamCollectionAttribute) {
                flags |= ParamFlags::PARAMS;
            } else if is(WellKnownType::ScopedRefAttribute) {
                flags |= ParamFlags::SCOPED;
            }
        }
        let origin = Origin::Imported { module: self.module, row: token.row() };
        let id = self.cx.push_param(ParamDef { span: Span::NONE, origin, default_value: Lazy::default() });
        Param { id, name: Name::new(row.name), ty: self.with_tuple_names(ty, token), ref_kind, flags, modifiers }
    }

    fn has(&self, token: Token, attribute: WellKnownType) -> bool {
        self.cx.token_has_attribute(self.module, token, attribute)
    }

    /// `ty` with the tuple names that an attribute on `token` gives it.
    pub fn with_tuple_names(&self, ty: TypeId, token: Token) -> TypeId {
        let cx = self.cx;
        if !cx.has_tuple(ty) {
            return ty;
        }
        let attribute = cx.token_attributes(self.module, token, WellKnownType::TupleElementNamesAttribute).pop();
        let Some(AttributeValue::Array(_, names)) = attribute.and_then(|mut attribute| attribute.args.pop()) else {
            return ty;
        };
        self.name_tuples(ty, &mut names.iter().map(|name| name.as_text().map(|text| Name::new(&text))))
    }

    /// Deals `names` out to the tuples in `ty`, outer ones first.
    fn name_tuples(&self, ty: TypeId, names: &mut dyn Iterator<Item = Option<Name>>) -> TypeId {
        let count = self.cx.tuple_elements(ty).map_or(0, |elements| elements.len());
        let own: Vec<_> = (0..count).map(|_| names.next().flatten()).collect();
        let named = self.cx.map_parts(ty, |part| self.name_tuples(part, names));
        match self.cx.kind(named) {
            TypeKind::Named { def, args, .. } => {
                self.cx.intern(TypeKind::Named { def, args, names: self.cx.intern_tuple_names(&own) })
            }
            _ => named,
        }
    }
}

impl Compilation {
    /// The `Param` row of the result (0) or of a parameter (from 1). It is nil if the method has none.
    pub(super) fn param_row(&self, module: ModuleId, method: Token, sequence: usize) -> Token {
        self.module(module).find_param(method, sequence).unwrap_or(Token::new(Table::Param, 0))
    }

    pub(crate) fn imports_as_extension(&self, method: MethodId, module: ModuleId, row: u32) -> bool {
        let token = Token::new(Table::MethodDef, row);
        self.header(self.owner(method)).is_static()
            && self.token_has_attribute(module, token, WellKnownType::ExtensionAttribute)
            && self.module(module).param_count(token) > 0
    }

    /// As [`Self::argument_counts`], from flags alone. Any attribute on the last parameter may turn out to be `params`.
    pub(crate) fn imported_argument_counts(&self, module: ModuleId, row: u32) -> (u32, u32) {
        let (metadata, token) = (self.module(module), Token::new(Table::MethodDef, row));
        let count = metadata.param_count(token);
        let is_optional = |&param: &Token| metadata.param_flags(param).contains(rclr_loader::ParamFlags::OPTIONAL);
        let required = count.saturating_sub(metadata.params(token).filter(is_optional).count()) as u32;
        match metadata.find_param(token, count).is_some_and(|last| metadata.has_attributes(last)) {
            true => (required.saturating_sub(1), u32::MAX),
            false => (required, count as u32),
        }
    }

    pub(crate) fn import_method_signature(&self, method: MethodId, module: ModuleId, row: u32) -> Signature {
        let (metadata, token) = (self.module(module), Token::new(Table::MethodDef, row));
        let Ok(stored) = metadata.method_signature(metadata.method_blob(token)) else {
            return Signature::new(Vec::new(), TypeId::ERROR);
        };
        let generics = Generics::of(self, module, method.into());
        let param = |(index, sig)| generics.param(sig, self.param_row(module, token, index + 1));
        let mut params: Vec<_> = stored.params.iter().enumerate().map(param).collect();
        if let Some(receiver) = params.first_mut()
            && self.imports_as_extension(method, module, row)
        {
            receiver.flags |= ParamFlags::THIS;
        }
        let result = generics.value_slot(&stored.returns, self.param_row(module, token, 0));
        Signature { params, return_type: result.ty, return_ref: result.ref_kind, return_modifiers: result.modifiers }
    }

    pub(crate) fn import_field_signature(&self, field: FieldId, module: ModuleId, row: u32) -> FieldSignature {
        let (metadata, token) = (self.module(module), Token::new(Table::Field, row));
        match metadata.field_signature(metadata.field(token).signature) {
            Ok(stored) => Generics::of(self, module, field.into()).value_slot(&stored, token),
            Err(_) => FieldSignature::new(TypeId::ERROR),
        }
    }
}
