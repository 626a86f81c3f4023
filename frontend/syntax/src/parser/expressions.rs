//! Operators, by precedence climbing: read an operand, then every operator that binds at least as tightly as asked.

use super::types::TypeContext;
use super::{Context, Parsed, Parser};
use crate::Span;
use crate::ast::{BinaryOp, Expr, ExprKind, IncrementOp, Literal, UnaryOp};
use crate::lexer::{Tok, Word};

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Precedence {
    Assignment,
    Conditional,
    Coalescing,
    LogicalOr,
    LogicalAnd,
    Or,
    Xor,
    And,
    Equality,
    Relational,
    Shift,
    Additive,
    Multiplicative,
    Switch,
    Range,
    Unary,
}

/// What may stand between two operands.
#[derive(Clone, Copy)]
pub(super) enum Infix {
    Binary(BinaryOp),
    Assign(Option<BinaryOp>),
    Conditional,
    Is,
    As,
    Switch,
    With,
    Range,
}

impl Infix {
    /// How tightly it binds, and how tightly its right operand must. They are equal where it groups to the right.
    pub(super) fn precedences(self) -> (Precedence, Precedence) {
        use BinaryOp::*;
        use Precedence as P;
        match self {
            Infix::Assign(_) => (P::Assignment, P::Assignment),
            Infix::Conditional => (P::Conditional, P::Assignment),
            Infix::Binary(Coalesce) => (P::Coalescing, P::Coalescing),
            Infix::Binary(LogicalOr) => (P::LogicalOr, P::LogicalAnd),
            Infix::Binary(LogicalAnd) => (P::LogicalAnd, P::Or),
            Infix::Binary(Or) => (P::Or, P::Xor),
            Infix::Binary(Xor) => (P::Xor, P::And),
            Infix::Binary(And) => (P::And, P::Equality),
            Infix::Binary(Equal | NotEqual) => (P::Equality, P::Relational),
            Infix::Binary(Less | LessOrEqual | Greater | GreaterOrEqual) | Infix::Is | Infix::As => {
                (P::Relational, P::Shift)
            }
            Infix::Binary(ShiftLeft | ShiftRight | UnsignedShiftRight) => (P::Shift, P::Additive),
            Infix::Binary(Add | Subtract) => (P::Additive, P::Multiplicative),
            Infix::Binary(Multiply | Divide | Remainder) => (P::Multiplicative, P::Switch),
            Infix::Switch | Infix::With => (P::Switch, P::Range),
            Infix::Range => (P::Range, P::Unary),
        }
    }
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.expression_at(Precedence::Assignment)
    }

    /// An expression with no operator looser than `loosest`, outside brackets.
    pub(super) fn expression_at(&mut self, loosest: Precedence) -> Parsed<Expr> {
        if loosest == Precedence::Assignment && self.at_lambda() {
            return self.nested(Self::lambda);
        }
        self.chain(|parser| parser.operands_and_operators(loosest))
    }

    fn operands_and_operators(&mut self, loosest: Precedence) -> Parsed<Expr> {
        let mut left = self.unary()?;
        while let Some((infix, length)) = self.infix().filter(|(infix, _)| infix.precedences().0 >= loosest) {
            self.count_link()?;
            self.position += length;
            let start = left.span;
            let kind = crate::with_stack(|| self.finish_infix(Box::new(left), infix, loosest))?;
            left = self.expr(kind, start);
        }
        Ok(left)
    }

    pub(super) fn expr(&self, kind: ExprKind, start: Span) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    /// The operator at the position, and how many tokens spell it.
    pub(super) fn infix(&self) -> Option<(Infix, usize)> {
        use BinaryOp::*;
        let infix = match self.kind() {
            Tok::Plus => Infix::Binary(Add),
            Tok::Minus => Infix::Binary(Subtract),
            Tok::Star => Infix::Binary(Multiply),
            Tok::Slash => Infix::Binary(Divide),
            Tok::Percent => Infix::Binary(Remainder),
            Tok::LessLess => Infix::Binary(ShiftLeft),
            Tok::Amp => Infix::Binary(And),
            Tok::Bar => Infix::Binary(Or),
            Tok::Caret => Infix::Binary(Xor),
            Tok::EqualsEquals => Infix::Binary(Equal),
            Tok::BangEquals => Infix::Binary(NotEqual),
            Tok::Less => Infix::Binary(Less),
            Tok::LessEquals => Infix::Binary(LessOrEqual),
            Tok::AmpAmp => Infix::Binary(LogicalAnd),
            Tok::BarBar => Infix::Binary(LogicalOr),
            Tok::QuestionQuestion => Infix::Binary(Coalesce),
            Tok::Greater => return Some(self.greater_than_operator()),
            Tok::Equals => Infix::Assign(None),
            Tok::PlusEquals => Infix::Assign(Some(Add)),
            Tok::MinusEquals => Infix::Assign(Some(Subtract)),
            Tok::StarEquals => Infix::Assign(Some(Multiply)),
            Tok::SlashEquals => Infix::Assign(Some(Divide)),
            Tok::PercentEquals => Infix::Assign(Some(Remainder)),
            Tok::LessLessEquals => Infix::Assign(Some(ShiftLeft)),
            Tok::AmpEquals => Infix::Assign(Some(And)),
            Tok::BarEquals => Infix::Assign(Some(Or)),
            Tok::CaretEquals => Infix::Assign(Some(Xor)),
            Tok::QuestionQuestionEquals => Infix::Assign(Some(Coalesce)),
            Tok::Question => Infix::Conditional,
            Tok::Is => Infix::Is,
            Tok::As => Infix::As,
            Tok::DotDot => Infix::Range,
            Tok::Switch if self.peek(1) == Tok::OpenBrace => Infix::Switch,
            Tok::Ident if self.at_word(Word::With) && self.peek(1) == Tok::OpenBrace => Infix::With,
            _ => return None,
        };
        Some((infix, 1))
    }

    /// Joins a `>` with the `>` and `=` that touch it.
    fn greater_than_operator(&self) -> (Infix, usize) {
        let touches = |ahead: usize, kind| {
            let (before, token) = (self.token_at(self.position + ahead - 1), self.token_at(self.position + ahead));
            token.kind == kind && before.span.end == token.span.start
        };
        let angles = 1 + (1..3).take_while(|&ahead| touches(ahead, Tok::Greater)).count();
        let has_equals = touches(angles, Tok::Equals);
        let shift = if angles == 2 { BinaryOp::ShiftRight } else { BinaryOp::UnsignedShiftRight };
        let infix = match (angles, has_equals) {
            (1, false) => Infix::Binary(BinaryOp::Greater),
            (1, true) => Infix::Binary(BinaryOp::GreaterOrEqual),
            (_, false) => Infix::Binary(shift),
            (_, true) => Infix::Assign(Some(shift)),
        };
        (infix, angles + usize::from(has_equals))
    }

    fn finish_infix(&mut self, left: Box<Expr>, infix: Infix, loosest: Precedence) -> Parsed<ExprKind> {
        let (_, right) = infix.precedences();
        Ok(match infix {
            Infix::Binary(op) => ExprKind::Binary { op, left, right: Box::new(self.expression_at(right)?) },
            Infix::Assign(op) => assignment(*left, op, self.expression()?),
            Infix::Conditional => {
                let context = Context { awaits_colon: true, ..self.context };
                let when_true = Box::new(self.within(context, |parser| parser.nested(Self::expression))?);
                self.expect(Tok::Colon)?;
                ExprKind::Conditional { condition: left, when_true, when_false: Box::new(self.expression_at(loosest)?) }
            }
            Infix::Is => ExprKind::Is { operand: left, pattern: Box::new(self.whole_pattern(right)?) },
            Infix::As => ExprKind::As { operand: left, ty: Box::new(self.type_in(TypeContext::Operand)?) },
            Infix::Switch => {
                let keyword = self.previous_span();
                ExprKind::Switch { operand: left, keyword, arms: self.statement_like_list(Self::switch_arm)? }
            }
            Infix::With => ExprKind::With { operand: left, initializer: Box::new(self.initializer()?) },
            Infix::Range => self.range(Some(left))?,
        })
    }

    fn range(&mut self, start: Option<Box<Expr>>) -> Parsed<ExprKind> {
        let end = if self.starts_expression(0) { Some(self.operand()?) } else { None };
        Ok(ExprKind::Range { start, end })
    }

    fn operand(&mut self) -> Parsed<Box<Expr>> {
        self.nested(Self::unary).map(Box::new)
    }

    /// Skips a prefix operator, and reads what it applies to.
    fn prefixed(&mut self, loosest: Precedence) -> Parsed<Box<Expr>> {
        self.advance();
        self.nested(|parser| parser.expression_at(loosest)).map(Box::new)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let operand = |parser: &mut Self| parser.prefixed(Precedence::Unary);
        let increment = |op, operand| ExprKind::Increment { op, is_postfix: false, operand };
        let kind = match self.kind() {
            Tok::Plus => ExprKind::Unary { op: UnaryOp::Plus, operand: operand(self)? },
            Tok::Minus => self.negation()?,
            Tok::Bang => ExprKind::Unary { op: UnaryOp::Not, operand: operand(self)? },
            Tok::Tilde => ExprKind::Unary { op: UnaryOp::Complement, operand: operand(self)? },
            Tok::PlusPlus => increment(IncrementOp::Increment, operand(self)?),
            Tok::MinusMinus => increment(IncrementOp::Decrement, operand(self)?),
            Tok::Amp => ExprKind::AddressOf(operand(self)?),
            Tok::Star => ExprKind::Dereference(operand(self)?),
            Tok::Caret => ExprKind::FromEnd(operand(self)?),
            Tok::Throw => ExprKind::Throw(self.prefixed(Precedence::Coalescing)?),
            Tok::Ref => ExprKind::Ref(self.prefixed(Precedence::Assignment)?),
            Tok::Ident if self.at_await_operator() && self.eat_await() => ExprKind::Await(self.operand()?),
            Tok::DotDot => {
                self.advance();
                self.range(None)?
            }
            Tok::OpenParen if self.at_cast() => {
                let ty = Box::new(self.bracketed(Tok::OpenParen, Self::ty)?);
                ExprKind::Cast { ty, operand: self.operand()? }
            }
            _ => {
                let primary = self.primary()?;
                return self.postfix(primary);
            }
        };
        Ok(self.expr(kind, start))
    }

    /// The least `int` and `long` have no positive twin, so each is read together with its sign (§6.4.5.3).
    fn negation(&mut self) -> Parsed<ExprKind> {
        let operand = self.prefixed(Precedence::Unary)?;
        let has_suffix = |letters: &[char]| self.text(operand.span).contains(letters);
        Ok(match operand.kind {
            ExprKind::Literal(Literal::UInt(0x8000_0000)) if !has_suffix(&['u', 'U']) => {
                ExprKind::Literal(Literal::Int(i32::MIN))
            }
            ExprKind::Literal(Literal::ULong(0x8000_0000_0000_0000)) if !has_suffix(&['u', 'U']) => {
                ExprKind::Literal(Literal::Long(i64::MIN))
            }
            _ => ExprKind::Unary { op: UnaryOp::Minus, operand },
        })
    }
}

/// In `a?.b = c` the assignment is made only if `a` is not null, so it moves inside the conditional access.
fn assignment(mut target: Expr, op: Option<BinaryOp>, value: Expr) -> ExprKind {
    let ExprKind::ConditionalAccess { access, .. } = &mut target.kind else {
        return ExprKind::Assign { op, target: Box::new(target), value: Box::new(value) };
    };
    let span = access.span.to(value.span);
    let place = std::mem::replace(&mut **access, Expr { kind: ExprKind::Error, span });
    access.kind = crate::with_stack(|| assignment(place, op, value));
    target.into_kind()
}
