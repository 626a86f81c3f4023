//! Query expressions (§12.20), which are only another way to write method calls.
//!
//! ```csharp
//! from x in xs let y = F(x) where y > 0 select x + y
//! xs.Select(x => new { x, y = F(x) }).Where(t => t.y > 0).Select(t => t.x + t.y)
//! ```
//!
//! A lambda receives one value. Where several range variables are in scope they travel in anonymous objects, the
//! standard's "transparent identifiers", and each variable is a path of members from the lambda's parameter.

use std::rc::Rc;

use rclr_syntax::ast::{self, QueryClauseKind as Clause};
use rclr_syntax::{Code, Diagnostic, Name, Span};

use super::{Argument, Binder, Context, Meaning, Operand};
use crate::TypeId;
use crate::bound::*;

/// What flows from one clause to the next.
#[derive(Clone)]
struct Row {
    /// The name of the lambda parameter that holds it.
    parameter: ast::Ident,
    /// Each range variable, with the members that lead to it.
    variables: Vec<(ast::Ident, Vec<Name>)>,
}

impl Row {
    fn single(variable: ast::Ident) -> Self {
        Self { parameter: variable, variables: vec![(variable, Vec::new())] }
    }

    /// The row `new { this, added }`.
    fn extended(&self, added: ast::Ident) -> Self {
        let through_parameter =
            |(variable, path): &(ast::Ident, Vec<Name>)| (*variable, [&[self.parameter.name], &path[..]].concat());
        let variables = self.variables.iter().map(through_parameter).chain([(added, vec![added.name])]).collect();
        let name = Name::new(&format!("<>h__TransparentIdentifier{}", self.variables.len() - 1));
        Self { parameter: ast::Ident { name, span: added.span }, variables }
    }
}

/// What the next method is called on. A query may start from a type, whose static methods it then calls.
enum Source {
    Value(Expr),
    Type(TypeId),
}

/// A query, translated as far as some clause.
struct Partial {
    source: Source,
    row: Row,
    /// No method has been called yet, so even `select x` has to become a call.
    is_bare: bool,
}

