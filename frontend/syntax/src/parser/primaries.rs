//! Primary expressions: the operands, and the `.`, `(` and `[` that follow them.

use super::{Context, Failed, Parsed, Parser};
use crate::Diagnostic;
use crate::ast::{
    Argument, CollectionElement, Expr, ExprKind, Ident, IncrementOp, Interpolation, InterpolationPart, Literal,
    RefKind, Type,
};
use crate::lexer::{Tok, Word};

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let kind = match self.kind() {
            Tok::Ident => self.name()?,
            Tok::Literal => self.single(ExprKind::Literal(self.literal().clone())),
            Tok::True | Tok::False => self.single(ExprKind::Literal(Literal::Bool(self.at(Tok::True)))),
            Tok::Null => self.single(ExprKind::Literal(Literal::Null)),
            Tok::This => self.single(ExprKind::This),
            Tok::Base => self.single(ExprKind::Base),
            Tok::StringStart => self.interpolated_string()?,
            Tok::OpenParen => self.parenthesized_or_tuple()?,
            Tok::OpenBracket => ExprKind::Collection(self.open_ended_list(Tok::OpenBracket, Self::collection_element)?),
            Tok::New => self.creation()?,
            Tok::Stackalloc => self.stack_allocation()?,
            Tok::Typeof => ExprKind::TypeOf(self.type_operand()?),
            Tok::Sizeof => ExprKind::SizeOf(self.type_operand()?),
            Tok::Default if self.peek(1) == Tok::OpenParen => ExprKind::Default(Some(self.type_operand()?)),
            Tok::Default => self.single(ExprKind::Default(None)),
            Tok::Checked | Tok::Unchecked => {
                let is_checked = self.at(Tok::Checked);
                self.advance();
                ExprKind::Checked { is_checked, operand: Box::new(self.parenthesized()?) }
            }
            Tok::Delegate | Tok::Static if self.at_anonymous_method() => self.anonymous_method()?,
            Tok::MakeRef | Tok::RefType | Tok::RefValue => self.typed_reference()?,
            Tok::ArgList => return Err(self.undocumented_keyword()),
            keyword
                if let Some(ty) =
                    keyword.predefined_type().filter(|_| keyword != Tok::Void && self.peek(1) == Tok::Dot) =>
            {
                self.single(ExprKind::PredefinedType(ty))
            }
            keyword if keyword.predefined_type().is_some() => {
                return Err(self.unexpected(1525, "is a type, not a value"));
            }
            Tok::EndOfFile | Tok::HoleEnd | Tok::HoleFormat => return Err(self.missing(1733, "an expression")),
            _ => return Err(self.missing(1525, "an expression")),
        };
        Ok(self.expr(kind, start))
    }

    pub(super) fn undocumented_keyword(&mut self) -> Failed {
        self.report(|parser| Diagnostic::unsupported(parser.span(), format!("`{}`", parser.kind().spelling())))
    }

    fn typed_reference(&mut self) -> Parsed<ExprKind> {
        let keyword = self.kind();
        self.advance();
        self.bracketed(Tok::OpenParen, |parser| {
            let operand = Box::new(parser.expression()?);
            Ok(match keyword {
                Tok::MakeRef => ExprKind::MakeReference(operand),
                Tok::RefType => ExprKind::ReferencedType(operand),
                _ => {
                    parser.expect(Tok::Comma)?;
                    ExprKind::Referenced(operand, Box::new(parser.ty()?))
                }
            })
        })
    }

    /// Takes the one token that spells `kind`.
    fn single(&mut self, kind: ExprKind) -> ExprKind {
        self.advance();
        kind
    }

    fn literal(&self) -> &Literal {
        &self.lexed.literals[self.token().index as usize]
    }

    fn name(&mut self) -> Parsed<ExprKind> {
        if self.peek(1) == Tok::ColonColon {
            let alias = self.identifier()?;
            self.advance();
            return Ok(ExprKind::AliasQualified { alias, name: self.simple_name_in_expression()? });
        }
        match self.word(0) {
            Some(Word::Field) if self.context.in_property => {
                self.saw_backing_field = true;
                Ok(self.single(ExprKind::BackingField))
            }
            Some(Word::From) if self.at_query() => self.nested(Self::query),
            Some(Word::Async) if self.at_anonymous_method() => self.anonymous_method(),
            Some(Word::Var) if self.at_var_deconstruction(|next| matches!(next, Tok::Equals | Tok::In)) => {
                Ok(self.declaration_expression()?.into_kind())
            }
            _ if self.is_identifier(0) => self.simple_name_in_expression().map(ExprKind::Name),
            _ => Err(self.missing(1525, "an expression")),
        }
    }

    fn type_operand(&mut self) -> Parsed<Box<Type>> {
        self.advance();
        self.bracketed(Tok::OpenParen, Self::ty).map(Box::new)
    }

    pub(super) fn parenthesized(&mut self) -> Parsed<Expr> {
        self.bracketed(Tok::OpenParen, Self::expression)
    }

    fn parenthesized_or_tuple(&mut self) -> Parsed<ExprKind> {
        let mut is_first = true;
        let mut element = |parser: &mut Self| {
            let (start, name) = (parser.span(), parser.argument_name());
            let declares = parser.at_tuple_declaration(std::mem::take(&mut is_first));
            let value = if declares { parser.declaration_expression()? } else { parser.expression()? };
            Ok(Argument { name, ref_kind: RefKind::None, value, span: parser.since(start) })
        };
        let mut elements = self.bracketed(Tok::OpenParen, |parser| parser.separated(&mut element))?;
        match &elements[..] {
            [Argument { name: None, .. }] => Ok(ExprKind::Parenthesized(Box::new(elements.remove(0).value))),
            [_] => Err(self.error(8124, self.previous_span(), "a tuple needs at least two elements")),
            _ => Ok(ExprKind::Tuple(elements)),
        }
    }

    fn declaration_expression(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let is_scoped = self.at_scoped_modifier() && self.eat_word(Word::Scoped);
        let kind = ExprKind::Declaration { is_scoped, ty: Box::new(self.ty()?), designation: self.designation()? };
        Ok(self.expr(kind, start))
    }

    fn collection_element(&mut self) -> Parsed<CollectionElement> {
        let start = self.span();
        Ok(CollectionElement { is_spread: self.eat(Tok::DotDot), value: self.expression()?, span: self.since(start) })
    }

    fn interpolated_string(&mut self) -> Parsed<ExprKind> {
        self.advance();
        let mut parts = Vec::new();
        while !self.eat(Tok::StringEnd) {
            let span = self.span();
            match self.string_piece(Tok::StringText) {
                Some(text) if text.is_empty() => {}
                Some(text) => parts.push(InterpolationPart::Text { text, span }),
                None => {
                    let context = Context { awaits_colon: false, ..self.context };
                    let hole = self.within(context, |parser| parser.nested(Self::interpolation))?;
                    parts.push(InterpolationPart::Hole(Box::new(hole)));
                }
            }
        }
        Ok(ExprKind::Interpolated(parts))
    }

    fn string_piece(&mut self, kind: Tok) -> Option<Vec<u16>> {
        let Literal::String(text) = self.at(kind).then(|| self.literal().clone())? else { return None };
        self.advance();
        Some(text)
    }

    fn interpolation(&mut self) -> Parsed<Interpolation> {
        let start = self.advance();
        if let Some(question) = self.conditional_cut_by_format() {
            let message = "in an interpolation, a `:` starts the format, so this `?:` is cut short";
            return Err(self.report(|_| Diagnostic::error(8361, question, message).with_hint("put it in parentheses")));
        }
        let value = self.expression()?;
        let alignment = self.after(Tok::Comma, Self::expression)?;
        let format = self.string_piece(Tok::HoleFormat);
        if !self.eat(Tok::HoleEnd) {
            return Err(self.unexpected(1073, "was not expected in this interpolation"));
        }
        Ok(Interpolation { value, alignment, format, span: self.since(start) })
    }

    /// The `?` of `{a ? b : c}`, whose `:` the lexer has taken for the start of a format.
    fn conditional_cut_by_format(&self) -> Option<crate::Span> {
        let (mut ahead, mut question) = (0, None);
        loop {
            match self.peek(ahead) {
                Tok::HoleFormat => return question,
                Tok::HoleEnd | Tok::EndOfFile => return None,
                Tok::Question if self.peek(ahead + 1) != Tok::OpenBracket && self.starts_expression(ahead + 1) => {
                    question = Some(self.token_at(self.position + ahead).span);
                }
                open if open.closer().is_some() => ahead = self.past_brackets(ahead) - 1,
                _ => {}
            }
            ahead += 1;
        }
    }

    pub(super) fn postfix(&mut self, mut expr: Expr) -> Parsed<Expr> {
        loop {
            let start = expr.span;
            let kind = match self.kind() {
                Tok::Dot | Tok::ThinArrow => {
                    let is_pointer = self.at(Tok::ThinArrow);
                    self.advance();
                    let (target, name) = (Box::new(expr), self.simple_name_in_expression()?);
                    if is_pointer {
                        ExprKind::PointerMember { target, name }
                    } else {
                        ExprKind::Member { target, name }
                    }
                }
                Tok::OpenParen => {
                    ExprKind::Call { target: Box::new(expr), parenthesis: self.span(), arguments: self.arguments()? }
                }
                Tok::OpenBracket => ExprKind::Index { target: Box::new(expr), arguments: self.index_arguments()? },
                Tok::Bang => self.single(ExprKind::NullForgiving(Box::new(expr))),
                Tok::PlusPlus | Tok::MinusMinus => {
                    let op = if self.at(Tok::PlusPlus) { IncrementOp::Increment } else { IncrementOp::Decrement };
                    self.single(ExprKind::Increment { op, is_postfix: true, operand: Box::new(expr) })
                }
                Tok::Question if self.at_conditional_access() => {
                    let receiver = Expr { kind: ExprKind::ConditionalReceiver, span: self.advance() };
                    self.count_link()?;
                    let access = Box::new(crate::with_stack(|| self.postfix(receiver))?);
                    ExprKind::ConditionalAccess { receiver: Box::new(expr), access }
                }
                _ => return Ok(expr),
            };
            expr = self.expr(kind, start);
            self.count_link()?;
        }
    }

    fn at_conditional_access(&mut self) -> bool {
        self.peek(1) == Tok::Dot || self.peek(1) == Tok::OpenBracket && !self.at_conditional_operator()
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Argument>> {
        self.list(Tok::OpenParen, Self::argument)
    }

    pub(super) fn index_arguments(&mut self) -> Parsed<Vec<Argument>> {
        if self.at_rank(0) {
            self.advance();
            return Err(self.missing(443, "an index"));
        }
        self.list(Tok::OpenBracket, Self::argument)
    }

    pub(super) fn argument(&mut self) -> Parsed<Argument> {
        let (start, name) = (self.span(), self.argument_name());
        if self.at(Tok::Comma) {
            return Err(self.missing(839, "an argument"));
        } else if self.at(Tok::Dot) {
            return Err(self.missing_identifier());
        }
        let ref_kind = if self.at(Tok::Ref) && self.at_lambda() { RefKind::None } else { self.ref_kind() };
        let declares = ref_kind == RefKind::Out && self.probe(|parser| parser.ty().is_ok() && parser.is_identifier(0));
        let value = if declares { self.declaration_expression()? } else { self.expression()? };
        Ok(Argument { name, ref_kind, value, span: self.since(start) })
    }

    fn argument_name(&mut self) -> Option<Ident> {
        self.name_before(Tok::Colon)
    }

    /// Reads a name and `separator`, if both are here.
    pub(super) fn name_before(&mut self, separator: Tok) -> Option<Ident> {
        if !self.at(Tok::Ident) || self.peek(1) != separator {
            return None;
        }
        let name = self.identifier().ok();
        self.advance();
        name
    }
}
