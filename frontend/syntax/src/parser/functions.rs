//! What methods, local functions and lambdas have in common: parameters, type parameters, constraints and bodies.

use super::{Context, Parsed, Parser};
use crate::ast::{
    Body, Constraint, ConstraintClause, ConstraintKind, Expr, ExprKind, Ident, Lambda, LambdaForm, Method, Modifiers,
    Parameter, RefKind, RefType, Type, TypeParameter, Variance,
};
use crate::lexer::{Tok, Word};

impl Parser<'_> {
    /// A method or a local function, from just after its name.
    pub(super) fn method(
        &mut self,
        modifiers: Modifiers,
        return_type: RefType,
        explicit_interface: Option<Type>,
        name: Ident,
    ) -> Parsed<Method> {
        Ok(Method {
            return_type,
            explicit_interface,
            name,
            type_parameters: self.type_parameters()?,
            parameters: self.parameters()?,
            constraints: self.constraint_clauses()?,
            body: self.in_function(modifiers, Self::body)?,
        })
    }

    fn in_function<T>(&mut self, modifiers: Modifiers, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.within(
            Context { at_top_level: false, is_async: modifiers.contains(Modifiers::ASYNC), ..self.context },
            rule,
        )
    }

    /// A block, `=> value;`, or only `;`.
    pub(super) fn body(&mut self) -> Parsed<Option<Body>> {
        if self.at(Tok::OpenBrace) {
            let block = self.block()?;
            if self.at(Tok::Arrow) {
                return Err(self.error(8057, block.span, "a body is a block or `=> value`, not both"));
            }
            return Ok(Some(Body::Block(block)));
        }
        let value = self.after(Tok::Arrow, Self::expression)?;
        self.semicolon()?;
        Ok(value.map(Body::Expr))
    }

    pub(super) fn parameters(&mut self) -> Parsed<Vec<Parameter>> {
        self.parameters_in(Tok::OpenParen)
    }

    pub(super) fn parameters_in(&mut self, open: Tok) -> Parsed<Vec<Parameter>> {
        let close = open.closer().unwrap_or(Tok::CloseParen);
        self.list(open, |parser| {
            let at_body = |parser: &Self| matches!(parser.kind(), Tok::OpenBrace | Tok::Colon);
            if at_body(parser) {
                return Err(parser.missing_token(close));
            } else if matches!(parser.kind(), Tok::Arrow | Tok::Comma | Tok::Dot) {
                return Err(parser.missing(1001, "a parameter"));
            }
            let parameter = parser.parameter(|parser| Ok((Some(parser.ty()?), parser.identifier()?)))?;
            if at_body(parser) { Err(parser.missing_token(close)) } else { Ok(parameter) }
        })
    }

    /// Reads what surrounds a parameter's type and name, which are left to `type_and_name`.
    pub(super) fn parameter(
        &mut self,
        type_and_name: impl FnOnce(&mut Self) -> Parsed<(Option<Type>, Ident)>,
    ) -> Parsed<Parameter> {
        let start = self.span();
        let attributes = self.attributes()?;
        let (mut is_this, mut is_params, mut is_scoped, mut ref_kind) = (false, false, false, RefKind::None);
        loop {
            match self.kind() {
                Tok::This if !is_this => is_this = self.eat(Tok::This),
                Tok::Params if !is_params => is_params = self.eat(Tok::Params),
                Tok::Ref | Tok::Out | Tok::In if ref_kind == RefKind::None => ref_kind = self.ref_kind(),
                Tok::This | Tok::Params | Tok::Ref | Tok::Out | Tok::In if self.kind() == self.previous_kind() => {
                    return Err(self.unexpected(1107, "is written twice"));
                }
                Tok::This | Tok::Params | Tok::Ref | Tok::Out | Tok::In => {
                    return Err(self.unexpected(8328, "cannot go with the modifiers before it"));
                }
                Tok::Ident if !is_scoped && self.at_scoped_modifier() => is_scoped = self.eat_word(Word::Scoped),
                Tok::ArgList => return Err(self.undocumented_keyword()),
                _ => break,
            }
        }
        let (ty, name) = type_and_name(self)?;
        if self.at_rank(0) {
            return Err(self.error(1552, self.span(), "the brackets of an array go after the type, not the name"));
        }
        let default = self.after(Tok::Equals, Self::expression)?;
        Ok(Parameter {
            attributes,
            is_this,
            is_params,
            is_scoped,
            ref_kind,
            ty,
            name,
            default,
            span: self.since(start),
        })
    }

    pub(super) fn type_parameters(&mut self) -> Parsed<Vec<TypeParameter>> {
        if !self.at(Tok::Less) {
            return Ok(Vec::new());
        }
        self.bracketed(Tok::Less, |parser| parser.separated(Self::type_parameter))
    }

    fn type_parameter(&mut self) -> Parsed<TypeParameter> {
        let attributes = self.attributes()?;
        let variance = match self.kind() {
            Tok::In if self.eat(Tok::In) => Variance::In,
            Tok::Out if self.eat(Tok::Out) => Variance::Out,
            keyword if keyword.predefined_type().is_some() => {
                return Err(self.unexpected(1001, "is a type, but a type parameter is a new name such as `T`"));
            }
            _ => Variance::Invariant,
        };
        Ok(TypeParameter { attributes, variance, name: self.identifier()? })
    }

    pub(super) fn constraint_clauses(&mut self) -> Parsed<Vec<ConstraintClause>> {
        let mut clauses = Vec::new();
        while self.at_word(Word::Where) {
            let start = self.advance();
            let parameter = self.identifier()?;
            self.expect(Tok::Colon)?;
            let constraints = self.separated(Self::constraint)?;
            clauses.push(ConstraintClause { parameter, constraints, span: self.since(start) });
        }
        Ok(clauses)
    }

    fn constraint(&mut self) -> Parsed<Constraint> {
        let start = self.span();
        let kind = if self.eat(Tok::Class) {
            self.eat(Tok::Question);
            ConstraintKind::Class
        } else if self.eat(Tok::Struct) {
            ConstraintKind::Struct
        } else if self.eat(Tok::Default) {
            ConstraintKind::Default
        } else if self.eat(Tok::New) {
            self.bracketed(Tok::OpenParen, |_| Ok(ConstraintKind::New))?
        } else if self.peek(1) == Tok::Ref && self.eat_word(Word::Allows) {
            self.advance();
            self.expect(Tok::Struct)?;
            ConstraintKind::AllowsRefStruct
        } else {
            ConstraintKind::Type(self.ty()?)
        };
        Ok(Constraint { kind, span: self.since(start) })
    }

    pub(super) fn lambda_modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::empty();
        loop {
            if self.eat(Tok::Static) {
                modifiers |= Modifiers::STATIC;
            } else if self.peek(1) != Tok::Arrow && self.eat_word(Word::Async) {
                modifiers |= Modifiers::ASYNC;
            } else {
                return modifiers;
            }
        }
    }

    pub(super) fn lambda(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let attributes = self.attributes()?;
        let modifiers = self.lambda_modifiers();
        let return_type = if self.at_lambda_parameters() { None } else { Some(self.ref_type()?) };
        let parameters = match self.kind() {
            Tok::OpenParen => self.list(Tok::OpenParen, Self::lambda_parameter)?,
            _ => vec![self.lambda_parameter()?],
        };
        let arrow = self.expect(Tok::Arrow)?;
        let body = self.in_function(modifiers, |parser| match parser.kind() {
            Tok::OpenBrace => parser.block().map(Body::Block),
            _ => parser.expression().map(Body::Expr),
        })?;
        let lambda = Lambda { form: LambdaForm::Arrow, attributes, modifiers, return_type, parameters, body, arrow };
        Ok(self.expr(ExprKind::Lambda(Box::new(lambda)), start))
    }

    fn lambda_parameter(&mut self) -> Parsed<Parameter> {
        let ends_parameter = |kind| matches!(kind, Tok::Comma | Tok::CloseParen | Tok::Arrow | Tok::Equals);
        let is_scoped = self.peek(1) == Tok::Ident && ends_parameter(self.peek(2)) && self.eat_word(Word::Scoped);
        let parameter = self.parameter(|parser| {
            let ty = if parser.at(Tok::Ident) && ends_parameter(parser.peek(1)) { None } else { Some(parser.ty()?) };
            Ok((ty, parser.identifier()?))
        })?;
        Ok(Parameter { is_scoped: is_scoped || parameter.is_scoped, ..parameter })
    }

    pub(super) fn at_anonymous_method(&mut self) -> bool {
        self.probe(|parser| {
            parser.lambda_modifiers();
            parser.at(Tok::Delegate) && parser.peek(1) != Tok::Star
        })
    }

    pub(super) fn anonymous_method(&mut self) -> Parsed<ExprKind> {
        let modifiers = self.lambda_modifiers();
        let arrow = self.expect(Tok::Delegate)?;
        let (form, parameters) = match self.kind() {
            Tok::OpenParen => (LambdaForm::Delegate, self.parameters()?),
            _ => (LambdaForm::DelegateWithoutParameters, Vec::new()),
        };
        let body = Body::Block(self.in_function(modifiers, Self::block)?);
        let lambda = Lambda { form, attributes: Vec::new(), modifiers, return_type: None, parameters, body, arrow };
        Ok(ExprKind::Lambda(Box::new(lambda)))
    }
}
