//! Types and dotted names.

use super::{Parsed, Parser};
use crate::Span;
use crate::ast::{FunctionPointerType, Ident, RefKind, RefType, SimpleName, TupleTypeElement, Type, TypeKind};
use crate::lexer::{Tok, Word};

/// Where a type stands, which decides whether a `?`, `*` or `[` after it is part of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TypeContext {
    Declaration,
    /// After `is` or `as`, or in a pattern: an expression goes on after the type.
    Operand,
    /// After `new` or `stackalloc`, which read the brackets themselves.
    Creation,
}

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        self.type_in(TypeContext::Declaration)
    }

    pub(super) fn ref_type(&mut self) -> Parsed<RefType> {
        let ref_kind = if self.at(Tok::Ref) { self.ref_kind() } else { RefKind::None };
        Ok(RefType { ref_kind, ty: self.ty()? })
    }

    pub(super) fn ref_kind(&mut self) -> RefKind {
        let (kind, length) = match self.kind() {
            Tok::Ref if self.peek(1) == Tok::Readonly => (RefKind::RefReadonly, 2),
            Tok::Ref => (RefKind::Ref, 1),
            Tok::Out => (RefKind::Out, 1),
            Tok::In => (RefKind::In, 1),
            _ => (RefKind::None, 0),
        };
        self.position += length;
        kind
    }

    pub(super) fn type_in(&mut self, context: TypeContext) -> Parsed<Type> {
        let mut ty = self.type_without_suffixes()?;
        for suffixes in 1.. {
            let start = ty.span;
            let kind = match self.kind() {
                Tok::Question if !matches!(ty.kind, TypeKind::Nullable(_)) && self.at_nullable_suffix(context) => {
                    self.advance();
                    TypeKind::Nullable(Box::new(ty))
                }
                Tok::Star if context != TypeContext::Operand || self.at_pointer_array() => {
                    self.advance();
                    TypeKind::Pointer(Box::new(ty))
                }
                Tok::OpenBracket if self.at_array_suffix(context) => self.array_ranks(ty)?.kind,
                _ => break,
            };
            ty = Type { kind, span: self.since(start) };
            self.check_depth(suffixes)?;
        }
        Ok(ty)
    }

    fn at_nullable_suffix(&self, context: TypeContext) -> bool {
        match context {
            TypeContext::Declaration => true,
            TypeContext::Creation => matches!(self.peek(1), Tok::OpenParen | Tok::OpenBracket | Tok::OpenBrace),
            TypeContext::Operand if self.at_rank(1) => self.peek(self.past_brackets(1)) != Tok::Colon,
            TypeContext::Operand if self.peek(1) == Tok::Ident && self.peek(2) == Tok::CloseParen => true,
            TypeContext::Operand => !self.starts_expression(1),
        }
    }

    fn at_pointer_array(&self) -> bool {
        (1..).find(|&ahead| self.peek(ahead) != Tok::Star).is_some_and(|ahead| self.at_rank(ahead))
    }

    fn at_array_suffix(&self, context: TypeContext) -> bool {
        if context != TypeContext::Creation {
            return self.at_rank(0);
        }
        // In `new int[]?[3]`, the first brackets belong to the element.
        let mut ahead = 0;
        while self.at_rank(ahead) {
            ahead = self.past_brackets(ahead);
        }
        ahead > 0 && self.peek(ahead) == Tok::Question && self.peek(ahead + 1) == Tok::OpenBracket
    }

    /// Whether `[]` or `[,]`, with no sizes, is `ahead`.
    pub(super) fn at_rank(&self, ahead: usize) -> bool {
        self.peek(ahead) == Tok::OpenBracket && matches!(self.peek(ahead + 1), Tok::Comma | Tok::CloseBracket)
    }

    /// Refuses the `[3]` of `int[3] a`.
    pub(super) fn refuse_array_size(&mut self) -> Parsed<()> {
        if !self.at(Tok::OpenBracket) {
            return Ok(());
        }
        let start = self.span();
        self.index_arguments()?;
        Err(self.error(270, self.since(start), "an array's size goes after `new`, not in its type"))
    }

    pub(super) fn rank(&mut self) -> Parsed<u32> {
        self.bracketed(Tok::OpenBracket, |parser| {
            let mut rank = 1;
            while parser.eat(Tok::Comma) {
                rank += 1;
            }
            Ok(rank)
        })
    }

    /// Wraps `element` in any `[]` that follow. The first written is the outermost array.
    pub(super) fn array_ranks(&mut self, element: Type) -> Parsed<Type> {
        let mut ranks = Vec::new();
        while self.at_rank(0) {
            ranks.push(self.rank()?);
            self.check_depth(ranks.len() as u32)?;
        }
        let span = self.since(element.span);
        let wrap = |element, &rank| Type { kind: TypeKind::Array { element: Box::new(element), rank }, span };
        Ok(ranks.iter().rev().fold(element, wrap))
    }

    fn type_without_suffixes(&mut self) -> Parsed<Type> {
        let start = self.span();
        let kind = match self.kind() {
            Tok::Ident => return self.qualified_name(),
            Tok::OpenParen => self.tuple_type()?,
            Tok::Delegate if self.peek(1) == Tok::Star => self.function_pointer_type()?,
            keyword if let Some(predefined) = keyword.predefined_type() => {
                self.advance();
                TypeKind::Predefined(predefined)
            }
            _ => return Err(self.missing(1031, "a type")),
        };
        Ok(Type { kind, span: self.since(start) })
    }

    /// `alias::A<T>.B`
    pub(super) fn qualified_name(&mut self) -> Parsed<Type> {
        self.qualified_name_before(usize::MAX)
    }

    /// A dotted name that ends, at the latest, before the token at `end`.
    pub(super) fn qualified_name_before(&mut self, end: usize) -> Parsed<Type> {
        let start = self.span();
        let kind = if self.peek(1) == Tok::ColonColon {
            let alias = self.identifier()?;
            self.advance();
            TypeKind::AliasQualified { alias, name: self.simple_name()? }
        } else {
            TypeKind::Name(self.simple_name()?)
        };
        let mut name = Type { kind, span: self.since(start) };
        let mut parts = 1;
        while self.position < end && self.eat(Tok::Dot) {
            let kind = TypeKind::Qualified { left: Box::new(name), right: self.simple_name()? };
            name = Type { kind, span: self.since(start) };
            parts += 1;
            self.check_depth(parts)?;
        }
        if self.at(Tok::ColonColon) {
            return Err(self.unexpected(7000, "may only follow an alias, at the start of a name"));
        }
        Ok(name)
    }

    fn simple_name(&mut self) -> Parsed<SimpleName> {
        let ident = self.identifier()?;
        let type_args = if self.at(Tok::Less) { self.type_arguments()? } else { Vec::new() };
        Ok(SimpleName { ident, type_args, span: self.since(ident.span) })
    }

    /// A name in an expression, where a `<` may be a comparison instead.
    pub(super) fn simple_name_in_expression(&mut self) -> Parsed<SimpleName> {
        let ident = self.identifier()?;
        if !self.at(Tok::Less) {
            return Ok(ident.into());
        }
        let type_args = self.attempt(|parser| {
            let arguments = parser.type_arguments().ok()?;
            let has_keyword = arguments.iter().any(|each| matches!(each.kind, TypeKind::Predefined(_)));
            // A comparison's operand cannot end in `?`, so `F<T?>` is no pair of comparisons, whatever follows.
            let ends_in_question = arguments.last().is_some_and(|last| matches!(last.kind, TypeKind::Nullable(_)));
            (has_keyword || ends_in_question || parser.follows_type_arguments()).then_some(arguments)
        });
        Ok(SimpleName { ident, type_args: type_args.unwrap_or_default(), span: self.since(ident.span) })
    }

    fn type_arguments(&mut self) -> Parsed<Vec<Type>> {
        let is_unbound = matches!(self.peek(1), Tok::Comma | Tok::Greater);
        let omitted = |at: Span| Type { kind: TypeKind::Omitted, span: Span::new(at.start, at.start) };
        self.bracketed(Tok::Less, |parser| {
            parser.separated(|parser| if is_unbound { Ok(omitted(parser.span())) } else { parser.ty() })
        })
    }

    fn tuple_type(&mut self) -> Parsed<TypeKind> {
        let element = |parser: &mut Self| Ok(TupleTypeElement { ty: parser.ty()?, name: parser.optional_identifier() });
        let elements = self.bracketed(Tok::OpenParen, |parser| parser.separated(element))?;
        if elements.len() < 2 {
            return Err(self.error(8124, self.previous_span(), "a tuple needs at least two elements"));
        }
        Ok(TypeKind::Tuple(elements))
    }

    fn function_pointer_type(&mut self) -> Parsed<TypeKind> {
        self.position += 2;
        let is_unmanaged = !self.eat_word(Word::Managed) && self.eat_word(Word::Unmanaged);
        let mut conventions: Vec<Ident> = Vec::new();
        if is_unmanaged && self.at(Tok::OpenBracket) {
            conventions = self.list(Tok::OpenBracket, Self::identifier)?;
        }
        let item = |parser: &mut Self| Ok(RefType { ref_kind: parser.ref_kind(), ty: parser.ty()? });
        let mut parameters = self.bracketed(Tok::Less, |parser| parser.separated(item))?;
        let returns = parameters.remove(parameters.len() - 1);
        Ok(TypeKind::FunctionPointer(Box::new(FunctionPointerType { is_unmanaged, conventions, parameters, returns })))
    }
}
