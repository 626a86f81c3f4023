//! Patterns.
//!
//! A constant pattern is an expression, and how much of one depends on the place: `case A | B:` has one constant, while
//! `x is A | B` tests for `A` alone. So each rule carries the loosest operator that a constant may use.

use super::expressions::{Infix, Precedence};
use super::types::TypeContext;
use super::{Parsed, Parser};
use crate::ast::{
    BinaryOp, Designation, Expr, Ident, Pattern, PatternKind, RecursivePattern, Subpattern, SwitchArm, Type, TypeKind,
};
use crate::lexer::{Tok, Word};

impl Parser<'_> {
    /// The pattern after `is` or `case`, where a lone `_` is an ordinary name.
    pub(super) fn whole_pattern(&mut self, loosest: Precedence) -> Parsed<Pattern> {
        let pattern = self.pattern(loosest)?;
        if !matches!(pattern.kind, PatternKind::Discard) {
            return Ok(pattern);
        }
        let name = Ident { name: "_".into(), span: pattern.span };
        Ok(Pattern { kind: PatternKind::Type(Type { kind: TypeKind::Name(name.into()), span: name.span }), ..pattern })
    }

    pub(super) fn switch_arm(&mut self) -> Parsed<SwitchArm> {
        if self.at(Tok::Case) {
            return Err(
                self.unexpected(9134, "is for a switch statement; an arm of a switch expression is `pattern => value`")
            );
        }
        let pattern = self.pattern(Precedence::Coalescing)?;
        let guard = self.guard(Precedence::Conditional)?;
        self.expect(Tok::Arrow)?;
        Ok(SwitchArm { guard, value: self.expression()?, span: self.since(pattern.span), pattern })
    }

    pub(super) fn guard(&mut self, loosest: Precedence) -> Parsed<Option<Expr>> {
        if self.eat_word(Word::When) { self.expression_at(loosest).map(Some) } else { Ok(None) }
    }

    fn pattern(&mut self, loosest: Precedence) -> Parsed<Pattern> {
        let conjunction =
            |parser: &mut Self| parser.combined(Word::And, PatternKind::And, |it| it.primary_pattern(loosest));
        self.chain(|parser| parser.combined(Word::Or, PatternKind::Or, conjunction))
    }

    fn inner_pattern(&mut self) -> Parsed<Pattern> {
        self.pattern(Precedence::Conditional)
    }

    /// One `operand`, or several with `combinator` between them.
    fn combined(
        &mut self,
        combinator: Word,
        combine: fn(Vec<Pattern>) -> PatternKind,
        operand: impl Fn(&mut Self) -> Parsed<Pattern>,
    ) -> Parsed<Pattern> {
        let first = operand(self)?;
        if !self.at_word(combinator) {
            return Ok(first);
        }
        let (start, mut operands) = (first.span, vec![first]);
        while self.eat_word(combinator) {
            self.count_link()?;
            operands.push(operand(self)?);
        }
        Ok(Pattern { kind: combine(operands), span: self.since(start) })
    }

    fn primary_pattern(&mut self, loosest: Precedence) -> Parsed<Pattern> {
        let start = self.span();
        let kind = match (self.kind(), self.word(0)) {
            (_, Some(Word::Not)) if self.starts_pattern(1) => {
                self.advance();
                PatternKind::Not(Box::new(self.nested(|parser| parser.primary_pattern(loosest))?))
            }
            (_, Some(Word::Var)) if self.peek(1) == Tok::OpenParen || self.at_designator(1) => {
                self.advance();
                PatternKind::Var(self.designation()?)
            }
            (_, Some(Word::Underscore)) if self.peek(1) != Tok::Dot => {
                self.advance();
                PatternKind::Discard
            }
            (Tok::Less | Tok::LessEquals | Tok::Greater | Tok::EqualsEquals | Tok::BangEquals, _) => {
                self.relational_pattern()?
            }
            (Tok::DotDot, _) => {
                self.advance();
                let inner = if self.starts_pattern(0) { Some(self.nested(Self::inner_pattern)?) } else { None };
                PatternKind::Slice(inner.map(Box::new))
            }
            (Tok::OpenBracket, _) => {
                let elements = self.open_ended_list(Tok::OpenBracket, Self::inner_pattern)?;
                PatternKind::List { elements, designation: self.pattern_designation()? }
            }
            (Tok::OpenBrace, _) => self.recursive_pattern(None)?,
            (Tok::OpenParen, _) if self.at_pattern_in_parentheses(loosest) => self.recursive_pattern(None)?,
            _ if !self.starts_expression(0) => return Err(self.missing(8504, "a pattern")),
            _ => self.type_or_constant_pattern(loosest)?,
        };
        Ok(Pattern { kind, span: self.since(start) })
    }

    fn relational_pattern(&mut self) -> Parsed<PatternKind> {
        use BinaryOp::{Greater, GreaterOrEqual, Less, LessOrEqual};
        let Some((Infix::Binary(op @ (Less | LessOrEqual | Greater | GreaterOrEqual)), length)) = self.infix() else {
            return Err(match self.kind() {
                Tok::EqualsEquals => self.unexpected(9344, "cannot start a pattern; write the value alone"),
                Tok::BangEquals => self.unexpected(9345, "cannot start a pattern; write `not`"),
                _ => self.unexpected(1525, "cannot start a pattern"),
            });
        };
        self.position += length;
        Ok(PatternKind::Relational { op, value: self.expression_at(Precedence::Shift)? })
    }

    /// A `(` may also start a constant, as in `(int)x` and `(1 + 2) * 3`, or a type, as in `(int, int)[]`.
    fn at_pattern_in_parentheses(&mut self, loosest: Precedence) -> bool {
        let after = self.past_brackets(0);
        let is_cast = self.at_cast() && !self.at_pattern_keyword(after);
        if is_cast && !self.probe(|parser| parser.ty().is_ok()) && self.starts_expression(after) {
            return false;
        }
        self.probe(|parser| {
            parser.position += after;
            !parser.at(Tok::OpenBracket) && !parser.continues_constant(loosest)
        })
    }

    fn continues_constant(&self, loosest: Precedence) -> bool {
        self.at(Tok::Dot) || self.infix().is_some_and(|(infix, _)| infix.precedences().0 >= loosest)
    }

    fn type_or_constant_pattern(&mut self, loosest: Precedence) -> Parsed<PatternKind> {
        let is_nameof = self.at_word(Word::Nameof) && self.peek(1) == Tok::OpenParen;
        let ty = self.attempt(|parser| {
            let ty = parser.type_in(TypeContext::Operand).ok()?;
            (!is_nameof && !parser.continues_constant(loosest)).then_some(ty)
        });
        let Some(ty) = ty else {
            let value = self.expression_at(loosest)?;
            return Ok(value.to_type().map_or_else(|| PatternKind::Constant(value), PatternKind::Type));
        };
        if matches!(self.kind(), Tok::OpenParen | Tok::OpenBrace) {
            return self.recursive_pattern(Some(ty));
        }
        Ok(match self.pattern_designation()? {
            Some(designation) => PatternKind::Declaration { ty, designation },
            None => PatternKind::Type(ty),
        })
    }

    fn recursive_pattern(&mut self, ty: Option<Type>) -> Parsed<PatternKind> {
        let mut pattern = RecursivePattern { ty, positional: None, properties: None, designation: None };
        if self.at(Tok::OpenParen) {
            pattern.positional = Some(self.list(Tok::OpenParen, Self::subpattern)?);
        }
        if self.at(Tok::OpenBrace) {
            pattern.properties = Some(self.open_ended_list(Tok::OpenBrace, Self::property_subpattern)?);
        }
        pattern.designation = self.pattern_designation()?;
        if let RecursivePattern { ty: None, positional: Some(items), properties: None, designation: None } =
            &mut pattern
            && matches!(&items[..], [only] if only.path.is_empty())
        {
            return Ok(PatternKind::Parenthesized(Box::new(items.remove(0).pattern)));
        }
        Ok(PatternKind::Recursive(Box::new(pattern)))
    }

    fn subpattern(&mut self) -> Parsed<Subpattern> {
        let path = self.attempt(|parser| parser.dotted_names().ok().filter(|_| parser.eat(Tok::Colon)));
        Ok(Subpattern { path: path.unwrap_or_default(), pattern: self.inner_pattern()? })
    }

    fn property_subpattern(&mut self) -> Parsed<Subpattern> {
        let subpattern = self.subpattern()?;
        if subpattern.path.is_empty() && matches!(self.kind(), Tok::Comma | Tok::CloseBrace) {
            self.error(8503, subpattern.pattern.span, "say which member this matches, as in `{ Name: pattern }`");
        }
        Ok(subpattern)
    }

    pub(super) fn dotted_names(&mut self) -> Parsed<Vec<Ident>> {
        let mut names = vec![self.identifier()?];
        while self.eat(Tok::Dot) {
            names.push(self.identifier()?);
        }
        Ok(names)
    }

    /// `and`, `or` and `when` are keywords if something follows for them to apply to.
    fn at_pattern_keyword(&self, ahead: usize) -> bool {
        matches!(self.word(ahead), Some(Word::And | Word::Or | Word::When)) && self.starts_pattern(ahead + 1)
    }

    fn at_designator(&self, ahead: usize) -> bool {
        self.is_identifier(ahead) && !self.at_pattern_keyword(ahead)
    }

    fn pattern_designation(&mut self) -> Parsed<Option<Designation>> {
        if self.at_designator(0) { self.designation().map(Some) } else { Ok(None) }
    }

    pub(super) fn designation(&mut self) -> Parsed<Designation> {
        let start = self.span();
        if self.at(Tok::OpenParen) {
            Ok(Designation::Tuple(self.list(Tok::OpenParen, Self::designation)?, self.since(start)))
        } else if self.eat_word(Word::Underscore) {
            Ok(Designation::Discard(start))
        } else {
            self.identifier().map(Designation::Single)
        }
    }
}
