//! The places where C#'s grammar is ambiguous, and how each is decided.

use super::types::TypeContext;
use super::{Context, Parser};
use crate::ast::{RefKind, Type, TypeKind};
use crate::lexer::{Tok, Word};

impl Parser<'_> {
    pub(super) fn starts_expression(&self, ahead: usize) -> bool {
        use Tok::*;
        match self.peek(ahead) {
            Ident => self.is_identifier(ahead) || matches!(self.word(ahead), Some(Word::Await | Word::From)),
            Literal | StringStart | True | False | Null | This | Base | New | Default | Typeof | Sizeof | Checked
            | Unchecked | Delegate | Stackalloc | Throw | Ref | OpenParen | OpenBracket | Plus | Minus | Bang
            | Tilde | PlusPlus | MinusMinus | Amp | Star | Caret | DotDot | ArgList | MakeRef | RefType | RefValue => {
                true
            }
            Static => self.peek(ahead + 1) != Class,
            other => other.predefined_type().is_some(),
        }
    }

    pub(super) fn starts_pattern(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead), Tok::OpenBrace | Tok::Less | Tok::LessEquals | Tok::Greater)
            || self.starts_expression(ahead)
    }

    pub(super) fn starts_type(&self, ahead: usize) -> bool {
        let kind = self.peek(ahead);
        matches!(kind, Tok::Ident | Tok::OpenParen)
            || kind.predefined_type().is_some()
            || kind == Tok::Delegate && self.peek(ahead + 1) == Tok::Star
    }

    /// `F(G<A, B>(7))` has one argument and `F(G < A, B > 7)` has two: the token after the `>` decides (§6.2.5).
    pub(super) fn follows_type_arguments(&self) -> bool {
        use Tok::*;
        match self.kind() {
            OpenParen | CloseParen | OpenBracket | CloseBracket | OpenBrace | CloseBrace | Colon | Semicolon
            | Comma | Dot | Question | QuestionQuestion | EqualsEquals | BangEquals | Bar | Caret | AmpAmp | BarBar
            | Amp | Less | LessEquals | Is | As | Switch | Arrow | HoleFormat | HoleEnd | EndOfFile => true,
            Greater => self.peek(1) == Equals,
            Ident => self.context.in_query && self.word(0).is_some_and(Word::is_query_keyword),
            _ => false,
        }
    }

    /// `(T)x` is a cast if `T` can only be a type, or if what follows could not continue an expression (§12.9.7).
    pub(super) fn at_cast(&mut self) -> bool {
        let after = self.past_brackets(0);
        if !self.starts_type(1) || !self.starts_expression(after) {
            return self.peek(1).predefined_type().is_some() && self.peek(2) == Tok::CloseParen;
        }
        self.probe(|parser| {
            let Ok(ty) = parser.bracketed(Tok::OpenParen, Self::ty) else { return false };
            match parser.kind() {
                _ if cannot_be_expression(&ty) => true,
                Tok::Ident => !(parser.at_word(Word::With) && parser.peek(1) == Tok::OpenBrace),
                Tok::Bang => parser.starts_expression(1),
                Tok::OpenBracket => parser.peek(1) == Tok::CloseBracket || ends_in_type_arguments(&ty),
                Tok::Literal | Tok::StringStart | Tok::Tilde | Tok::OpenParen => true,
                other => other.is_keyword(),
            }
        })
    }

    /// Whether the `?` of `a ? [b] : c` or `a ? (b) => c : d` is here, and not that of `a?[b]` or `T? (b) => c`.
    /// It is if a `:` follows that no enclosing construct needs.
    pub(super) fn at_conditional_operator(&mut self) -> bool {
        let position = self.position;
        if let Some(&known) = self.conditionals.get(&position) {
            return known;
        }
        let is_conditional = self.probe(|parser| {
            parser.advance();
            let when_true = parser.within(Context { awaits_colon: true, ..parser.context }, Self::expression);
            when_true.is_ok()
                && parser.eat(Tok::Colon)
                && (!parser.context.awaits_colon || parser.expression().is_ok() && parser.at(Tok::Colon))
        });
        self.conditionals.insert(position, is_conditional);
        is_conditional
    }

    pub(super) fn at_lambda(&mut self) -> bool {
        if self.at(Tok::Ident) && self.peek(1) == Tok::Arrow {
            return true;
        }
        self.arrow_may_follow()
            && self.probe(|parser| {
                if parser.attributes().is_err() {
                    return false;
                }
                parser.lambda_modifiers();
                if parser.at_lambda_parameters() {
                    return true;
                }
                let Ok(returns) = parser.ref_type() else { return false };
                if !parser.at(Tok::OpenParen) || !parser.at_lambda_parameters() {
                    return false;
                }
                parser.position -= 1;
                returns.ref_kind != RefKind::None || !(parser.at(Tok::Question) && parser.at_conditional_operator())
            })
    }

    pub(super) fn at_lambda_parameters(&self) -> bool {
        match self.kind() {
            Tok::Ident => self.peek(1) == Tok::Arrow,
            Tok::OpenParen => self.peek(self.past_brackets(0)) == Tok::Arrow,
            _ => false,
        }
    }

    /// A quick test that spares most expressions the probe: only a lambda's heading may stand before its `=>`.
    fn arrow_may_follow(&self) -> bool {
        const LONGEST_HEADING: usize = 128;
        let (mut ahead, mut angles) = (0, 0);
        for _ in 0..LONGEST_HEADING {
            match self.peek(ahead) {
                Tok::Arrow => return true,
                Tok::OpenParen | Tok::OpenBracket => ahead = self.past_brackets(ahead) - 1,
                Tok::Less => angles += 1,
                Tok::Greater if angles > 0 => angles -= 1,
                Tok::Comma if angles > 0 => {}
                Tok::Dot | Tok::ColonColon | Tok::Question | Tok::Star | Tok::Static | Tok::Ref | Tok::Readonly => {}
                _ if self.starts_type(ahead) => {}
                _ => return false,
            }
            ahead += 1;
        }
        false
    }

    /// `from x in` or `from T x in`, as against a variable called `from`.
    pub(super) fn at_query(&mut self) -> bool {
        self.at_word(Word::From)
            && self.probe(|parser| {
                parser.advance();
                parser.at(Tok::Ident) && parser.peek(1) == Tok::In
                    || parser.ty().is_ok() && parser.at(Tok::Ident) && parser.peek(1) == Tok::In
            })
    }

    /// `await` outside an async function is a name, unless what follows could not follow a name.
    pub(super) fn at_await_operator(&self) -> bool {
        use Tok::*;
        self.at_word(Word::Await)
            && (self.context.is_async
                || self.is_identifier(1) && self.word(1) != Some(Word::With)
                || matches!(self.peek(1), New | This | Base | Literal | StringStart | Null | Default | Typeof))
    }

    /// A statement that starts with a type and a name declares something: `a * b;` does, `a ? b() : c();` does not.
    pub(super) fn at_local_declaration(&mut self) -> bool {
        if self.kind().predefined_type().is_some() {
            return !matches!(self.peek(1), Tok::Dot | Tok::OpenParen);
        } else if self.at(Tok::Ref) || self.at_scoped_modifier() {
            return true;
        } else if self.at_await_operator() {
            return !self.context.is_async && self.at_declarator(1) && self.peek(2) != Tok::OpenParen;
        } else if !self.starts_type(0) || self.at_query() {
            return false;
        }
        self.probe(|parser| match parser.type_in(TypeContext::Declaration).map(|ty| ty.kind) {
            Ok(TypeKind::Nullable(_) | TypeKind::Pointer(_)) => parser.at_declarator(0),
            Ok(TypeKind::Array { .. }) => !parser.at(Tok::Dot),
            // `a.b` alone on its line, before `c.d();`, has lost its end.
            Ok(_) if parser.token().starts_line => parser.at_declarator(0),
            Ok(_) => parser.at(Tok::Ident) && !(parser.at_word(Word::With) && parser.peek(1) == Tok::OpenBrace),
            Err(_) => false,
        })
    }

    /// Whether the name of a new variable or local function is `ahead`.
    fn at_declarator(&self, ahead: usize) -> bool {
        self.peek(ahead) == Tok::Ident
            && match self.peek(ahead + 1) {
                Tok::Equals | Tok::Semicolon | Tok::Comma | Tok::Less | Tok::In => true,
                Tok::OpenParen => {
                    matches!(self.peek(self.past_brackets(ahead + 1)), Tok::OpenBrace | Tok::Arrow | Tok::Semicolon)
                }
                _ => false,
            }
    }

    /// `scoped` is a modifier if a `ref`, or a type and a name, come after it.
    pub(super) fn at_scoped_modifier(&mut self) -> bool {
        self.at_word(Word::Scoped)
            && self.probe(|parser| {
                parser.advance();
                matches!(parser.kind(), Tok::Ref | Tok::In | Tok::Out) && parser.peek(1) != Tok::OpenParen
                    || parser.ref_type().is_ok() && parser.at(Tok::Ident)
            })
    }

    /// Whether `var (a, b)` is here with `follower` after it, and not a call to a method named `var`.
    pub(super) fn at_var_deconstruction(&mut self, follower: impl FnOnce(Tok) -> bool) -> bool {
        self.at_word(Word::Var)
            && self.peek(1) == Tok::OpenParen
            && follower(self.peek(self.past_brackets(1)))
            && self.probe(|parser| parser.eat_word(Word::Var) && parser.designation().is_ok())
    }

    /// Whether an element of a tuple declares a variable. `(a * b, c)` and `(a < b, c > d)` do not.
    pub(super) fn at_tuple_declaration(&mut self, is_first: bool) -> bool {
        let ends_element = |kind| kind == Tok::Comma || kind == Tok::CloseParen && !is_first;
        if !self.starts_type(0) || self.at_await_operator() {
            return false;
        }
        self.at_scoped_modifier()
            || self.at_var_deconstruction(ends_element)
            || self.probe(|parser| {
                parser.ty().is_ok_and(|ty| !matches!(&ty.kind, TypeKind::Pointer(to) if !cannot_be_expression(to)))
                    && parser.is_identifier(0)
                    && ends_element(parser.peek(1))
            })
    }
}

fn cannot_be_expression(ty: &Type) -> bool {
    match &ty.kind {
        TypeKind::Name(_) | TypeKind::Qualified { .. } => false,
        TypeKind::Tuple(elements) => elements.iter().any(|each| each.name.is_some() || cannot_be_expression(&each.ty)),
        _ => true,
    }
}

fn ends_in_type_arguments(ty: &Type) -> bool {
    matches!(&ty.kind, TypeKind::Name(last) | TypeKind::Qualified { right: last, .. } if !last.type_args.is_empty())
}