impl Binder<'_> {
    pub(crate) fn bind_query(&mut self, query: &'static ast::Query, span: Span) -> Expr {
        let [ast::QueryClause { kind: Clause::From(first), span: from }, rest @ ..] = query.clauses.as_slice() else {
            return self.bad(span);
        };
        let source = match self.bind_meaning(&first.source) {
            Meaning::Type(ty, _) => Source::Type(ty),
            meaning => {
                let operand = self.value_of(meaning);
                let operand = self.readable(operand);
                Source::Value(self.natural(operand))
            }
        };
        let source = match &first.ty {
            Some(ty) => Source::Value(self.cast_source(source, ty, *from)),
            None => source,
        };
        self.check_range_variable(first.name, None);
        let mut partial = Partial { source, row: Row::single(first.name), is_bare: true };
        let mut clauses = rest.iter().peekable();
        while let Some(clause) = clauses.next() {
            // `from` and `join` do the work of a `select` that follows them directly.
            let pairs = matches!(clause.kind, Clause::From(_) | Clause::Join { .. });
            let selected = clauses.next_if(|next| pairs && matches!(next.kind, Clause::Select(_)));
            let selected =
                selected.and_then(|next| if let Clause::Select(value) = &next.kind { Some(value) } else { None });
            partial = self.translate_clause(partial, clause, selected);
        }
        match partial.source {
            Source::Value(result) => Expr { span, ..result },
            Source::Type(_) => self.bad(span),
        }
    }

    fn translate_clause(
        &mut self,
        partial: Partial,
        clause: &'static ast::QueryClause,
        selected: Option<&'static ast::Expr>,
    ) -> Partial {
        let Partial { source, mut row, is_bare } = partial;
        let span = clause.span;
        let is_identity = |value: &ast::Expr| value.as_ident().is_some_and(|name| name.name == row.parameter.name);
        let (method, arguments) = match &clause.kind {
            Clause::Into(name) => {
                self.check_range_variable(*name, None);
                return Partial { source, row: Row::single(*name), is_bare: true };
            }
            Clause::Select(value) if is_identity(value) && !is_bare => return Partial { source, row, is_bare },
            Clause::Select(value) => ("Select", vec![self.projection(&row, value)]),
            Clause::Where(condition) => ("Where", vec![self.projection(&row, condition)]),
            Clause::Group { element, key } => {
                let parts = [key].into_iter().chain((!is_identity(element)).then_some(element));
                ("GroupBy", parts.map(|part| self.projection(&row, part)).collect())
            }
            Clause::OrderBy(orderings) => {
                return Partial { source: self.translate_orderings(source, &row, orderings), row, is_bare: false };
            }
            Clause::Let { name, value } => ("Select", vec![self.let_selector(&mut row, *name, value)]),
            Clause::From(variable) => {
                let inner =
                    self.query_lambda(vec![row.clone()], variable.source.span, move |binder, _| match variable.ty {
                        Some(_) => binder.bind_range_source(variable, span).into(),
                        None => binder.bind_operand(&variable.source),
                    });
                ("SelectMany", vec![inner, self.pair_selector(&mut row, variable.name, selected)])
            }
            Clause::Join { variable, outer_key, inner_key, into } => {
                let inner = self.bind_range_source(variable, span).into();
                let joined = Row::single(variable.name);
                let keys =
                    [self.join_key(&row, outer_key, &joined, 1937), self.join_key(&joined, inner_key, &row, 1938)];
                let result = self.pair_selector(&mut row, into.unwrap_or(variable.name), selected);
                (
                    if into.is_some() { "GroupJoin" } else { "Join" },
                    [inner].into_iter().chain(keys).chain([result]).collect(),
                )
            }
        };
        Partial { source: self.call_query_method(source, method, arguments, span), row, is_bare: false }
    }

    fn translate_orderings(&mut self, source: Source, row: &Row, orderings: &'static [ast::Ordering]) -> Source {
        orderings.iter().enumerate().fold(source, |source, (index, ordering)| {
            let stem = if index == 0 { "OrderBy" } else { "ThenBy" };
            let method = format!("{stem}{}", if ordering.is_descending { "Descending" } else { "" });
            let key = self.projection(row, &ordering.key);
            self.call_query_method(source, &method, vec![key], ordering.key.span)
        })
    }

    /// The source of a `from` or a `join`; for `T x in e`, that is `e.Cast<T>()`.
    fn bind_range_source(&mut self, variable: &'static ast::RangeVariable, span: Span) -> Expr {
        let source = self.bind_value(&variable.source);
        let Some(ty) = &variable.ty else { return source };
        self.cast_source(Source::Value(source), ty, span)
    }

    fn cast_source(&mut self, source: Source, ty: &ast::Type, span: Span) -> Expr {
        let ty = self.recoding(&[825], 1949, ty.span, |binder| binder.bind_type(ty));
        self.call_on_source(source, "Cast", &[ty], Vec::new(), span)
    }

    fn call_on_source(
        &mut self,
        source: Source,
        method: &str,
        type_args: &[TypeId],
        arguments: Vec<Argument>,
        span: Span,
    ) -> Expr {
        let name = Name::new(method);
        let value = match source {
            Source::Type(ty) => return self.call_static(ty, name, type_args, arguments, span),
            Source::Value(value) => value,
        };
        let ty = value.ty;
        let call = self
            .recoding(&[1061, 1929], 1936, span, |binder| binder.call_member(value, name, type_args, arguments, span));
        if call.ty.is_error() && !ty.is_error() && self.iteration_type(ty) == Some(self.cx.object()) {
            let missing_pattern = self.diagnostics.last_mut().filter(|last| last.code == Code::Cs(1936));
            if let Some(diagnostic) = missing_pattern {
                diagnostic.code = Code::Cs(1934);
                diagnostic.hint = Some("give the range variable a type: `from T x in ...`".into());
            }
        }
        call
    }

    fn call_query_method(&mut self, source: Source, method: &str, arguments: Vec<Operand>, span: Span) -> Source {
        let arguments = arguments.into_iter().map(Argument::value).collect();
        let inference_failed = match method {
            "Join" | "GroupJoin" => 1941,
            "SelectMany" => 1943,
            _ => 1942,
        };
        Source::Value(self.recoding(&[411], inference_failed, span, |binder| {
            binder.recoding(&[121], 1940, span, |binder| binder.call_on_source(source, method, &[], arguments, span))
        }))
    }

    /// `row => value`
    fn projection(&mut self, row: &Row, value: &'static ast::Expr) -> Operand {
        self.query_lambda(vec![row.clone()], value.span, move |binder, _| binder.bind_operand(value))
    }

    /// One side of `equals`, which sees only its own variables. `code` is the error for using those of the other side.
    fn join_key(&mut self, row: &Row, key: &'static ast::Expr, other_side: &Row, code: u16) -> Operand {
        let hidden: Vec<_> = other_side.variables.iter().map(|(variable, _)| variable.name).collect();
        self.query_lambda(vec![row.clone()], key.span, move |binder, _| {
            let (key, mut diagnostics) = binder.speculate(|binder| binder.bind_operand(key));
            for unknown in diagnostics.iter_mut().filter(|it| it.code == Code::Cs(103)) {
                if let Some(name) = hidden.iter().find(|&&name| name == binder.cx.sources.text(unknown.span)) {
                    let message = format!("`{name}` belongs on the other side of `equals`");
                    *unknown = Diagnostic::error(code, unknown.span, message).with_hint("swap the two keys");
                }
            }
            binder.report_all(diagnostics);
            key
        })
    }

    /// `row => new { row, name = value }`
    fn let_selector(&mut self, row: &mut Row, name: ast::Ident, value: &'static ast::Expr) -> Operand {
        let previous = self.extend_row(row, name);
        let carried = previous.parameter.name;
        self.query_lambda(vec![previous], value.span, move |binder, parameters| {
            let operand = binder.bind_operand(value);
            let added = binder.anonymous_member_value(operand, 1932, value.span);
            binder.anonymous_object(vec![(carried, parameters[0].clone()), (name.name, added)], value.span).into()
        })
    }

    /// `(row, name) => selected`, or else `(row, name) => new { row, name }`.
    fn pair_selector(&mut self, row: &mut Row, name: ast::Ident, selected: Option<&'static ast::Expr>) -> Operand {
        let previous = self.extend_row(row, name);
        let names = [previous.parameter.name, name.name];
        self.query_lambda(
            vec![previous, Row::single(name)],
            selected.map_or(name.span, |it| it.span),
            move |binder, parameters| match selected {
                Some(value) => binder.bind_operand(value),
                None => binder
                    .anonymous_object(names.into_iter().zip(parameters.iter().cloned()).collect(), name.span)
                    .into(),
            },
        )
    }

    /// Adds a variable to `row`, and gives the row as it was.
    fn extend_row(&mut self, row: &mut Row, name: ast::Ident) -> Row {
        self.check_range_variable(name, Some(row));
        let extended = row.extended(name);
        std::mem::replace(row, extended)
    }

    fn check_range_variable(&mut self, ast::Ident { name, span }: ast::Ident, row: Option<&Row>) {
        if row.is_some_and(|row| row.variables.iter().any(|(variable, _)| variable.name == name)) {
            self.error(1930, span, format!("the query already has a variable `{name}`"));
        } else if self.context.names.type_params.iter().any(|&param| name == self.cx.display(param).as_str()) {
            self.error(1948, span, format!("`{name}` is already the name of a type parameter"));
        } else if self.find_local(name).is_some_and(|(_, crossing)| !crossing.is_captured) {
            self.error(1931, span, format!("`{name}` is already the name of a variable around this query"));
        }
    }

    /// A lambda with a parameter for each row, whose variables are in scope for `body`.
    fn query_lambda(
        &mut self,
        rows: Vec<Row>,
        span: Span,
        body: impl Fn(&mut Binder<'_>, &[Expr]) -> Operand + 'static,
    ) -> Operand {
        let parameters = rows.iter().map(|row| (row.parameter.name, row.parameter.span)).collect();
        let bind = move |binder: &mut Binder<'_>, parameters: &[Expr]| {
            for (row, parameter) in rows.iter().zip(parameters) {
                for (variable, path) in &row.variables {
                    let value = path
                        .iter()
                        .fold(parameter.clone(), |owner, &member| binder.access_member(owner, member, variable.span));
                    binder.declare_range_variable(variable.name, variable.span, value);
                }
            }
            binder.with_context(Context { in_query: true, ..binder.context }, |binder| body(binder, parameters))
        };
        self.synthetic_lambda(parameters, span, Rc::new(bind))
    }
}
