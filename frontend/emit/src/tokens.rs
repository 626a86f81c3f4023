//! Gives every symbol its token or signature, adding a reference row the first time that one is needed.

use rclr_assembler::{AssemblyBuilder, blob};
use rclr_loader::schema::*;
use rclr_loader::{ArrayShape, CallingConvention, MethodSig, Primitive, Token, TypeSig};
use rclr_semantics as symbols;
use rclr_semantics::{
    Compilation, CustomModifier, FieldId, FieldRef, FunctionPointer, Member, MethodId, MethodRef, RefKind, Signature,
    SpecialType, TypeDefId, TypeId, TypeKind, WellKnownType,
};
use rustc_hash::FxHashMap;

/// The methods that the runtime gives to every multi-dimensional array type.
#[derive(Clone, Copy)]
pub(crate) enum ArrayMethod {
    Constructor,
    Get,
    Set,
    Address,
}

pub(crate) struct Tokens<'c> {
    pub cx: &'c Compilation,
    pub assembly: AssemblyBuilder,
    /// The rows that this assembly's own definitions have, or will have.
    pub definitions: FxHashMap<Member, Token>,
    types: FxHashMap<TypeId, Token>,
    type_refs: FxHashMap<TypeDefId, Token>,
    methods: FxHashMap<MethodRef, Token>,
    fields: FxHashMap<FieldRef, Token>,
}

impl<'c> Tokens<'c> {
    pub fn new(cx: &'c Compilation, assembly: AssemblyBuilder) -> Self {
        let (definitions, types, type_refs, methods, fields) = Default::default();
        Self { cx, assembly, definitions, types, type_refs, methods, fields }
    }

    /// A `TypeDef` or `TypeRef` for a plain named type, and a `TypeSpec` for any other.
    pub fn type_token(&mut self, ty: TypeId) -> Token {
        if let Some(&token) = self.types.get(&ty) {
            return token;
        }
        let token = match self.cx.kind(ty) {
            TypeKind::Named { def, args, .. } if args.is_empty() => self.definition_token(def),
            TypeKind::Dynamic => self.type_token(self.cx.object()),
            _ => {
                let signature = blob::type_spec(&self.type_sig(ty));
                self.assembly.metadata.share(TypeSpecRow { signature: &signature })
            }
        };
        self.types.insert(ty, token);
        token
    }

    /// The token of a type without its type arguments.
    pub fn definition_token(&mut self, def: TypeDefId) -> Token {
        if let Some(&token) = self.definitions.get(&def.into()).or_else(|| self.type_refs.get(&def)) {
            return token;
        }
        let scope = match self.cx.type_def(def).header.owner {
            Some(outer) => self.definition_token(outer),
            None => self.assembly_ref(&self.cx.home_assembly(def)),
        };
        let (namespace, name) = (self.namespace_of(def), self.cx.metadata_name(def));
        let token = self.assembly.metadata.share(TypeRefRow { scope, name: &name, namespace });
        self.type_refs.insert(def, token);
        token
    }

