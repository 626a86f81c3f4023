//! What comes before a declaration: attributes and modifiers.

use super::{Parsed, Parser};
use crate::ast::{Attribute, Ident, Modifiers};
use crate::lexer::{Tok, Word};

impl Parser<'_> {
    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.at(Tok::OpenBracket) {
            attributes.append(&mut self.attribute_section()?);
        }
        Ok(attributes)
    }

    /// `[target: A, B(1)]`
    pub(super) fn attribute_section(&mut self) -> Parsed<Vec<Attribute>> {
        self.bracketed(Tok::OpenBracket, |parser| {
            let mut target = parser.name_before(Tok::Colon);
            if parser.kind().is_keyword() && parser.peek(1) == Tok::Colon {
                target = Some(Ident { name: parser.kind().spelling().into(), span: parser.advance() });
                parser.advance();
            }
            if !parser.at(Tok::Ident) {
                return Err(parser.keyword_as_name());
            }
            parser.list_items(Tok::OpenBracket, true, |parser| parser.attribute(target))
        })
    }

    fn attribute(&mut self, target: Option<Ident>) -> Parsed<Attribute> {
        let name = self.qualified_name()?;
        let (mut arguments, mut assignments) = (Vec::new(), Vec::new());
        if self.at(Tok::OpenParen) {
            self.list(Tok::OpenParen, |parser| {
                if let Some(property) = parser.name_before(Tok::Equals) {
                    assignments.push((property, parser.expression()?));
                } else if assignments.is_empty() {
                    arguments.push(parser.argument()?);
                } else {
                    return Err(parser.unexpected(1016, "comes after a `Name = value`, so it needs a name too"));
                }
                Ok(())
            })?;
        }
        Ok(Attribute { target, span: self.since(name.span), name, arguments, assignments })
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::empty();
        while let Some(modifier) = self.modifier() {
            if modifiers.contains(modifier) {
                self.unexpected(1004, "is written twice");
            } else if modifiers.contains(Modifiers::PARTIAL) && modifier != Modifiers::ASYNC {
                self.error(267, self.previous_span(), "`partial` must be the last modifier");
            }
            modifiers |= modifier;
            self.advance();
        }
        modifiers
    }

    /// The modifier at the position, if that is one.
    pub(super) fn modifier(&mut self) -> Option<Modifiers> {
        let contextual = match self.word(0) {
            Some(Word::Async) => Modifiers::ASYNC,
            Some(Word::Partial) => Modifiers::PARTIAL,
            Some(Word::Required) => Modifiers::REQUIRED,
            Some(Word::File) => Modifiers::FILE,
            _ if self.at(Tok::Ref) => {
                let is_partial = self.word(1) == Some(Word::Partial);
                return (self.peek(1 + usize::from(is_partial)) == Tok::Struct).then_some(Modifiers::REF);
            }
            _ => return keyword_modifier(self.kind()),
        };
        self.declaration_follows(contextual).then_some(contextual)
    }

    /// A word such as `async` is a modifier if a whole declaration follows. Otherwise it is a type or a variable.
    fn declaration_follows(&mut self, modifier: Modifiers) -> bool {
        self.probe(|parser| {
            parser.advance();
            let is_constructor = parser.at(Tok::Ident) && parser.peek(1) == Tok::OpenParen;
            keyword_modifier(parser.kind()).is_some()
                || parser.at_type_declaration()
                || matches!(parser.kind(), Tok::Event | Tok::Ref | Tok::Implicit | Tok::Explicit)
                || modifier == Modifiers::PARTIAL && is_constructor
                || parser.ty().is_ok()
                    && (parser.starts_type(0) && !parser.at(Tok::OpenParen) || parser.kind().is_keyword())
                || is_constructor && parser.at(Tok::OpenParen) && parser.ty().is_ok() && parser.at(Tok::Ident)
        })
    }
}

fn keyword_modifier(kind: Tok) -> Option<Modifiers> {
    Some(match kind {
        Tok::Public => Modifiers::PUBLIC,
        Tok::Private => Modifiers::PRIVATE,
        Tok::Protected => Modifiers::PROTECTED,
        Tok::Internal => Modifiers::INTERNAL,
        Tok::Static => Modifiers::STATIC,
        Tok::Abstract => Modifiers::ABSTRACT,
        Tok::Virtual => Modifiers::VIRTUAL,
        Tok::Override => Modifiers::OVERRIDE,
        Tok::Sealed => Modifiers::SEALED,
        Tok::New => Modifiers::NEW,
        Tok::Readonly => Modifiers::READONLY,
        Tok::Volatile => Modifiers::VOLATILE,
        Tok::Const => Modifiers::CONST,
        Tok::Extern => Modifiers::EXTERN,
        Tok::Unsafe => Modifiers::UNSAFE,
        Tok::Fixed => Modifiers::FIXED,
        _ => return None,
    })
}
