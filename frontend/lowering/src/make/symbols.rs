//! New types and their members.
//!
//! A class made for a generic method needs type parameters of its own. The passes never think about that: they write
//! all code in terms of the original method's type parameters, and [`NewType`] and [`NewMethod`] translate.

use rclr_semantics::bound::*;
use rclr_semantics::{
    Accessibility, FieldRef, Header, Member, MethodId, MethodKind, MethodRef, Param, RefKind, Signature, SymbolFlags,
    TypeDefId, TypeDefKind, TypeId, TypeMap, TypeParamId,
};

use super::Make;
use crate::relocate::relocate;

/// A type that members are being added to.
#[derive(Clone)]
pub(crate) struct NewType {
    pub def: TypeDefId,
    /// The type as the original code sees it.
    pub ty: TypeId,
    /// From the original code's type parameters to this type's.
    map: TypeMap,
}

impl NewType {
    /// The same type, for members copied from code whose type parameters `map` explains.
    pub fn seeing(&self, map: TypeMap) -> NewType {
        NewType { map, ..*self }
    }
}

/// A method that still needs a body.
#[derive(Clone)]
pub(crate) struct NewMethod {
    /// The method as the original code sees it.
    pub reference: MethodRef,
    map: TypeMap,
}

impl Make<'_> {
    /// The position of a method in its type, which tells apart the names made for overloads.
    pub fn ordinal(&self, method: MethodId) -> usize {
        let members = self.cx.members(self.cx.owner(method));
        members.iter().position(|&member| member == Member::Method(method)).unwrap_or(members.len())
    }

    pub fn existing_type(&self, def: TypeDefId) -> NewType {
        NewType { def, ty: self.cx.self_type(def), map: TypeMap::default() }
    }

    /// A private type inside `owner`, generic over copies of `type_params`.
    pub fn nested_type(&self, owner: TypeDefId, name: &str, kind: TypeDefKind, type_params: &[TypeParamId]) -> NewType {
        let flags = SymbolFlags::SEALED | SymbolFlags::COMPILER_GENERATED;
        // In a type's name, a dot would be taken for the end of a namespace.
        let header = Header::synthesized(owner, &name.replace('.', "-"), Accessibility::Private, flags, self.span());
        let (def, map) = self.cx.add_type(header, kind, type_params);
        let ty = self.cx.nested_type(self.cx.self_type(owner), def, &self.cx.param_types(type_params));
        NewType { def, ty, map }
    }

    pub fn set_interfaces(&self, home: &NewType, interfaces: &[TypeId]) {
        self.cx.set_bases(home.def, None, interfaces.iter().map(|&ty| self.cx.substitute(ty, &home.map)).collect());
    }

    pub fn add_field(&self, home: &NewType, name: &str, flags: SymbolFlags, ty: TypeId) -> FieldRef {
        let header = Header::synthesized(home.def, name, Accessibility::Public, flags, self.span());
        FieldRef { def: self.cx.add_field(header, self.cx.substitute(ty, &home.map)), owner: home.ty }
    }

    pub fn param(&self, name: &str, ty: TypeId, ref_kind: RefKind) -> Param {
        self.cx.new_param(name, ty, ref_kind, self.span())
    }

    /// A method that is generic over copies of `type_params`.
    pub fn add_method(
        &self,
        home: &NewType,
        (name, access, flags): (&str, Accessibility, SymbolFlags),
        type_params: &[TypeParamId],
        signature: &Signature,
    ) -> NewMethod {
        let kind = match name {
            ".ctor" => MethodKind::Constructor,
            ".cctor" => MethodKind::StaticConstructor,
            _ => MethodKind::Ordinary,
        };
        let (copies, map) = self.cx.copy_method_type_params(type_params, home.map.clone());
        let header = Header::synthesized(home.def, name, access, flags, self.span());
        let def = self.cx.add_method(header, kind, copies, self.cx.substitute_signature(signature, &map));
        NewMethod { reference: MethodRef { def, owner: home.ty, type_args: self.cx.param_types(type_params) }, map }
    }

    /// Moves a function of the current body into a body of its own.
    pub fn define(&self, method: &NewMethod, function: Function) -> Body {
        relocate(self, Function { method: Some(method.reference.def), ..function }, &method.map)
    }

    /// A function with the method's parameters, whose code `write` makes from them.
    pub fn function(&self, method: MethodRef, write: impl FnOnce(&[Expr]) -> Stmt) -> Function {
        let signature = self.cx.signature(method);
        let declare = |param: &Param| self.add_local(&param.name, param.ty, LocalKind::Parameter, param.ref_kind);
        let parameters: Vec<LocalId> = signature.params.iter().map(declare).collect();
        let code = write(&parameters.iter().map(|&local| self.local(local)).collect::<Vec<_>>());
        let plain = Function::without_parameters(signature.return_type, code);
        Function { method: Some(method.def), parameters, return_ref: signature.return_ref, span: self.span(), ..plain }
    }

    /// Adds a constructor that calls `object`'s, and then runs what `write` makes from its parameters.
    pub fn add_constructor(
        &self,
        home: &NewType,
        params: Vec<Param>,
        write: impl FnOnce(&[Expr]) -> Vec<Stmt>,
    ) -> (MethodRef, Body) {
        let header = (".ctor", Accessibility::Public, SymbolFlags::empty());
        let method = self.add_method(home, header, &[], &Signature::new(params, self.cx.void()));
        let function = self.function(method.reference, |values| {
            let base = self.object_constructor(self.expr(ExprKind::This, home.ty));
            self.block(Vec::new(), std::iter::once(base).chain(write(values)).collect())
        });
        (method.reference, self.define(&method, function))
    }

    /// Adds an explicit implementation of an interface's method.
    pub fn implement(&self, home: &NewType, slot: MethodRef, write: impl FnOnce(&[Expr]) -> Stmt) -> (MethodRef, Body) {
        let declared = self.cx.signature(slot);
        let params = declared.params.iter().map(|param| self.param(&param.name, param.ty, param.ref_kind)).collect();
        let name = match self.cx.header(slot.def).name.as_str() {
            name @ "MoveNext" => name.to_owned(),
            name => format!("{}.{name}", self.cx.display_qualified(slot.owner)),
        };
        let header = (name.as_str(), Accessibility::Private, SymbolFlags::EXPLICIT_IMPLEMENTATION);
        let method = self.add_method(home, header, &[], &Signature::new(params, declared.return_type));
        self.cx.add_method_impl(method.reference.def, self.cx.substitute_method(slot, &home.map));
        (method.reference, self.define(&method, self.function(method.reference, write)))
    }
}
