//! Simple names (§12.8.4), `this`, `base`, `field` and `nameof`.

use rclr_syntax::{Diagnostic, Span, ast};
use std::cmp::Ordering;

use super::{Found, Query};
use crate::bind::calls::Receiver;
use crate::bind::scope::{Boundary, Crossing, LocalName};
use crate::bind::{Binder, Context, Meaning, MethodGroup, Operand, This};
use crate::bound::{Expr, ExprKind, LocalId, LocalKind};
use crate::{Constant, Member, MethodKind, NamespaceOrType, TypeDefId, TypeDefKind, TypeId};

/// What lookup found for a simple name, before anything is checked or built.
pub(super) enum Named {
    Local(LocalName, Crossing),
    Members(Found, Receiver),
    /// A parameter of the primary constructor of this type.
    Parameter(TypeDefId, usize),
    Global(NamespaceOrType),
    /// A type and a static member, which different usings import.
    Ambiguous,
    /// Nothing, but perhaps a near miss.
    Nothing(Found),
}

impl Binder<'_> {
    pub(in crate::bind) fn bind_simple_name(&mut self, name: &'static ast::SimpleName, is_invoked: bool) -> Meaning {
        let named = self.look_up_name(name, is_invoked);
        self.meaning_of_name(named, name)
    }

    /// Whether `name` means anything here; `_` is a discard and `nameof` an operator only if it does not.
    pub(in crate::bind) fn is_declared(&mut self, name: &ast::SimpleName) -> bool {
        !matches!(self.speculate(|binder| binder.look_up_name(name, false)).0, Named::Nothing(_))
    }

    pub(super) fn look_up_name(&mut self, syntax: &ast::SimpleName, is_invoked: bool) -> Named {
        let (cx, name, scope) = (self.cx, syntax.ident.name, self.type_scope());
        let query = Query { arity: syntax.type_args.len(), is_invoked, ..Query::new(name) };
        if let Some((local, crossing)) = self.find_local(name)
            && (query.arity == 0 || matches!(local, LocalName::Function(_)))
        {
            return Named::Local(local, crossing);
        }
        let names_it = |param| query.arity == 0 && !is_invoked && cx.type_param(param).name == name;
        let mut nothing = Found::default();
        let is_method_type_param = scope.type_params.into_iter().filter_map(|ty| cx.as_type_param(ty)).any(names_it);
        for def in scope.ty.filter(|_| !is_method_type_param).into_iter().flat_map(|ty| cx.enclosing_types(ty)) {
            if cx.type_def(def).type_params().iter().copied().any(names_it) {
                break;
            }
            match self.look_up_in_type(def, query) {
                Named::Nothing(found) => nothing.near_miss = nothing.near_miss.or(found.near_miss),
                named => return named,
            }
        }
        let global =
            |binder: &mut Self| cx.lookup_namespace_or_type(scope, syntax, &mut binder.diagnostics).map(Named::Global);
        let found = match self.look_up_static_import(query) {
            Some((_, imported)) if is_invoked => Some(imported),
            // A type in a nearer namespace wins over an imported member; one that the same usings import is its rival.
            Some((level, imported)) => match cx.level_of_type(scope, syntax).map(|other| other.cmp(&(level, true))) {
                Some(Ordering::Less) => global(self),
                Some(Ordering::Equal) if self.type_of_named(&imported).is_some() => Some(Named::Ambiguous),
                Some(Ordering::Equal) => global(self),
                _ => Some(imported),
            },
            None if is_invoked && nothing.near_miss.is_some() => None,
            None => global(self),
        };
        found.unwrap_or(Named::Nothing(nothing))
    }

    fn look_up_in_type(&self, def: TypeDefId, query: Query) -> Named {
        let cx = self.cx;
        if cx.type_def(def).kind == TypeDefKind::Extension {
            return Named::Nothing(Found::default());
        }
        let found = self.lookup(cx.self_type(def), query);
        if !found.members.is_empty() {
            let is_own = self.context.names.ty == Some(def);
            return Named::Members(found, if is_own { Receiver::Implicit } else { Receiver::Type(cx.self_type(def)) });
        }
        let params =
            cx.primary_constructor(def).map_or(&[][..], |constructor| &cx.method_signature(constructor).params);
        let position = params.iter().position(|param| param.name == query.name && query.arity == 0);
        position.map_or(Named::Nothing(found), |position| Named::Parameter(def, position))
    }

    /// The members that the nearest `using static` gives, and how many namespaces out that is.
    fn look_up_static_import(&self, query: Query) -> Option<(usize, Named)> {
        let cx = self.cx;
        cx.static_imports(self.type_scope()).into_iter().enumerate().find_map(|(level, types)| {
            let mut found = Found::default();
            types.into_iter().for_each(|ty| self.look_in(ty, query, &mut found));
            let is_extension = |member: Member| member.as_method().is_some_and(|it| cx.is_extension_method(it));
            found.members.retain(|it| {
                cx.header(it.member).is_static() && it.member.as_type().is_none() && !is_extension(it.member)
            });
            found.members.dedup();
            let owner = found.members.first()?.owner;
            Some((level, Named::Members(found, Receiver::Type(owner))))
        })
    }

    /// The type of the variable, property or constant that was found.
    pub(super) fn type_of_named(&self, named: &Named) -> Option<TypeId> {
        match named {
            Named::Local(LocalName::Variable(local), _) => Some(self.tables[*local].ty),
            Named::Local(LocalName::RangeVariable(value), _) => Some(value.ty),
            Named::Members(found, _) => found.members.first().and_then(|it| self.cx.member_type(it.member, it.owner)),
            Named::Parameter(def, at) => {
                Some(self.cx.method_signature(self.cx.primary_constructor(*def)?).params[*at].ty)
            }
            _ => None,
        }
    }

    pub(super) fn meaning_of_name(&mut self, named: Named, syntax: &'static ast::SimpleName) -> Meaning {
        let span = syntax.span;
        match named {
            Named::Local(LocalName::Variable(local), crossing) => self.read_local(local, crossing, span).into(),
            Named::Local(LocalName::RangeVariable(value), _) => Expr { span, ..*value }.into(),
            Named::Local(LocalName::Reserved, _) => self.fail_before_declaration(syntax).into(),
            Named::Local(LocalName::Function(function), _) => {
                self.bind_function_defaults(function);
                let method = self.cx.method_ref(function).with_type_args(crate::TypeList::EMPTY);
                let type_args = self.bind_type_args(syntax);
                let group = MethodGroup { type_args, ..MethodGroup::of(self.cx, Receiver::None, method, span) };
                Meaning::Value(Operand::MethodGroup(group.into()))
            }
            Named::Members(found, receiver) => self.meaning_of_members(found, receiver, syntax, span),
            Named::Parameter(def, position) => self.read_primary_parameter(def, position, span).into(),
            Named::Global(found) => Meaning::of(found, span),
            Named::Ambiguous => {
                let message =
                    format!("`{}` could mean a type, or a member that `using static` imports", syntax.ident.name);
                self.fail(229, span, message).into()
            }
            Named::Nothing(_) if syntax.ident.name.is_empty() => self.bad(span).into(),
            Named::Nothing(_)
                if self.context.in_nameof
                    && let Some(ty) = self.parameter_near_attribute(syntax.ident.name) =>
            {
                Expr::new(ExprKind::Default, ty, span).into()
            }
            Named::Nothing(_) if syntax.ident.name == "_" && !self.context.in_nameof => {
                Meaning::Value(Operand::Discard(span))
            }
            Named::Nothing(Found { near_miss: Some(miss), .. }) => self.fail_on_near_miss(miss, None, span).into(),
            Named::Nothing(_) if self.find_local(syntax.ident.name).is_some() => self
                .fail(307, span, format!("`{}` is a variable, so it takes no type arguments", syntax.ident.name))
                .into(),
            Named::Nothing(_) => self.fail_on_unknown_name(syntax).into(),
        }
    }

    fn read_local(&mut self, id: LocalId, crossing: Crossing, span: Span) -> Expr {
        let local = &self.tables[id];
        let read = Expr { constant: local.constant.clone(), ..Expr::local(id, local.ty, span) };
        if self.pending_out_variables.contains(&id) {
            return self.fail(8196, span, format!("`{}` has no type until this call has been bound", local.name));
        }
        if local.kind == LocalKind::Parameter
            && let Some(field) = self.captured_in_primary_constructor(id)
        {
            if crossing.is_captured && self.is_in_struct() {
                return self.fail(9112, span, "in a struct, a lambda cannot use a parameter that the members use too");
            }
            return Expr { span, ..field };
        }
        if crossing.is_captured && local.kind != LocalKind::Const && !self.context.in_nameof {
            self.captured.insert(id);
            self.check_capture(id, crossing, span);
        }
        read
    }

    fn check_capture(&mut self, id: LocalId, crossing: Crossing, span: Span) {
        let local = &self.tables[id];
        let (name, is_parameter) = (local.name, local.kind == LocalKind::Parameter);
        let (code, reason) = match crossing.static_function {
            Some(Boundary { is_lambda, .. }) => (if is_lambda { 8820 } else { 8421 }, "the function is `static`"),
            None if local.is_ref() => (if is_parameter { 1628 } else { 8175 }, "it is a reference to a variable"),
            None if self.cx.may_be_ref_struct(local.ty) => {
                (if is_parameter { 9108 } else { 8175 }, "it is a ref struct")
            }
            None if local.kind == LocalKind::Fixed => (1764, "it is a `fixed` pointer"),
            None => return,
        };
        self.error(code, span, format!("a lambda or local function cannot capture `{name}`: {reason}"));
    }

    fn fail_before_declaration(&mut self, syntax: &ast::SimpleName) -> Expr {
        let (name, span) = (syntax.ident.name, syntax.span);
        if self.context.in_nameof {
            return Expr::new(ExprKind::Default, self.cx.object(), span);
        }
        let members = self.context.names.ty.map(|def| self.lookup(self.cx.self_type(def), Query::new(name)).members);
        let diagnostic = match members.is_some_and(|members| members.iter().any(|it| it.member.as_field().is_some())) {
            true => {
                Diagnostic::error(844, span, format!("`{name}` is used before its declaration, which hides a field"))
                    .with_hint(format!("write `this.{name}` for the field"))
            }
            false => Diagnostic::error(841, span, format!("`{name}` is used before its declaration")),
        };
        self.fail_with(diagnostic)
    }

    /// Outside the constructor, a primary constructor's parameter lives on in a field.
    fn read_primary_parameter(&mut self, def: TypeDefId, position: usize, span: Span) -> Expr {
        let cx = self.cx;
        let Some(constructor) = cx.primary_constructor(def) else { return self.bad(span) };
        let param = &cx.method_signature(constructor).params[position];
        let in_constructor = self.member_kind() == Some(MethodKind::Constructor);
        let name = param.name;
        if self.context.in_nameof {
            Expr::new(ExprKind::Default, param.ty, span)
        } else if self.context.names.ty != Some(def) || self.context.this != This::Available || in_constructor {
            self.fail(9105, span, format!("the primary constructor's parameter `{name}` cannot be used here"))
        } else if param.ref_kind.is_by_ref() {
            self.fail(9109, span, format!("`{name}` is passed by reference, so it is gone once the constructor ends"))
        } else if cx.may_be_ref_struct(param.ty) {
            self.fail(9110, span, format!("`{name}` is a ref struct, so it is gone once the constructor ends"))
        } else {
            let field = cx.field_ref(cx.capture_parameter(def, position));
            Expr::field(
                Some(self.recoding(&[1673], 9111, span, |binder| binder.bind_this(span))),
                field,
                param.ty,
                span,
            )
        }
    }

    /// Once a primary constructor has stored a parameter in its field, its initializers use that field too.
    fn captured_in_primary_constructor(&self, local: LocalId) -> Option<Expr> {
        let (cx, def) = (self.cx, self.context.names.ty?);
        let position = local.0 as usize;
        let constructor = self
            .member?
            .as_method()
            .filter(|&method| self.context.this != This::Available && cx.primary_constructor(def) == Some(method))?;
        let param = cx.method_signature(constructor).params.get(position)?;
        let field = cx.field_ref(cx.captured_parameter(def, position)?);
        let this = Expr::new(ExprKind::This, field.owner, Span::NONE);
        Some(Expr::field(Some(this), field, param.ty, Span::NONE))
    }

    fn is_in_struct(&self) -> bool {
        self.context.names.ty.is_some_and(|def| self.cx.type_def(def).is_value_type())
    }

    pub(in crate::bind) fn member_kind(&self) -> Option<MethodKind> {
        Some(self.cx.method(self.member?.as_method()?).kind)
    }

    pub(in crate::bind) fn bind_this(&mut self, span: Span) -> Expr {
        let (cx, context) = (self.cx, self.context);
        let ty = match (context.this, context.names.ty) {
            (This::Available, Some(def)) => cx.self_type(def),
            _ if self.extension_block().is_some() => {
                return self.fail(27, span, "an extension member has no `this`; use the name of its receiver");
            }
            (This::Static, _) => return self.fail(26, span, "there is no `this` in a static member"),
            _ => return self.fail(27, span, "`this` is not available yet, while the object is being initialized"),
        };
        if self.function.kind != crate::bind::FunctionKind::Method && !context.in_nameof {
            match self.crossing_to_member() {
                Crossing { static_function: Some(Boundary { is_lambda, .. }), .. } => {
                    self.error(if is_lambda { 8821 } else { 8422 }, span, "a `static` function cannot use `this`");
                }
                Crossing { is_captured: true, .. } if cx.is_value_type(ty) => {
                    let diagnostic =
                        Diagnostic::error(1673, span, "in a struct, a lambda or local function cannot use `this`");
                    self.report(diagnostic.with_hint("copy what it needs into a local first"));
                }
                _ => {}
            }
        }
        Expr::new(ExprKind::This, ty, span)
    }

    /// `base`, as `this` with the base class for its type.
    pub(in crate::bind) fn bind_base(&mut self, span: Span) -> Expr {
        match self.context.this {
            This::Static => return self.fail(1511, span, "there is no `base` in a static member"),
            This::Available => {}
            _ => return self.fail(1512, span, "`base` is not available yet, while the object is being initialized"),
        }
        let this = self.bind_this(span);
        match self.cx.base_type(this.ty) {
            Some(ty) if self.cx.is_value_type(this.ty) => this.convert(crate::bound::Conversion::Box, ty),
            Some(ty) => Expr { ty, ..this },
            None => self.fail(174, span, "this type has no base class"),
        }
    }

    pub(in crate::bind) fn bind_backing_field(&mut self, span: Span) -> Expr {
        let cx = self.cx;
        let property = self.member.and_then(|member| cx.method(member.as_method()?).associated.get()?.as_property());
        let Some(field) = property.and_then(|property| cx.property(property).backing_field) else {
            return self.fail(103, span, "this property has no backing field");
        };
        let receiver = (!cx.header(field).is_static()).then(|| self.bind_this(span));
        Expr::field(receiver, cx.field_ref(field), cx.field_signature(field).ty, span)
    }

    pub(in crate::bind) fn bind_nameof(&mut self, operand: &'static ast::Expr, span: Span) -> Expr {
        let name = match &operand.kind {
            ast::ExprKind::Name(name) | ast::ExprKind::Member { name, .. } => name,
            ast::ExprKind::AliasQualified { .. } => {
                return self.fail(8083, operand.span, "`nameof` cannot take `alias::name`");
            }
            _ => return self.fail(8081, operand.span, "`nameof` needs a name, and this expression has none"),
        };
        let mut root = operand;
        while let ast::ExprKind::Member { target, .. } = &root.kind {
            root = target;
        }
        if root.to_type().is_none() && !matches!(root.kind, ast::ExprKind::This | ast::ExprKind::Base) {
            return self.fail(8082, root.span, "`nameof` takes only names with dots between them");
        }
        let meaning = self.with_context(Context { in_nameof: true, ..self.context }, |it| it.bind_meaning(operand));
        if matches!(meaning, Meaning::Value(Operand::MethodGroup(_))) && !name.type_args.is_empty() {
            self.error(8084, operand.span, "in `nameof`, a method takes no type arguments");
        }
        Expr::literal(Constant::string(&name.ident.name), self.cx.string(), span)
    }

    pub(super) fn bind_type_args(&mut self, name: &ast::SimpleName) -> Vec<TypeId> {
        self.cx.bind_type_args(self.type_scope(), &name.type_args, &mut self.diagnostics)
    }
}
