//! The members of classes, structs and interfaces.

use super::expressions::Infix;
use super::{Context, Parsed, Parser};
use crate::ast::{
    Accessor, AccessorKind, BinaryOp, Constructor, ConstructorInitializer, Event, Extension, Field, Ident, IncrementOp,
    Member, MemberKind, Modifiers, Operator, OverloadableOp, Property, RefType, Type, UnaryOp,
};
use crate::lexer::{Tok, Word};
use crate::{Diagnostic, Name, Span};

impl Parser<'_> {
    /// The members, in braces, of the type called `owner`.
    pub(super) fn members(&mut self, owner: Option<Name>) -> Parsed<Vec<Member>> {
        self.bracketed(Tok::OpenBrace, |parser| {
            let mut members = Vec::new();
            while !matches!(parser.kind(), Tok::CloseBrace | Tok::EndOfFile | Tok::Namespace) {
                parser.recovering(|parser| parser.member(owner).map(|member| members.push(member)))?;
            }
            Ok(members)
        })
    }

    pub(super) fn starts_member(&mut self) -> bool {
        self.starts_type(0)
            || self.modifier().is_some()
            || matches!(self.kind(), Tok::OpenBracket | Tok::Ref | Tok::Event)
    }

    pub(super) fn member(&mut self, owner: Option<Name>) -> Parsed<Member> {
        let start = self.span();
        let attributes = self.attributes()?;
        let modifiers = self.modifiers();
        let kind = match self.kind() {
            _ if self.at_type_declaration() => MemberKind::Type(self.type_declaration()?),
            Tok::Ident if self.at_word(Word::Extension) && self.at_extension(owner) => self.extension()?,
            Tok::Ident if self.peek(1) == Tok::OpenParen => self.constructor(owner)?,
            Tok::Tilde => self.finalizer()?,
            Tok::Event => self.event()?,
            Tok::Implicit | Tok::Explicit => self.conversion_operator()?,
            _ if self.at(Tok::Ref) || self.starts_type(0) => self.typed_member(modifiers)?,
            Tok::Semicolon if self.previous_kind() == Tok::CloseBrace => {
                return Err(self.unexpected(1597, "does not belong after the braces of a member"));
            }
            _ => return Err(self.unexpected(1519, "cannot start a member of a type")),
        };
        Ok(self.finish_member(Member { attributes, modifiers, kind, span: self.since(start) }))
    }

    pub(super) fn finish_member(&mut self, member: Member) -> Member {
        if member.modifiers.contains(Modifiers::UNSAFE) {
            self.unsafe_regions.push(member.span);
        }
        member
    }

    fn at_extension(&self, owner: Option<Name>) -> bool {
        self.peek(1) == Tok::Less || self.peek(1) == Tok::OpenParen && owner.is_none_or(|name| name != "extension")
    }

    fn extension(&mut self) -> Parsed<MemberKind> {
        let keyword = self.advance();
        let type_parameters = self.type_parameters()?;
        let receiver = self.bracketed(Tok::OpenParen, |parser| {
            parser.parameter(|parser| {
                let ty = parser.ty()?;
                let name = parser.optional_identifier().unwrap_or(Ident { name: "".into(), span: ty.span });
                Ok((Some(ty), name))
            })
        })?;
        let constraints = self.constraint_clauses()?;
        let members = if self.eat(Tok::Semicolon) { Vec::new() } else { self.members(None)? };
        Ok(MemberKind::Extension(Extension { keyword, type_parameters, receiver, constraints, members }))
    }

    fn constructor(&mut self, owner: Option<Name>) -> Parsed<MemberKind> {
        let name = self.identifier()?;
        let parameters = self.parameters()?;
        let initializer = self.after(Tok::Colon, Self::constructor_initializer)?;
        let body = self.body()?;
        if let Some(owner) = owner.filter(|&owner| owner != name.name) {
            self.report(|_| {
                Diagnostic::error(1520, name.span, format!("the method `{}` needs a return type", name.name))
                    .with_hint(format!("write `void` if it returns nothing; a constructor would be called `{owner}`"))
            });
        }
        Ok(MemberKind::Constructor(Constructor { name, parameters, initializer, body }))
    }

    fn constructor_initializer(&mut self) -> Parsed<ConstructorInitializer> {
        let start = self.span();
        let is_base = self.eat(Tok::Base);
        if !is_base && !self.eat(Tok::This) {
            return Err(self.missing(1018, "`base` or `this`"));
        }
        Ok(ConstructorInitializer { is_base, arguments: self.arguments()?, span: self.since(start) })
    }

    fn finalizer(&mut self) -> Parsed<MemberKind> {
        self.advance();
        let name = self.identifier()?;
        self.bracketed(Tok::OpenParen, |_| Ok(()))?;
        Ok(MemberKind::Finalizer { name, body: self.body()? })
    }

    /// A field, method, property, indexer or operator: each starts with a type.
    fn typed_member(&mut self, modifiers: Modifiers) -> Parsed<MemberKind> {
        let ty = self.ref_type()?;
        self.refuse_array_size()?;
        let interface = self.explicit_interface()?;
        match (self.kind(), self.peek(1)) {
            (Tok::Operator, _) => self.operator(ty, interface),
            (Tok::This, _) => {
                let name = Ident { name: "this".into(), span: self.advance() };
                self.property(ty, interface, name)
            }
            (Tok::Ident, Tok::OpenParen | Tok::Less) => {
                let name = self.identifier()?;
                self.method(modifiers, ty, interface, name).map(MemberKind::Method)
            }
            (Tok::Ident, next) if matches!(next, Tok::OpenBrace | Tok::Arrow) || interface.is_some() => {
                let name = self.identifier()?;
                self.property(ty, interface, name)
            }
            (Tok::Ident, _) => self.field(modifiers, ty).map(MemberKind::Field),
            _ if self.modifier().is_some() && !self.token().starts_line => {
                Err(self.unexpected(1585, "must come before the type"))
            }
            (Tok::Arrow | Tok::OpenBrace, _) => Err(self.missing_identifier()),
            _ => Err(self.unexpected(1519, "is not the name of a member: statements belong inside a method")),
        }
    }

    /// The `I<T>.` before the name of an explicit implementation.
    fn explicit_interface(&mut self) -> Parsed<Option<Type>> {
        // The member's own type parameters may not parse as type arguments, so find the last dot first.
        let (mut ahead, mut angles, mut last_dot) = (0, 0, None);
        loop {
            match self.peek(ahead) {
                Tok::Dot if angles == 0 => last_dot = Some(self.position + ahead),
                Tok::Less => angles += 1,
                Tok::Greater if angles > 0 => angles -= 1,
                Tok::Ident | Tok::ColonColon => {}
                Tok::OpenBrace | Tok::Semicolon | Tok::EndOfFile => break,
                _ if angles == 0 => break,
                _ => {}
            }
            ahead += 1;
        }
        let Some(last_dot) = last_dot else { return Ok(None) };
        let interface = self.qualified_name_before(last_dot)?;
        self.expect(Tok::Dot)?;
        Ok(Some(interface))
    }

    fn field(&mut self, modifiers: Modifiers, ty: RefType) -> Parsed<Field> {
        let declarators = self.separated(|parser| parser.declarator(modifiers))?;
        self.end_of_declarators(&declarators)?;
        Ok(Field { ty, declarators })
    }

    fn property(&mut self, ty: RefType, explicit_interface: Option<Type>, name: Ident) -> Parsed<MemberKind> {
        let is_indexer = self.previous_kind() == Tok::This;
        let parameters = if is_indexer { Some(self.parameters_in(Tok::OpenBracket)?) } else { None };
        self.saw_backing_field = false;
        let is_expression_bodied = self.at(Tok::Arrow);
        let accessors = self.within(Context { in_property: !is_indexer, ..self.context }, |parser| {
            if is_expression_bodied { parser.implied_getter() } else { parser.accessors(false) }
        })?;
        let mut initializer = None;
        if !is_expression_bodied && self.eat(Tok::Equals) {
            initializer = Some(self.variable_initializer()?);
            self.semicolon()?;
        }
        let uses_backing_field = self.saw_backing_field;
        let property =
            Property { ty, explicit_interface, name, parameters, accessors, initializer, uses_backing_field };
        Ok(MemberKind::Property(property))
    }

    fn implied_getter(&mut self) -> Parsed<Vec<Accessor>> {
        let body = self.body()?;
        let span = body.as_ref().map_or(Span::NONE, |body| body.span());
        let (attributes, modifiers) = Default::default();
        Ok(vec![Accessor { attributes, modifiers, kind: AccessorKind::Get, keyword: span, body, span }])
    }

    fn accessors(&mut self, of_event: bool) -> Parsed<Vec<Accessor>> {
        self.bracketed(Tok::OpenBrace, |parser| {
            let mut accessors = Vec::new();
            while !matches!(parser.kind(), Tok::CloseBrace | Tok::EndOfFile) {
                accessors.push(parser.accessor(of_event)?);
            }
            Ok(accessors)
        })
    }

    fn accessor(&mut self, of_event: bool) -> Parsed<Accessor> {
        let start = self.span();
        let attributes = self.attributes()?;
        let modifiers = self.modifiers();
        let kind = match (self.word(0), of_event) {
            (Some(Word::Get), false) => AccessorKind::Get,
            (Some(Word::Set), false) => AccessorKind::Set,
            (Some(Word::Init), false) => AccessorKind::Init,
            (Some(Word::Add), true) => AccessorKind::Add,
            (Some(Word::Remove), true) => AccessorKind::Remove,
            _ if self.token().starts_line && self.peek(1) == Tok::Ident => return Err(self.missing(1513, "`}`")),
            (_, false) => return Err(self.unexpected(1014, "is not `get`, `set` or `init`")),
            (_, true) => return Err(self.unexpected(1055, "is not `add` or `remove`")),
        };
        let keyword = self.advance();
        if !matches!(self.kind(), Tok::OpenBrace | Tok::Arrow | Tok::Semicolon) {
            return Err(self.missing(8180, "`;`, `{` or `=>`"));
        }
        Ok(Accessor { attributes, modifiers, kind, keyword, body: self.body()?, span: self.since(start) })
    }

    fn event(&mut self) -> Parsed<MemberKind> {
        self.advance();
        let ty = self.ref_type()?;
        let explicit_interface = self.explicit_interface()?;
        if self.peek(1) == Tok::OpenBrace {
            let (name, accessors) = (self.identifier()?, self.accessors(true)?);
            Ok(MemberKind::Event(Event { ty: ty.ty, explicit_interface, name, accessors }))
        } else if explicit_interface.is_some() {
            Err(self.unexpected(71, "implements an interface's event explicitly, so it needs `add` and `remove`"))
        } else {
            self.field(Modifiers::empty(), ty).map(MemberKind::EventField)
        }
    }

    fn conversion_operator(&mut self) -> Parsed<MemberKind> {
        let op = if self.at(Tok::Implicit) { OverloadableOp::Implicit } else { OverloadableOp::Explicit };
        self.advance();
        let explicit_interface = self.explicit_interface()?;
        self.expect(Tok::Operator)?;
        let is_checked = self.eat(Tok::Checked);
        let return_type = self.ref_type()?;
        let (op_span, parameters, body) = (return_type.ty.span, self.parameters()?, self.body()?);
        Ok(MemberKind::Operator(Operator {
            return_type,
            explicit_interface,
            is_checked,
            op,
            op_span,
            parameters,
            body,
        }))
    }

    fn operator(&mut self, return_type: RefType, explicit_interface: Option<Type>) -> Parsed<MemberKind> {
        self.advance();
        let is_checked = self.eat(Tok::Checked);
        let start = self.span();
        let symbol = self.operator_symbol()?;
        let (op_span, parameters) = (self.since(start), self.parameters()?);
        let op = match (symbol, parameters.len()) {
            (OverloadableOp::Binary(BinaryOp::Add), 1) => OverloadableOp::Unary(UnaryOp::Plus),
            (OverloadableOp::Binary(BinaryOp::Subtract), 1) => OverloadableOp::Unary(UnaryOp::Minus),
            _ => symbol,
        };
        let body = self.body()?;
        Ok(MemberKind::Operator(Operator {
            return_type,
            explicit_interface,
            is_checked,
            op,
            op_span,
            parameters,
            body,
        }))
    }

    fn operator_symbol(&mut self) -> Parsed<OverloadableOp> {
        let is_overloadable = |op| !matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr | BinaryOp::Coalesce);
        let (op, length) = match (self.kind(), self.infix()) {
            (Tok::Bang, _) => (OverloadableOp::Unary(UnaryOp::Not), 1),
            (Tok::Tilde, _) => (OverloadableOp::Unary(UnaryOp::Complement), 1),
            (Tok::PlusPlus, _) => (OverloadableOp::Increment(IncrementOp::Increment), 1),
            (Tok::MinusMinus, _) => (OverloadableOp::Increment(IncrementOp::Decrement), 1),
            (Tok::True, _) => (OverloadableOp::True, 1),
            (Tok::False, _) => (OverloadableOp::False, 1),
            (_, Some((Infix::Binary(op), length))) if is_overloadable(op) => (OverloadableOp::Binary(op), length),
            (_, Some((Infix::Assign(Some(op)), length))) if is_overloadable(op) => {
                (OverloadableOp::Compound(op), length)
            }
            _ => return Err(self.unexpected(1037, "is not an operator that a type can define")),
        };
        self.position += length;
        Ok(op)
    }
}
