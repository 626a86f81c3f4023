//! `new`, `stackalloc`, and initializers in braces.

use super::types::TypeContext;
use super::{Parsed, Parser};
use crate::ast::{
    AnonymousMember, Argument, ArrayCreation, ElementInitializer, Expr, ExprKind, Initializer, InitializerKind,
    InitializerTarget, InitializerValue, MemberInitializer, ObjectCreation, RefKind, StackAlloc, Type,
};
use crate::lexer::Tok;

impl Parser<'_> {
    pub(super) fn creation(&mut self) -> Parsed<ExprKind> {
        self.advance();
        let ty = match self.kind() {
            Tok::OpenBrace => {
                return self.open_ended_list(Tok::OpenBrace, Self::anonymous_member).map(ExprKind::NewAnonymous);
            }
            Tok::OpenBracket => None,
            Tok::OpenParen if !self.at_array_of_tuples() => None,
            _ if !self.starts_type(0) => return Err(self.missing(1526, "a type and `()`, `[]` or `{}`")),
            _ => Some(self.type_in(TypeContext::Creation)?),
        };
        let arguments = match self.kind() {
            Tok::OpenBracket => return self.array_creation(ty),
            Tok::OpenParen => self.arguments()?,
            Tok::OpenBrace => Vec::new(),
            _ => return Err(self.missing(1526, "`()`, `[]` or `{}`")),
        };
        let initializer = if self.at(Tok::OpenBrace) { Some(self.initializer()?) } else { None };
        Ok(ExprKind::New(Box::new(ObjectCreation { ty, arguments, initializer })))
    }

    /// `new (int, int)[3]`, as against `new(a, b)`.
    fn at_array_of_tuples(&mut self) -> bool {
        matches!(self.peek(self.past_brackets(0)), Tok::OpenBracket | Tok::Question)
            && self.probe(|parser| parser.type_in(TypeContext::Creation).is_ok())
    }

    fn anonymous_member(&mut self) -> Parsed<AnonymousMember> {
        Ok(AnonymousMember { name: self.name_before(Tok::Equals), value: self.expression()? })
    }

    fn array_creation(&mut self, element: Option<Type>) -> Parsed<ExprKind> {
        let start = self.span();
        let (rank, sizes) = if self.at_rank(0) {
            (self.rank()?, Vec::new())
        } else if element.is_none() {
            return Err(self.error(178, start, "`new[]` takes its size from its elements"));
        } else {
            let sizes = self.list(Tok::OpenBracket, Self::array_size)?;
            (sizes.len() as u32, sizes)
        };
        let element = element.map(|element| self.array_ranks(element)).transpose()?;
        if self.at(Tok::OpenBracket) {
            return Err(self.error(178, self.span(), "only the first brackets after `new` may hold sizes"));
        } else if sizes.is_empty() && element.is_some() && !self.at(Tok::OpenBrace) {
            return Err(self.error(1586, self.since(start), "a new array needs a size, or its elements in braces"));
        }
        let initializer =
            if sizes.is_empty() || self.at(Tok::OpenBrace) { Some(self.array_initializer()?) } else { None };
        Ok(ExprKind::NewArray(Box::new(ArrayCreation { element, rank, sizes, initializer })))
    }

    fn array_size(&mut self) -> Parsed<Expr> {
        if matches!(self.kind(), Tok::Comma | Tok::CloseBracket) {
            Err(self.missing(443, "a size"))
        } else {
            self.expression()
        }
    }

    fn array_initializer(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let elements = self.open_ended_list(Tok::OpenBrace, Self::variable_initializer)?;
        Ok(self.expr(ExprKind::ArrayInitializer(elements), start))
    }

    pub(super) fn variable_initializer(&mut self) -> Parsed<Expr> {
        if self.at(Tok::OpenBrace) { self.array_initializer() } else { self.expression() }
    }

    pub(super) fn stack_allocation(&mut self) -> Parsed<ExprKind> {
        let start = self.advance();
        let element = if self.at(Tok::OpenBracket) { None } else { Some(self.type_in(TypeContext::Creation)?) };
        let mut sizes =
            if self.at(Tok::OpenBracket) { Some(self.list(Tok::OpenBracket, Self::expression)?) } else { None };
        let Some(sizes) = sizes.as_mut().filter(|sizes| sizes.len() < 2) else {
            return Err(self.error(1575, self.since(start), "`stackalloc` needs a type and one size in brackets"));
        };
        let initializer = match self.kind() {
            Tok::OpenBrace => Some(self.open_ended_list(Tok::OpenBrace, Self::expression)?),
            _ if sizes.is_empty() => {
                return Err(self.error(1586, self.since(start), "expected a size, or elements in braces"));
            }
            _ => None,
        };
        Ok(ExprKind::StackAlloc(Box::new(StackAlloc { element, size: sizes.pop(), initializer })))
    }

    /// The braces after `new T` or `with`. Their first item tells whether they set members or add elements.
    pub(super) fn initializer(&mut self) -> Parsed<Initializer> {
        let start = self.span();
        let kind = if self.peek(1) == Tok::CloseBrace || self.at_member_initializer(1) {
            InitializerKind::Object(self.statement_like_list(Self::member_initializer)?)
        } else {
            InitializerKind::Collection(self.statement_like_list(Self::element_initializer)?)
        };
        Ok(Initializer { kind, span: self.since(start) })
    }

    fn at_member_initializer(&self, ahead: usize) -> bool {
        match self.peek(ahead) {
            Tok::Ident => matches!(self.peek(ahead + 1), Tok::Equals | Tok::Colon),
            Tok::OpenBracket => self.peek(self.past_brackets(ahead)) == Tok::Equals,
            _ => false,
        }
    }

    fn member_initializer(&mut self) -> Parsed<MemberInitializer> {
        let start = self.span();
        let target = match self.kind() {
            _ if !self.at_member_initializer(0) => {
                let element = self.element_initializer()?;
                return Err(self.error(747, element.span, "these braces set members, so each item is `Name = value`"));
            }
            Tok::Ident => InitializerTarget::Member(self.identifier()?),
            _ => InitializerTarget::Index { arguments: self.index_arguments()?, span: self.since(start) },
        };
        self.expect(Tok::Equals)?;
        let value = match self.kind() {
            Tok::OpenBrace => InitializerValue::Nested(self.initializer()?),
            _ => InitializerValue::Expr(self.expression()?),
        };
        Ok(MemberInitializer { target, value, span: self.since(start) })
    }

    /// An open-ended list in braces whose items look so much like statements that a `;` is a slip for a comma.
    pub(super) fn statement_like_list<T>(&mut self, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.bracketed(Tok::OpenBrace, |parser| {
            let items = parser.list_items(Tok::OpenBrace, true, item)?;
            if parser.at(Tok::Semicolon) { Err(parser.missing_token(Tok::Comma)) } else { Ok(items) }
        })
    }

    fn element_initializer(&mut self) -> Parsed<ElementInitializer> {
        let start = self.span();
        let values = if self.at(Tok::OpenBrace) {
            self.list(Tok::OpenBrace, Self::expression)?
        } else {
            vec![self.expression()?]
        };
        let span = self.since(start);
        match &values[..] {
            [] => return Err(self.error(1920, span, "these braces need at least one value to add")),
            [only @ Expr { kind: ExprKind::Assign { .. }, .. }] if only.span == span => {
                return Err(self.error(747, span, "these braces add elements, so they cannot also set a member"));
            }
            _ => {}
        }
        let argument = |value: Expr| Argument { name: None, ref_kind: RefKind::None, span: value.span, value };
        Ok(ElementInitializer { arguments: values.into_iter().map(argument).collect(), span })
    }
}
