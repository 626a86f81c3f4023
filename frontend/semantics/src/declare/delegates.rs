//! The members of a delegate type (ECMA-335 II.14.6), and the delegate type that a lambda has by nature.

use rclr_syntax::{Name, Span};

use super::MethodCode;
use super::members::MemberBuilder;
use super::types::TypePart;
use crate::{
    Accessibility, Compilation, Header, Member, MemberTable, MethodKind, Param, ParamFlags, RefKind, Signature,
    SpecialType, Symbol, SymbolFlags, TypeDefId, TypeDefKind, TypeId, WellKnownType,
};

impl MemberBuilder<'_> {
    pub fn delegate_members(&mut self, part: TypePart) {
        let cx = self.cx;
        let params = part.syntax.parameters.as_deref().unwrap_or(&[]);
        self.members = cx
            .new_delegate_members(self.owner, cx.bind_signature(part.scope, part.syntax.return_type.as_ref(), params));
        let invoke = self.methods_named("Invoke").next().expect("every delegate has one");
        cx.attach_targeted(part.scope, &part.member.attributes, "return", Symbol::Return(invoke));
    }
}

impl Compilation {
    fn new_delegate_members(&self, def: TypeDefId, mut invoke: Signature) -> Vec<Member> {
        let span = self.header(def).span;
        self.mark_readonly_params(&mut invoke, span);
        let param = |name, ty| self.new_param(name, ty, RefKind::None, span);
        let target = vec![param("object", self.object()), param("method", self.special(SpecialType::IntPtr))];
        let mut methods = vec![(".ctor", Signature::new(target, self.void())), ("Invoke", invoke.clone())];

        let find = |known| self.find_well_known_type(known).map(|def| self.self_type(def));
        let is_declared = !self.header(def).has(SymbolFlags::COMPILER_GENERATED);
        if let Some((result, callback)) =
            find(WellKnownType::IAsyncResult).zip(find(WellKnownType::AsyncCallback)).filter(|_| is_declared)
        {
            let plain = invoke.params.iter().map(|param| Param { flags: ParamFlags::empty(), ..param.clone() });
            let begin = plain.clone().chain([param("callback", callback), param("object", self.object())]);
            let end = plain.filter(|param| param.ref_kind.is_by_ref()).chain([param("result", result)]);
            methods.push(("BeginInvoke", Signature::new(begin.collect(), result)));
            methods.push(("EndInvoke", Signature { params: end.collect(), ..invoke.clone() }));
        }
        let declare = |(name, signature)| {
            let (kind, slot) = match name {
                ".ctor" => (MethodKind::Constructor, SymbolFlags::empty()),
                _ => (MethodKind::Ordinary, SymbolFlags::VIRTUAL),
            };
            let header = Header::synthesized(def, name, Accessibility::Public, SymbolFlags::RUNTIME | slot, span);
            Member::Method(self.new_implied_method(header, kind, signature, MethodCode::None))
        };
        methods.into_iter().map(declare).collect()
    }

    /// The type of a lambda or a method group with this signature: a `Func` or an `Action` where one fits, and
    /// otherwise a delegate type made for the purpose.
    pub fn natural_delegate_type(&self, signature: &Signature, span: Span) -> TypeId {
        let result = Some(signature.return_type).filter(|&ty| !self.is_void(ty));
        let types: Vec<_> = signature.params.iter().map(|param| param.ty).chain(result).collect();
        let is_plain = |param: &Param| !param.ref_kind.is_by_ref() && (param.flags - ParamFlags::THIS).is_empty();
        let fits = signature.params.iter().all(is_plain)
            && !signature.return_ref.is_by_ref()
            && !types.iter().any(|&ty| self.is_pointer(ty));
        let name = if result.is_some() { "Func" } else { "Action" };
        match self.find_library_type("System", name, types.len()).filter(|_| fits) {
            Some(def) => self.named_type(def, &types),
            None => self.anonymous_delegate(signature, &types, span),
        }
    }

    /// The definition is generic over the type parameters that the signature mentions.
    fn anonymous_delegate(&self, signature: &Signature, types: &[TypeId], span: Span) -> TypeId {
        let mut mentioned = Vec::new();
        for &ty in types {
            self.type_contains(ty, &mut |part| {
                mentioned.extend(self.as_type_param(part).filter(|param| !mentioned.contains(param)));
                false
            });
        }
        let describe = |param: &Param| (param.ref_kind, param.flags - ParamFlags::THIS, self.default_value(param.id));
        let shape = format!("{:?}", (signature.return_ref, signature.params.iter().map(describe).collect::<Vec<_>>()));
        let key = (self.type_list(types), shape);
        let known = self.declarations.anonymous_delegates.borrow().get(&key).copied();
        let def = known.unwrap_or_else(|| {
            let name = format!("<>f__AnonymousDelegate{}", self.declarations.anonymous_delegates.borrow().len());
            let def = self.add_anonymous_type(
                &name,
                TypeDefKind::Delegate,
                SymbolFlags::empty(),
                mentioned.iter().map(|&param| self.type_param(param).name),
                span,
            );
            let own = &self.type_def(def).all_type_params;
            for (&original, &copy) in mentioned.iter().zip(own) {
                let allows_ref_struct = self.constraints(original).allows_ref_struct;
                self.set_constraints(copy, crate::Constraints { allows_ref_struct, ..Default::default() });
            }
            let mut invoke =
                self.substitute_signature(signature, &crate::TypeMap::new(&mentioned, &self.param_types(own)));
            let is_single = invoke.params.len() == 1;
            for (index, param) in invoke.params.iter_mut().enumerate() {
                param.name = Name::new(&if is_single { "arg".to_owned() } else { format!("arg{}", index + 1) });
                param.flags -= ParamFlags::THIS;
            }
            self.type_def(def).members.set(MemberTable::new(self, self.new_delegate_members(def, invoke)));
            self.declarations.anonymous_delegates.borrow_mut().insert(key, def);
            def
        });
        self.named_type(def, &self.param_types(&mentioned))
    }
}
