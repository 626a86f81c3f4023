//! Member declarations.

use rclr_semantics::bound::Body;
use rclr_semantics::{
    FieldId, Member, MethodCode, MethodId, MethodKind, MethodRef, Param, ParamFlags, Signature, Symbol, SymbolFlags,
    Synthesized, TypeDefId, TypeDefKind, Variance,
};

use super::calls::{FALSE_TEST, OperatorForm, operator_form};
use super::statements::CodePrinter;
use super::types::{access_keyword, words};
use super::{Lines, Printer, commas};

impl Printer<'_> {
    /// Fields first, then methods, then nested types.
    pub(super) fn members(&self, out: &mut Lines, def: TypeDefId) {
        let mut members = self.cx.all_members(def);
        members.retain(|&member| self.is_selected(member));
        members.sort_by_key(|member| member.as_type().is_some());
        if self.is_variant(def) && members.iter().filter_map(|member| member.as_type()).any(|it| self.has_state(it)) {
            self.inexpressible(self.cx.header(def).span, "a closure or a state machine inside a variant interface");
        }
        // Printing a constructor may give fields their initializers.
        let mut rest = Lines { depth: out.depth, ..Lines::default() };
        for &member in &members {
            match member {
                Member::Type(nested) => self.type_declaration(&mut rest, nested),
                Member::Method(method) => self.method_declaration(&mut rest, method),
                Member::Property(_) | Member::Event(_) => self.accessor_group(&mut rest, member),
                Member::Field(_) => {}
            }
        }
        members.iter().filter_map(|member| member.as_field()).for_each(|field| self.field_declaration(out, field));
        if !rest.text.is_empty() {
            out.gap();
            out.text += &rest.text;
            out.origins.append(&mut rest.origins);
        }
    }

    fn is_variant(&self, def: TypeDefId) -> bool {
        self.cx
            .type_def(def)
            .type_params()
            .iter()
            .any(|&param| self.cx.type_param(param).variance != Variance::Invariant)
    }

    fn has_state(&self, def: TypeDefId) -> bool {
        matches!(self.cx.type_def(def).kind, TypeDefKind::Class | TypeDefKind::Struct)
    }

    fn field_declaration(&self, out: &mut Lines, field: FieldId) {
        let (cx, header, signature) = (self.cx, self.cx.header(field), self.cx.field_signature(field));
        let constant = cx.constant_value(field);
        // `readonly` is kept where it makes a difference that a program can see: to a struct, which it protects.
        let is_guarding = (cx.is_struct(signature.ty) || cx.is_type_param(signature.ty))
            && cx.special_type(signature.ty).is_none()
            && !cx.is_readonly_struct(signature.ty);
        let is_written_elsewhere = cx.field(field).associated.get().is_some()
            || (header.is_static() && self.has_implicit_initializer(cx.owner(field)));
        let modifiers = words([
            (constant.is_some(), "const"),
            (constant.is_none() && header.is_static(), "static"),
            (
                constant.is_none()
                    && header.has(SymbolFlags::READONLY)
                    && (!self.runnable || (is_guarding && !is_written_elsewhere)),
                "readonly",
            ),
            (header.has(SymbolFlags::VOLATILE), "volatile"),
        ]);
        let value = constant
            .map(|value| self.constant(&value, signature.ty).text)
            .or_else(|| self.initializers.borrow_mut().remove(&field));
        let start =
            self.attributes(field, "", "\n") + access_keyword(header.access) + &modifiers + signature.ref_kind.prefix();
        out.line(&format!(
            "{start}{} {}{};",
            self.ty(signature.ty),
            self.field_name(field),
            value.map(|value| format!(" = {value}")).unwrap_or_default()
        ));
    }

    pub(super) fn result(&self, signature: &Signature) -> String {
        signature.return_ref.prefix().to_owned() + &self.ty(signature.return_type)
    }

    /// Parameters without a name of their own, or with the same one, are told apart by position.
    fn parameter_names(&self, params: &[Param]) -> Vec<String> {
        let name = |(index, param): (usize, &Param)| match param.name.as_str() {
            "" => format!("locals{}", index + 1),
            "_" => format!("_{}", index + 1),
            name => self.identifier(name),
        };
        params.iter().enumerate().map(name).collect()
    }

    pub(super) fn parameters(&self, params: &[Param]) -> String {
        commas(params.iter().zip(self.parameter_names(params)).map(|(param, name)| {
            let modifiers = words([
                (param.flags.contains(ParamFlags::THIS), "this"),
                (param.is_params() && params.last().is_some_and(Param::is_params), "params"),
                (param.flags.contains(ParamFlags::SCOPED), "scoped"),
            ]);
            let attributes = self.attributes(param.id, "", " ");
            let default = self.cx.default_value(param.id).filter(|_| {
                param.is_optional() && !attributes.contains("Optional") && params.iter().all(|it| !it.name.is_empty())
            });
            let default = default.map_or(String::new(), |value| format!(" = {}", self.default_value(&value, param.ty)));
            format!("{attributes}{modifiers}{}{} {name}{default}", param.ref_kind.prefix(), self.ty(param.ty))
        }))
    }

    /// The interface member that `method` implements explicitly.
    fn explicit_slot(&self, method: MethodId) -> Option<MethodRef> {
        let slots = self.cx.method_impls(method).into_iter();
        slots
            .filter(|_| self.cx.header(method).has(SymbolFlags::EXPLICIT_IMPLEMENTATION))
            .find(|slot| self.cx.is_interface(slot.owner))
    }

    /// The attributes and modifiers of `member`, which is `method` or has it as an accessor.
    pub(super) fn modifiers(&self, member: Member, method: MethodId) -> String {
        let header = self.cx.header(member);
        let is_explicit = header.has(SymbolFlags::EXPLICIT_IMPLEMENTATION);
        let has_access = !is_explicit
            && !matches!(self.cx.method(method).kind, MethodKind::StaticConstructor | MethodKind::Destructor);
        let is_interface = self.cx.type_def(self.cx.owner(member)).is_interface();
        let is_plain_in_interface = is_interface
            && !header.is_static()
            && has_access
            && !header.is_dispatched()
            && header.access != rclr_semantics::Accessibility::Private;
        let modifiers = words([
            (header.is_static(), "static"),
            (header.has(SymbolFlags::EXTERN), "extern"),
            (header.is_abstract(), "abstract"),
            (has_access && (header.is_sealed() || is_plain_in_interface), "sealed"),
            (has_access && header.has(SymbolFlags::VIRTUAL), "virtual"),
            (has_access && header.is_override(), "override"),
            (header.has(SymbolFlags::READONLY) && !self.runnable, "readonly"),
            (header.has(SymbolFlags::UNSAFE), "unsafe"),
            (self.bodies.get(&method).is_some_and(|body| body.function.is_async), "async"),
        ]);
        self.attributes(member, "", "\n") + if has_access { access_keyword(header.access) } else { "" } + &modifiers
    }

    fn method_declaration(&self, out: &mut Lines, method: MethodId) {
        let (cx, definition) = (self.cx, self.cx.method(method));
        // A C# compiler makes its own bridges.
        let is_bridge = || matches!(cx.method_code(method), MethodCode::Synthesized(Synthesized::Bridge(_)));
        if definition.associated.get().is_some() || (self.runnable && is_bridge()) {
            return;
        }
        let slot = self.explicit_slot(method);
        if let Some(property) = slot.and_then(|slot| cx.method(slot.def).associated.get()) {
            return self.accessors(out, method.into(), property, &[method]);
        }
        out.gap();
        let signature = cx.method_signature(method);
        let start = self.attributes(Symbol::Return(method), "return: ", "\n") + &self.modifiers(method.into(), method);
        let (owner, parameters) = (self.declared_name(cx.owner(method)), self.parameters(&signature.params));
        let interface = slot.map_or(String::new(), |slot| self.ty(slot.owner) + ".");
        let named = slot.map_or(method, |slot| slot.def);
        let head = match (
            definition.kind,
            operator_form(&cx.header(named).name).filter(|_| cx.method(named).kind == MethodKind::Operator),
        ) {
            (MethodKind::Constructor | MethodKind::StaticConstructor, _) => {
                return self.constructor(out, method, format!("{start}{owner}({parameters})"));
            }
            (MethodKind::Destructor, _) => format!("{start}~{owner}()"),
            (_, Some((form, is_checked))) => {
                let operator = format!("{interface}operator {}", words([(is_checked, "checked")]));
                let result = self.result(signature);
                match form {
                    OperatorForm::Conversion { keyword } => {
                        format!("{start}{keyword} {operator}{result}({parameters})")
                    }
                    OperatorForm::Prefix(symbol) | OperatorForm::Infix((symbol, _)) => {
                        format!("{start}{result} {operator}{symbol}({parameters})")
                    }
                    OperatorForm::Compound(symbol) => format!("{start}{result} {operator}{symbol}({parameters})"),
                }
            }
            _ => {
                let name = self.method_name(named) + &self.type_params(&definition.type_params);
                format!(
                    "{start}{} {interface}{name}({parameters}){}",
                    self.result(signature),
                    self.method_constraints(method, slot.is_some())
                )
            }
        };
        self.with_body(out, method, &head);
        if self.runnable && cx.header(named).name == "op_False" {
            // C# has no way to call `operator false` by itself, so calls go to a copy.
            self.with_body(out, method, &format!("{start}bool {interface}{FALSE_TEST}({parameters})"));
        }
    }

    /// An override inherits its constraints, and repeats only `struct`, to say what `T?` means.
    fn method_constraints(&self, method: MethodId, is_explicit: bool) -> String {
        let definition = self.cx.method(method);
        if !is_explicit && !definition.header.is_override() {
            return self.constraints(&definition.type_params);
        }
        let structs = definition.type_params.iter().filter(|&&param| self.cx.constraints(param).value_type);
        structs.map(|&param| format!(" where {} : struct", self.type_param_name(param))).collect()
    }

    pub(super) fn code_printer(&self, method: MethodId, body: &Body) -> CodePrinter<'_> {
        let mut names = self.parameter_names(&self.cx.method_signature(method).params);
        if let (Some(last), MethodKind::Setter | MethodKind::Adder | MethodKind::Remover) =
            (names.last_mut(), self.cx.method(method).kind)
        {
            "value".clone_into(last);
        }
        CodePrinter::new(self, body, names)
    }

    pub(super) fn with_body(&self, out: &mut Lines, method: MethodId, head: &str) {
        let Some(body) = self.bodies.get(&method) else { return out.line(&format!("{head};")) };
        let (code, mut function) = (self.code_printer(method, body), body.function.clone());
        code.prepare(&mut function);
        out.line(head);
        code.function_body(out, &function);
    }

    fn accessor_group(&self, out: &mut Lines, member: Member) {
        let accessors = self.cx.accessors(member).into_iter().flatten().collect::<Vec<_>>();
        let slot = accessors.first().and_then(|&first| self.explicit_slot(first));
        self.accessors(
            out,
            member,
            slot.and_then(|slot| self.cx.method(slot.def).associated.get()).unwrap_or(member),
            &accessors,
        );
    }

    /// Prints a property or an event that has the modifiers of `member` and the name of `named`.
    fn accessors(&self, out: &mut Lines, member: Member, named: Member, accessors: &[MethodId]) {
        let cx = self.cx;
        let Some(&first) = accessors.first() else { return };
        let signature = cx.method_signature(first);
        let (result, indices) = match signature.params.split_last().filter(|_| cx.is_void(signature.return_type)) {
            Some((value, indices)) => (self.ty(value.ty), indices),
            None => (self.result(signature), signature.params.as_slice()),
        };
        let name =
            if indices.is_empty() { self.member_name(named) } else { format!("this[{}]", self.parameters(indices)) };
        let interface = self.explicit_slot(first).map_or(String::new(), |slot| self.ty(slot.owner) + ".");
        let is_event = named.as_event().is_some();
        let head =
            format!("{}{}{result} {interface}{name}", self.modifiers(member, first), words([(is_event, "event")]));
        out.gap();
        if is_event && !self.bodies.contains_key(&first) {
            return out.line(&format!("{head};"));
        }
        out.line(&head);
        out.braces(|out| {
            for &accessor in accessors {
                let keyword = match cx.method(accessor).kind {
                    MethodKind::Setter if cx.is_init_only(accessor) && !self.runnable => "init",
                    MethodKind::Setter => "set",
                    MethodKind::Adder => "add",
                    MethodKind::Remover => "remove",
                    _ => "get",
                };
                let access = cx.header(accessor).access;
                let narrower = if access == cx.header(member).access { "" } else { access_keyword(access) };
                self.with_body(out, accessor, &format!("{narrower}{keyword}"));
            }
        });
    }
}
