//! Making symbols that no declaration names: closures, state machines, lambdas and local functions.
//!
//! A `new_` function makes a symbol that belongs to no list, so one made while trying out a lambda is simply
//! forgotten. An `add_` function also puts it in the assembly.

use rclr_syntax::{Name, Span};

use super::{
    Bases, Constraints, FieldDef, FieldId, FieldSignature, Header, Lazy, Member, MemberTable, MethodDef, MethodId,
    MethodKind, MethodRef, NamespaceId, Origin, Param, ParamDef, ParamFlags, RefKind, Signature, SpecialType, TypeDef,
    TypeDefId, TypeDefKind, TypeId, TypeMap, TypeParamDef, TypeParamId, Variance,
};
use crate::Compilation;

impl Compilation {
    /// A required parameter without attributes.
    pub fn new_param(&self, name: &str, ty: TypeId, ref_kind: RefKind, span: Span) -> Param {
        let id = self.push_param(ParamDef { span, origin: Origin::Synthesized, default_value: Lazy::default() });
        Param { id, name: Name::new(name), ty, ref_kind, flags: ParamFlags::empty(), modifiers: Vec::new() }
    }

    /// An unconstrained type parameter. For one of a nested type, `index` counts those of the enclosing types too.
    pub fn new_type_param(&self, name: Name, index: usize, of_method: bool, span: Span) -> TypeParamId {
        let (origin, variance, constraints) = (Origin::Synthesized, Variance::Invariant, Lazy::default());
        self.push_type_param(TypeParamDef { name, span, origin, of_method, index, variance, constraints })
    }

    /// Copies of `originals` for a new method. The map leads from the originals to the copies, after what `outer` maps.
    pub fn copy_method_type_params(&self, originals: &[TypeParamId], outer: TypeMap) -> (Vec<TypeParamId>, TypeMap) {
        self.copy_type_params(originals, 0, true, outer)
    }

    fn copy_type_params(
        &self,
        originals: &[TypeParamId],
        first_index: usize,
        of_method: bool,
        outer: TypeMap,
    ) -> (Vec<TypeParamId>, TypeMap) {
        let copy = |(offset, &original): (usize, &TypeParamId)| {
            let original = self.type_param(original);
            self.new_type_param(original.name, first_index + offset, of_method, original.span)
        };
        let copies: Vec<_> = originals.iter().enumerate().map(copy).collect();
        let map = outer.with(originals, &self.param_types(&copies));
        for (&original, &copy) in originals.iter().zip(&copies) {
            self.set_constraints(copy, self.substitute_constraints(self.constraints(original), &map));
        }
        (copies, map)
    }

    pub fn set_constraints(&self, param: TypeParamId, constraints: Constraints) {
        self.type_param(param).constraints.set(constraints);
    }

    /// A class or a struct, nested in `header.owner` if there is one, whose own type parameters are copies of
    /// `type_params`. The map leads from those to the copies. Give it bases with [`Self::set_bases`] before using it,
    /// unless `object` or `ValueType` will do.
    pub fn add_type(&self, header: Header, kind: TypeDefKind, type_params: &[TypeParamId]) -> (TypeDefId, TypeMap) {
        let outer = header.owner.map(|owner| self.type_def(owner));
        let inherited = outer.map_or(&[][..], |outer| &outer.all_type_params);
        let (own, map) = self.copy_type_params(type_params, inherited.len(), false, TypeMap::default());
        let def = self.push_type_def(TypeDef {
            all_type_params: [inherited, &own].concat(),
            arity: own.len(),
            ..TypeDef::new(header, kind, outer.map_or(NamespaceId::GLOBAL, |outer| outer.namespace))
        });
        self.type_def(def).members.set(MemberTable::default());
        self.type_def(def).nested_types.set(Vec::new());
        match header.owner {
            Some(_) => self.add_member(def.into()),
            None => self.declarations.top_level_types.borrow_mut().push(def),
        }
        (def, map)
    }

