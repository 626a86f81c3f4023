//! Where a program starts (§7.1): its top-level statements, or its one `Main`.

use rclr_syntax::{Diagnostic, Span};

use super::members::MemberBuilder;
use super::{MethodCode, Scope, Synthesized};
use crate::{
    Accessibility, Compilation, Header, MethodId, MethodKind, Origin, Param, RefKind, Signature, SymbolFlags, TypeId,
    WellKnownType,
};

const TOP_LEVEL_METHOD: &str = "<Main>$";

impl MemberBuilder<'_> {
    /// `static void <Main>$(string[] args)`, which is async or returns an `int` if the statements need that.
    pub fn top_level_method(&mut self) {
        let cx = self.cx;
        let Some((unit, imports)) = self.source.top_level.get() else { return };
        let span = unit.statements[0].span;
        let returns = match (unit.awaits, unit.returns_value) {
            (false, false) => cx.void(),
            (false, true) => cx.int(),
            (true, false) => cx.well_known_type(WellKnownType::Task, &[], span),
            (true, true) => cx.well_known_type(WellKnownType::TaskT, &[cx.int()], span),
        };
        let flags = if unit.awaits { SymbolFlags::STATIC | SymbolFlags::ASYNC } else { SymbolFlags::STATIC };
        let header = Header::synthesized(self.owner, TOP_LEVEL_METHOD, Accessibility::Private, flags, span);
        let method = cx.new_method(Header { origin: Origin::Source, ..header }, MethodKind::Ordinary, Vec::new());
        cx.set_scope(method, Scope { ty: Some(self.owner), ..Scope::new(imports) });
        let args = cx.new_param("args", cx.array_of(cx.string()), RefKind::None, span);
        self.add_method(method, Signature::new(vec![args], returns), MethodCode::TopLevel(&unit.statements));
    }
}

impl Compilation {
    pub(crate) fn choose_entry_point(&self) -> Option<MethodId> {
        let static_methods = |name| {
            let named = self.source_types().into_iter().flat_map(|def| self.methods_named(self.self_type(def), name));
            named.map(|method| method.def).filter(|&method| self.header(method).is_static()).collect::<Vec<_>>()
        };
        let top_level = static_methods(TOP_LEVEL_METHOD).pop();
        if self.options.is_library {
            top_level.inspect(|&method| {
                self.error(8805, self.header(method).span, "a library cannot have top-level statements")
            });
            return None;
        }
        let mut mains = static_methods("Main");
        if let Some(name) = &self.options.main_type {
            mains.retain(|&main| self.display_qualified(self.self_type(self.owner(main))) == *name);
            if mains.is_empty() {
                self.error(1555, Span::NONE, format!("there is no type `{name}` with a `Main` to start the program"));
                return None;
            }
        }
        let (suitable, unsuitable): (Vec<_>, Vec<_>) =
            mains.into_iter().partition(|&method| self.can_start_program(method));
        let chosen = match top_level {
            Some(method) => {
                for main in suitable {
                    self.warn(
                        7022,
                        self.header(main).span,
                        "the program starts at its top-level statements, not at this `Main`",
                    );
                }
                method
            }
            None => self.choose_main(&suitable, &unsuitable)?,
        };
        Some(self.awaited_result(chosen).map_or(chosen, |result| self.add_synchronous_entry_point(chosen, result)))
    }

    fn choose_main(&self, suitable: &[MethodId], unsuitable: &[MethodId]) -> Option<MethodId> {
        let (asynchronous, plain): (Vec<_>, Vec<_>) =
            suitable.iter().copied().partition(|&method| self.awaited_result(method).is_some());
        match if plain.is_empty() { &asynchronous[..] } else { &plain[..] } {
            &[only] => {
                if self.header(only).has(SymbolFlags::ASYNC) && !plain.is_empty() {
                    self.error(4009, self.header(only).span, "an async `Main` must return `Task` or `Task<int>`");
                }
                return Some(only);
            }
            [] => {
                for &main in unsuitable {
                    self.warn(28, self.header(main).span, "this `Main` has the wrong signature to start the program");
                }
                let is_empty = self.sources.files().iter().all(|file| file.text.trim().is_empty());
                let subject = if is_empty { "the program is empty, so it" } else { "the program" };
                let error = Diagnostic::error(5001, Span::NONE, format!("{subject} has no entry point"));
                self.report(error.with_hint("write top-level statements, or a `static void Main()`"));
            }
            [first, ..] => self.error(
                17,
                self.header(*first).span,
                "the program has more than one entry point: this `Main`, and another",
            ),
        }
        None
    }

    /// For a method that returns `Task` or `Task<int>`: `void` or `int`.
    fn awaited_result(&self, method: MethodId) -> Option<TypeId> {
        let returns = self.method_signature(method).return_type;
        let value = self.well_known_arg(returns, WellKnownType::TaskT).filter(|&value| value == self.int());
        value.or_else(|| self.is_well_known(returns, WellKnownType::Task).then(|| self.void()))
    }

    fn can_start_program(&self, method: MethodId) -> bool {
        let signature = self.method_signature(method);
        let returns = self.awaited_result(method).unwrap_or(signature.return_type);
        let is_arguments = |param: &Param| param.ty == self.array_of(self.string()) && !param.ref_kind.is_by_ref();
        (returns == self.void() || returns == self.int())
            && !signature.return_ref.is_by_ref()
            && signature.params.len() <= 1
            && signature.params.iter().all(is_arguments)
            && self.method(method).type_params.is_empty()
            && self.type_def(self.owner(method)).all_type_params.is_empty()
            && self.type_def(self.owner(method)).kind != crate::TypeDefKind::Extension
            && !self.is_unimplemented_partial(method)
    }

    /// The runtime cannot start a program at an async method, so `<Main>` calls it and waits.
    fn add_synchronous_entry_point(&self, main: MethodId, result: TypeId) -> MethodId {
        let span = self.header(main).span;
        let header = Header::synthesized(self.owner(main), "<Main>", Accessibility::Private, SymbolFlags::STATIC, span);
        let params = self
            .method_signature(main)
            .params
            .iter()
            .map(|param| self.new_param(&param.name, param.ty, RefKind::None, span));
        let method =
            self.add_method(header, MethodKind::Ordinary, Vec::new(), Signature::new(params.collect(), result));
        self.set_code(method, MethodCode::Synthesized(Synthesized::EntryPoint(self.method_ref(main))));
        method
    }
}
