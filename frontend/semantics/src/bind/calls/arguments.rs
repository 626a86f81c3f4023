//! Arguments (§12.6.2): binding them as written, and then passing them to the member that was chosen.

use rclr_syntax::{Name, Span, ast};

use crate::bind::{Argument, Binder, Operand, Use};
use crate::bound::{self, Expr, ExprKind, LocalKind, PlaceholderId};
use crate::conversions::ConversionKind;
use crate::overloads::Applicable;
use crate::{CallerInfo, Constant, Member, Param, RefKind, TypeId};

/// What passing arguments needs to know of the call.
pub(in crate::bind) struct Site<'a> {
    /// An interpolation handler among the arguments may ask for it.
    pub receiver: &'a mut Option<Expr>,
    pub is_extension: bool,
    pub span: Span,
}

impl Binder<'_> {
    pub(in crate::bind) fn bind_arguments(&mut self, syntax: &'static [ast::Argument]) -> Vec<Argument> {
        let pending = self.pending_out_variables.len();
        let arguments = syntax.iter().map(|argument| self.bind_argument(argument)).collect();
        self.pending_out_variables.truncate(pending);
        arguments
    }

    fn bind_argument(&mut self, syntax: &'static ast::Argument) -> Argument {
        let (ref_kind, span) = (syntax.ref_kind, syntax.value.without_parentheses().span);
        let value = match (ref_kind, &syntax.value.kind) {
            (RefKind::None, _) => self.bind_operand(&syntax.value),
            (RefKind::Out, ast::ExprKind::Declaration { is_scoped, ty, designation }) => {
                self.declare_out_variable(ty, designation, *is_scoped, span)
            }
            (RefKind::Out, ast::ExprKind::Name(name)) if name.ident.name == "_" && !self.is_declared(name) => {
                Operand::Discard(span)
            }
            (RefKind::Out, _) => self.bind_place(&syntax.value, Use::Out).into(),
            (RefKind::Ref, _) => self.bind_place(&syntax.value, Use::Ref).into(),
            (RefKind::In | RefKind::RefReadonly, _) => self.bind_place(&syntax.value, Use::ReadonlyRef).into(),
        };
        Argument { name: syntax.name, ref_kind, value, span }
    }

    fn declare_out_variable(
        &mut self,
        ty: &ast::Type,
        designation: &ast::Designation,
        is_scoped: bool,
        span: Span,
    ) -> Operand {
        let ty = (!self.is_var(ty)).then(|| self.bind_type(ty));
        let name = match designation {
            ast::Designation::Single(name) => name,
            ast::Designation::Discard(_) => {
                return ty.map_or(Operand::Discard(span), |ty| Expr::new(ExprKind::Discard, ty, span).into());
            }
            _ => return self.fail(8199, span, "an `out` argument cannot be deconstructed").into(),
        };
        let local = self.declare_local(name.name, name.span, ty.unwrap_or(TypeId::ERROR), LocalKind::Pattern);
        self.tables[local].is_scoped = is_scoped;
        if ty.is_none() {
            self.pending_out_variables.push(local);
        }
        ty.map_or(Operand::OutVariable(local, span), |ty| Expr::local(local, ty, span).into())
    }

    /// As [`Self::pass_arguments`], where there is no receiver.
    pub(in crate::bind) fn pass_plain_arguments(
        &mut self,
        form: &Applicable,
        arguments: Vec<Argument>,
        span: Span,
    ) -> Vec<bound::Argument> {
        self.pass_arguments(form, arguments, Site { receiver: &mut None, is_extension: false, span })
    }

    /// Converts the arguments, gathers those of a `params` parameter, and adds the default values.
    pub(in crate::bind) fn pass_arguments(
        &mut self,
        form: &Applicable,
        arguments: Vec<Argument>,
        site: Site,
    ) -> Vec<bound::Argument> {
        let texts: smallvec::SmallVec<[Span; 4]> = arguments.iter().map(|argument| argument.span).collect();
        let mut passed: Vec<bound::Argument> = Vec::with_capacity(form.params.len());
        let (mut elements, mut first_element) = (Vec::new(), None);
        for (index, argument) in arguments.into_iter().enumerate() {
            let (parameter, kind) = (form.positions[index], &form.conversions[index]);
            let param = &form.params[parameter];
            let value = match argument.value {
                value if form.is_element(index) => {
                    first_element.get_or_insert(passed.len());
                    let span = value.span();
                    elements.push(self.apply_conversion(value, kind.clone(), form.target(index), span));
                    continue;
                }
                Operand::Interpolated(text) if matches!(kind, ConversionKind::Handler) => {
                    let extra = self.handler_inputs(form, param, &mut passed, site.receiver, text.span);
                    self.convert_to_handler(*text, param.ty, extra)
                }
                _ => self.pass(
                    argument,
                    param,
                    kind,
                    site.is_extension && index == 0 && self.takes_receiver(form.candidate),
                ),
            };
            passed.push(bound::Argument { value, ref_kind: param.ref_kind, parameter });
        }
        if form.expanded.is_some() {
            let parameter = form.params.len() - 1;
            let value = self.create_params_collection(form.params[parameter].ty, elements, site.span);
            passed.insert(
                first_element.unwrap_or(passed.len()),
                bound::Argument { value, ref_kind: RefKind::None, parameter },
            );
        }
        for (parameter, param) in form.params.iter().enumerate() {
            if passed.len() < form.params.len() && !passed.iter().any(|it| it.parameter == parameter) {
                let value = self.omitted_argument(param, form, &texts, site.span);
                passed.push(bound::Argument { value, ref_kind: param.ref_kind, parameter });
            }
        }
        if site.is_extension && !self.takes_receiver(form.candidate) {
            passed.remove(0);
            passed.iter_mut().for_each(|argument| argument.parameter -= 1);
        }
        passed
    }

    fn pass(&mut self, argument: Argument, param: &Param, kind: &ConversionKind, is_receiver: bool) -> Expr {
        let span = argument.value.span();
        match (argument.ref_kind, param.ref_kind, &argument.value) {
            (RefKind::None, RefKind::Ref, Operand::Typed(receiver)) if is_receiver => {
                _ = self.check_use(receiver, Use::Ref)
            }
            (RefKind::None, RefKind::RefReadonly, value) if !is_receiver => {
                let is_variable = matches!(value, Operand::Typed(value) if self.allows(value, Use::ReadonlyRef));
                let (code, advice) =
                    if is_variable { (9192, "write `in` or `ref`") } else { (9193, "pass a variable") };
                self.warning(code, span, format!("the parameter `{}` is `ref readonly`, so {advice}", param.name));
            }
            (RefKind::Ref, RefKind::In, _) => self.warning(9191, span, "this `ref` only means `in`, so write that"),
            _ => {}
        }
        match argument.value {
            Operand::Typed(variable) if param.ref_kind.is_by_ref() && matches!(kind, ConversionKind::Identity) => {
                variable
            }
            value => self.apply_conversion(value, kind.clone(), param.ty, span),
        }
    }

    /// The earlier arguments that `[InterpolatedStringHandlerArgument]` sends to a handler's constructor too.
    fn handler_inputs(
        &mut self,
        form: &Applicable,
        handler: &Param,
        passed: &mut [bound::Argument],
        receiver: &mut Option<Expr>,
        span: Span,
    ) -> Vec<Argument> {
        let mut inputs = Vec::new();
        for name in self.cx.handler_arguments(handler.id) {
            let position = form.params.iter().position(|param| param.name == name);
            let given = match position {
                _ if name.is_empty() => receiver.as_mut(),
                _ => passed.iter_mut().find(|it| Some(it.parameter) == position).map(|it| &mut it.value),
            };
            let value = match (given, position) {
                (Some(value), _) => alias(value),
                (None, Some(at)) if !form.positions.contains(&at) => {
                    self.omitted_argument(&form.params[at], form, &[], span)
                }
                _ => self.fail(
                    8950,
                    span,
                    format!("the argument for `{name}` must come before this string, which needs it"),
                ),
            };
            let ref_kind = position.map_or(RefKind::None, |at| form.params[at].ref_kind);
            inputs.push(Argument::passed(ref_kind, value));
        }
        inputs
    }

    fn omitted_argument(&mut self, param: &Param, form: &Applicable, texts: &[Span], span: Span) -> Expr {
        let cx = self.cx;
        let text_for = |name: Name| {
            let position = form.params.iter().position(|param| param.name == name)?;
            Some(cx.sources.text(*texts.get(form.positions.iter().position(|&it| it == position)?)?))
        };
        let from_caller = cx.caller_info(param.id).and_then(|info| match info {
            CallerInfo::LineNumber => Some(Constant::I32(cx.sources.location(span)?.line as i32)),
            CallerInfo::FilePath => Some(Constant::string(cx.sources.location(span)?.path)),
            CallerInfo::MemberName => Some(Constant::string(&self.caller_name()?)),
            CallerInfo::ArgumentExpression(name) => text_for(name).map(Constant::string),
        });
        let is_from_caller = from_caller.is_some();
        let value = match from_caller.or_else(|| cx.default_value(param.id)) {
            None if param.ty == cx.object() => return self.missing_value(span),
            None | Some(Constant::Null) => return self.default_of(param.ty, span),
            Some(value) => value,
        };
        let (own, declared) = (value.special_type(), cx.strip_nullable(param.ty));
        let is_enum = cx.is_enum(declared) && !is_from_caller;
        let ty = if is_enum { declared } else { own.map_or(TypeId::ERROR, |own| cx.special(own)) };
        let literal = Operand::from(Expr::literal(value, ty, span));
        match self.explicit_conversion(&literal, param.ty) {
            Some(kind) => self.apply_conversion(literal, kind, param.ty, span),
            None => self.default_of(param.ty, span),
        }
    }

    /// What an `[Optional] object` parameter gets.
    fn missing_value(&mut self, span: Span) -> Expr {
        let cx = self.cx;
        let missing = cx.find_library_type("System.Reflection", "Missing", 0).map(|def| cx.self_type(def));
        match missing.and_then(|ty| cx.field_named(ty, "Value")) {
            Some(field) => self.convert(Expr::field(None, field, field.owner, span).into(), cx.object()),
            None => self.fail_with(rclr_syntax::Diagnostic::unsupported(span, "`System.Reflection.Missing`")),
        }
    }

    fn caller_name(&self) -> Option<Name> {
        let (cx, member) = (self.cx, self.initialized.or(self.member)?);
        let associated = match member {
            Member::Method(method) => cx.method(method).associated.get(),
            Member::Field(field) => cx.field(field).associated.get(),
            _ => None,
        };
        let name = cx.header(associated.unwrap_or(member)).name;
        // An explicit implementation is named without its interface.
        Some(
            name.rsplit_once('.')
                .filter(|(interface, _)| !interface.is_empty())
                .map_or(name, |(_, own)| Name::new(own)),
        )
    }
}

/// Marks `value` as needed twice, and gives the second use.
fn alias(value: &mut Expr) -> Expr {
    let (ty, span) = (value.ty, value.span);
    let alias = match value.kind {
        ExprKind::Aliased { alias, .. } => alias,
        _ => {
            let alias = PlaceholderId::fresh();
            *value = Expr::new(ExprKind::Aliased { alias, value: Box::new(value.take()) }, ty, span);
            alias
        }
    };
    Expr::placeholder(alias, ty, span)
}