    /// Metadata gives a nested type no namespace.
    pub fn namespace_of(&self, def: TypeDefId) -> &'static str {
        let def = self.cx.type_def(def);
        if def.header.owner.is_some() { "" } else { self.cx.namespace(def.namespace).full_name.as_str() }
    }

    /// Version 0 is older than any, so the runtime takes whichever it has.
    fn assembly_ref(&mut self, name: &str) -> Token {
        self.assembly.metadata.share(AssemblyRefRow { name, ..Default::default() })
    }

    pub fn method_token(&mut self, method: MethodRef) -> Token {
        if let Some(&token) = self.methods.get(&method) {
            return token;
        }
        let token = if method.type_args.is_empty() {
            self.member_token(method.def.into(), method.owner, |this| blob::method(&this.method_sig(method.def)))
        } else {
            let generic = self.method_token(MethodRef::new(method.def, method.owner));
            let arguments = blob::type_arguments(&self.type_sigs(&method.type_args));
            self.assembly.metadata.share(MethodSpecRow { method: generic, arguments: &arguments })
        };
        self.methods.insert(method, token);
        token
    }

    pub fn field_token(&mut self, field: FieldRef) -> Token {
        if let Some(&token) = self.fields.get(&field) {
            return token;
        }
        let token = self.member_token(field.def.into(), field.owner, |this| blob::field(&this.field_sig(field.def)));
        self.fields.insert(field, token);
        token
    }

    /// A member of a generic type needs a reference even within its own assembly, to carry the type arguments.
    fn member_token(&mut self, member: Member, owner: TypeId, signature: impl FnOnce(&mut Self) -> Vec<u8>) -> Token {
        if let Some(&token) = self.definitions.get(&member).filter(|_| self.cx.type_args(owner).is_empty()) {
            return token;
        }
        let (parent, signature) = (self.type_token(owner), signature(self));
        self.assembly.metadata.share(MemberRefRow { parent, name: &self.cx.header(member).name, signature: &signature })
    }

    pub fn array_method(&mut self, array: TypeId, rank: usize, method: ArrayMethod) -> Token {
        let element = self.type_sig(self.cx.array_element(array).unwrap_or(TypeId::ERROR));
        let void = TypeSig::Primitive(Primitive::Void);
        let mut params = vec![TypeSig::Primitive(Primitive::I4); rank];
        let (name, returns) = match method {
            ArrayMethod::Constructor => (".ctor", void),
            ArrayMethod::Get => ("Get", element),
            ArrayMethod::Address => ("Address", TypeSig::ByRef(Box::new(element))),
            ArrayMethod::Set => {
                params.push(element);
                ("Set", void)
            }
        };
        let signature = blob::method(&MethodSig { has_this: true, ..static_sig(returns, params) });
        let parent = self.type_token(array);
        self.assembly.metadata.share(MemberRefRow { parent, name, signature: &signature })
    }

    pub fn stand_alone(&mut self, signature: &[u8]) -> Token {
        self.assembly.metadata.share(StandAloneSigRow { signature })
    }

    pub fn type_sig(&mut self, ty: TypeId) -> TypeSig {
        if let Some(primitive) = primitive(self.cx, ty) {
            return TypeSig::Primitive(primitive);
        }
        match self.cx.kind(ty) {
            TypeKind::Named { def, args, .. } => TypeSig::Named {
                token: self.definition_token(def),
                is_value_type: self.cx.type_def(def).is_value_type(),
                arguments: self.type_sigs(&args),
            },
            TypeKind::Array { element, rank: 1 } => TypeSig::Vector(Box::new(self.type_sig(element))),
            TypeKind::Array { element, rank } => {
                let shape = ArrayShape { rank, sizes: Vec::new(), lower_bounds: vec![0; rank as usize] };
                TypeSig::Array(Box::new(self.type_sig(element)), shape)
            }
            TypeKind::Pointer(target) => TypeSig::Pointer(Box::new(self.type_sig(target))),
            TypeKind::FunctionPointer(pointer) => TypeSig::FunctionPointer(Box::new(self.pointer_sig(pointer))),
            TypeKind::Param(param) => match self.cx.type_param(param) {
                param if param.of_method => TypeSig::MethodParam(param.index as u32),
                param => TypeSig::TypeParam(param.index as u32),
            },
            // The error type comes with a diagnostic, and then the assembly is thrown away.
            TypeKind::Dynamic | TypeKind::Error => TypeSig::Primitive(Primitive::Object),
        }
    }

    fn type_sigs(&mut self, types: &[TypeId]) -> Vec<TypeSig> {
        types.iter().map(|&ty| self.type_sig(ty)).collect()
    }

    /// The type of a parameter, a result, a field or a local.
    pub fn variable_sig(&mut self, ty: TypeId, ref_kind: RefKind, modifiers: &[CustomModifier]) -> TypeSig {
        let value = self.type_sig(ty);
        let bare = if ref_kind == RefKind::None { value } else { TypeSig::ByRef(Box::new(value)) };
        modifiers.iter().rev().fold(bare, |inner, modifier| TypeSig::Modified {
            required: modifier.required,
            modifier: self.type_token(modifier.ty),
            inner: Box::new(inner),
        })
    }

    pub fn field_sig(&mut self, field: FieldId) -> TypeSig {
        let signature = self.cx.field_signature(field);
        self.variable_sig(signature.ty, signature.ref_kind, &signature.modifiers)
    }

    pub fn method_sig(&mut self, method: MethodId) -> MethodSig {
        let def = self.cx.method(method);
        let (has_this, generic_arity) = (!def.header.is_static(), def.type_params.len() as u32);
        MethodSig { has_this, generic_arity, ..self.signature(self.cx.method_signature(method)) }
    }

    pub fn signature(&mut self, signature: &Signature) -> MethodSig {
        let returns = self.variable_sig(signature.return_type, signature.return_ref, &signature.return_modifiers);
        static_sig(
            returns,
            signature.params.iter().map(|p| self.variable_sig(p.ty, p.ref_kind, &p.modifiers)).collect(),
        )
    }

    pub fn pointer_sig(&mut self, pointer: &FunctionPointer) -> MethodSig {
        let (convention, refinements) = match pointer.convention {
            symbols::CallingConvention::Managed => (CallingConvention::Managed, &[][..]),
            symbols::CallingConvention::Cdecl => (CallingConvention::Cdecl, &[][..]),
            symbols::CallingConvention::Stdcall => (CallingConvention::Stdcall, &[][..]),
            symbols::CallingConvention::Thiscall => (CallingConvention::Thiscall, &[][..]),
            symbols::CallingConvention::Fastcall => (CallingConvention::Fastcall, &[][..]),
            symbols::CallingConvention::Unmanaged(types) => (CallingConvention::Unmanaged, types.as_slice()),
        };
        let mut modifiers: Vec<_> = refinements.iter().map(|&ty| CustomModifier { required: false, ty }).collect();
        modifiers.extend(self.direction_modifier(pointer.return_ref));
        let returns = self.variable_sig(pointer.return_type, pointer.return_ref, &modifiers);
        let param_sig =
            |&(kind, ty): &(RefKind, TypeId)| self.variable_sig(ty, kind, self.direction_modifier(kind).as_slice());
        MethodSig { convention, ..static_sig(returns, pointer.params.iter().map(param_sig).collect()) }
    }

    /// A function pointer has no parameter rows, so its signature is the only place for `in` and `out`.
    fn direction_modifier(&self, ref_kind: RefKind) -> Option<CustomModifier> {
        let known = match ref_kind {
            RefKind::None | RefKind::Ref => return None,
            RefKind::Out => WellKnownType::OutAttribute,
            RefKind::In | RefKind::RefReadonly => WellKnownType::InAttribute,
        };
        Some(CustomModifier { required: true, ty: self.cx.self_type(self.cx.find_well_known_type(known)?) })
    }
}