    /// Sets what a type from [`Self::add_type`] derives from. Without a `class`, it is `object` or `ValueType`.
    pub fn set_bases(&self, def: TypeDefId, class: Option<TypeId>, interfaces: Vec<TypeId>) {
        self.type_def(def).bases.set(Bases { class: class.or_else(|| self.default_base(def)), interfaces });
    }

    /// The base class of a type that names none.
    pub(crate) fn default_base(&self, def: TypeDefId) -> Option<TypeId> {
        Some(self.special(match self.type_def(def).kind {
            TypeDefKind::Interface | TypeDefKind::Extension => return None,
            TypeDefKind::Class if self.def_is_special(def, SpecialType::Object) => return None,
            TypeDefKind::Class => SpecialType::Object,
            TypeDefKind::Struct => SpecialType::ValueType,
            TypeDefKind::Enum => SpecialType::Enum,
            TypeDefKind::Delegate => SpecialType::MulticastDelegate,
        }))
    }

    /// A method that belongs to no list. Give it a signature with [`Self::set_signature`].
    pub fn new_method(&self, header: Header, kind: MethodKind, type_params: Vec<TypeParamId>) -> MethodId {
        self.push_method(MethodDef::new(header, kind, type_params))
    }

    pub fn set_signature(&self, method: MethodId, signature: Signature) {
        self.method(method).signature.set(signature);
    }

    pub fn add_method(
        &self,
        header: Header,
        kind: MethodKind,
        type_params: Vec<TypeParamId>,
        signature: Signature,
    ) -> MethodId {
        let method = self.new_method(header, kind, type_params);
        self.set_signature(method, signature);
        self.add_member(method.into());
        method
    }

    pub(crate) fn new_field(&self, header: Header, ty: TypeId) -> FieldId {
        let field = self.push_field(FieldDef::new(header));
        self.field(field).signature.set(FieldSignature::new(ty));
        field
    }

    pub fn add_field(&self, header: Header, ty: TypeId) -> FieldId {
        let field = self.new_field(header, ty);
        self.add_member(field.into());
        field
    }

    /// Puts `member` in the assembly, after all that its type already has. Lookup will not find it.
    pub fn add_member(&self, member: Member) {
        self.type_def(self.owner(member)).added_members.borrow_mut().push(member);
    }

    /// Makes `body` fill the slot of `declaration`, whatever its name. The method becomes virtual and final.
    pub fn add_method_impl(&self, body: MethodId, declaration: MethodRef) {
        self.declarations.method_impls.borrow_mut().entry(body).or_default().push(declaration);
    }

    /// What the assembly holds of `def`: captured parameters, its members, then those that were added to it.
    pub fn all_members(&self, def: TypeDefId) -> Vec<Member> {
        let captures =
            self.source_type(def).into_iter().flat_map(|source| source.captures.borrow().clone().into_values());
        let mut members: Vec<_> = captures.map(Member::Field).collect();
        members.extend(self.members(def));
        members.extend(self.type_def(def).added_members.borrow().iter());
        members.retain(|&member| self.is_emitted(member));
        members
    }

    /// Every type that goes into the assembly, each before those nested in it.
    pub fn assembly_types(&self) -> Vec<TypeDefId> {
        let mut types = self.declarations.top_level_types.borrow().clone();
        let mut next = 0;
        while let Some(&outer) = types.get(next) {
            types.extend(self.all_members(outer).into_iter().filter_map(Member::as_type));
            next += 1;
        }
        types
    }

    /// Has `attribute` name the state machine of `method`, which is how a stack trace finds its way back to the method.
    pub fn set_state_machine(&self, method: MethodId, attribute: crate::WellKnownType, machine: TypeDefId) {
        self.declarations.state_machines.borrow_mut().insert(method, (attribute, machine));
    }
}
