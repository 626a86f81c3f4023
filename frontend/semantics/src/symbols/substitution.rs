//! Replacing type parameters by type arguments.

use smallvec::SmallVec;

use super::{
    Constraints, FieldRef, FunctionPointer, MethodRef, Param, Parts, Signature, TypeId, TypeKind, TypeList, TypeParamId,
};
use crate::Compilation;

/// Type parameters, each with its replacement. Those not listed stay as they are.
#[derive(Clone, Debug, Default)]
pub struct TypeMap(SmallVec<[(TypeParamId, TypeId); 4]>);

impl TypeMap {
    pub fn new(params: &[TypeParamId], args: &[TypeId]) -> Self {
        Self::default().with(params, args)
    }

    #[inline]
    pub fn with(mut self, params: &[TypeParamId], args: &[TypeId]) -> Self {
        params.iter().zip(args).for_each(|(&param, &arg)| self.0.push((param, arg)));
        self
    }

    pub fn get(&self, param: TypeParamId) -> Option<TypeId> {
        self.0.iter().find(|(known, _)| *known == param).map(|&(_, arg)| arg)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Compilation {
    /// The map that takes the definition of the named type `ty` to `ty`.
    pub fn type_map(&self, ty: TypeId) -> TypeMap {
        match self.kind(ty) {
            TypeKind::Named { def, args, .. } => TypeMap::new(&self.type_def(def).all_type_params, &args),
            _ => TypeMap::default(),
        }
    }

    /// The map that takes the definition of `method` to `method`.
    pub fn method_map(&self, method: MethodRef) -> TypeMap {
        self.type_map(method.owner).with(&self.method(method.def).type_params, &method.type_args)
    }

    #[inline]
    pub fn substitute(&self, ty: TypeId, map: &TypeMap) -> TypeId {
        if map.is_empty() || !self.has_part(ty, Parts::TYPE_PARAM) { ty } else { self.replace_params(ty, map) }
    }

    fn replace_params(&self, ty: TypeId, map: &TypeMap) -> TypeId {
        match self.kind(ty) {
            TypeKind::Param(param) => map.get(param).unwrap_or(ty),
            _ => self.map_parts(ty, |part| self.substitute(part, map)),
        }
    }

    /// What `ty`, written inside the definition of `owner`, is for that construction.
    pub fn as_seen_through(&self, ty: TypeId, owner: TypeId) -> TypeId {
        if self.has_part(ty, Parts::TYPE_PARAM) { self.substitute(ty, &self.type_map(owner)) } else { ty }
    }

    pub fn substitute_list(&self, types: TypeList, map: &TypeMap) -> TypeList {
        let mut changed = SmallVec::<[_; 4]>::from_slice(&types);
        changed.iter_mut().for_each(|ty| *ty = self.substitute(*ty, map));
        if *changed == *types { types } else { self.type_list(&changed) }
    }

    pub fn substitute_method(&self, method: MethodRef, map: &TypeMap) -> MethodRef {
        let type_args = self.substitute_list(method.type_args, map);
        MethodRef { def: method.def, owner: self.substitute(method.owner, map), type_args }
    }

    pub fn substitute_field(&self, field: FieldRef, map: &TypeMap) -> FieldRef {
        FieldRef { owner: self.substitute(field.owner, map), ..field }
    }

    pub fn substitute_signature(&self, signature: &Signature, map: &TypeMap) -> Signature {
        let substitute_param = |param: &Param| Param { ty: self.substitute(param.ty, map), ..param.clone() };
        Signature {
            params: signature.params.iter().map(substitute_param).collect(),
            return_type: self.substitute(signature.return_type, map),
            return_ref: signature.return_ref,
            return_modifiers: signature.return_modifiers.clone(),
        }
    }

    pub fn substitute_constraints(&self, constraints: &Constraints, map: &TypeMap) -> Constraints {
        Constraints { types: constraints.types.iter().map(|&ty| self.substitute(ty, map)).collect(), ..*constraints }
    }

    /// `ty` as the runtime sees it: without tuple names, and with `object` for `dynamic`.
    pub fn erase(&self, ty: TypeId) -> TypeId {
        match self.kind(ty) {
            _ if !self.has_part(ty, Parts::ERASED) => ty,
            TypeKind::Dynamic => self.object(),
            TypeKind::Named { def, args, names } if !names.is_empty() => self.erase(self.named_type(def, &args)),
            _ => self.map_parts(ty, |part| self.erase(part)),
        }
    }

    /// Whether there is an identity conversion: the types differ at most in tuple names and `dynamic`.
    #[inline]
    pub fn is_identical(&self, a: TypeId, b: TypeId) -> bool {
        a == b
            || ((self.has_part(a, Parts::ERASED) || self.has_part(b, Parts::ERASED)) && self.erase(a) == self.erase(b))
    }

    /// Rebuilds `ty` from its immediate parts, each passed through `change`.
    pub fn map_parts(&self, ty: TypeId, mut change: impl FnMut(TypeId) -> TypeId) -> TypeId {
        match self.kind(ty) {
            TypeKind::Named { def, args, names } => {
                let mut changed = SmallVec::<[_; 4]>::from_slice(&args);
                changed.iter_mut().for_each(|arg| *arg = change(*arg));
                if *changed == *args {
                    return ty;
                }
                self.intern(TypeKind::Named { def, args: self.type_list(&changed), names })
            }
            TypeKind::Array { element, rank } => self.array_type(change(element), rank),
            TypeKind::Pointer(pointee) => self.pointer_to(change(pointee)),
            TypeKind::FunctionPointer(signature) => self.function_pointer(FunctionPointer {
                params: signature.params.iter().map(|&(ref_kind, param)| (ref_kind, change(param))).collect(),
                return_type: change(signature.return_type),
                ..*signature
            }),
            TypeKind::Param(_) | TypeKind::Dynamic | TypeKind::Error => ty,
        }
    }
}