pub(crate) fn static_sig(returns: TypeSig, params: Vec<TypeSig>) -> MethodSig {
    let convention = CallingConvention::Managed;
    MethodSig {
        convention,
        has_this: false,
        explicit_this: false,
        generic_arity: 0,
        returns,
        params,
        varargs_from: None,
    }
}

/// The one-byte name of a type, if it has one.
pub(crate) fn primitive(cx: &Compilation, ty: TypeId) -> Option<Primitive> {
    special_primitive(cx.special_type(ty)?)
}

pub(crate) fn special_primitive(special: SpecialType) -> Option<Primitive> {
    Some(match special {
        SpecialType::Void => Primitive::Void,
        SpecialType::Boolean => Primitive::Bool,
        SpecialType::Char => Primitive::Char,
        SpecialType::SByte => Primitive::I1,
        SpecialType::Byte => Primitive::U1,
        SpecialType::Int16 => Primitive::I2,
        SpecialType::UInt16 => Primitive::U2,
        SpecialType::Int32 => Primitive::I4,
        SpecialType::UInt32 => Primitive::U4,
        SpecialType::Int64 => Primitive::I8,
        SpecialType::UInt64 => Primitive::U8,
        SpecialType::IntPtr => Primitive::I,
        SpecialType::UIntPtr => Primitive::U,
        SpecialType::Single => Primitive::R4,
        SpecialType::Double => Primitive::R8,
        SpecialType::String => Primitive::String,
        SpecialType::Object => Primitive::Object,
        SpecialType::TypedReference => Primitive::TypedByRef,
        _ => return None,
    })
}
