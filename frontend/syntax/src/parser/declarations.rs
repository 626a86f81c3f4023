//! Files, namespaces, `using` directives and types.

use super::{Context, Failed, Parsed, Parser};
use crate::ast::{
    CompilationUnit, Member, MemberKind, Namespace, NamespaceBody, TypeDeclaration, TypeDeclarationKind, Using,
};
use crate::lexer::{Tok, Word};
use crate::{Diagnostic, Span};

impl Parser<'_> {
    pub(super) fn compilation_unit(&mut self) -> CompilationUnit {
        let mut unit = CompilationUnit {
            file: self.file.id,
            body: NamespaceBody::default(),
            attributes: Vec::new(),
            statements: Vec::new(),
            awaits: false,
            returns_value: false,
            unsafe_regions: Vec::new(),
            directives: self.lexed.file_directives.clone(),
            span: self.file.span(),
        };
        while !self.at(Tok::EndOfFile) {
            // Recovery gives up only while probing.
            _ = self.recovering(|parser| parser.top_level_item(&mut unit));
        }
        (unit.awaits, unit.returns_value) = (self.saw_top_level_await, self.saw_top_level_result);
        unit.unsafe_regions = std::mem::take(&mut self.unsafe_regions);
        let declarations =
            unit.body.types.iter().map(|ty| ty.span).chain(unit.body.namespaces.iter().map(|each| each.span));
        if let Some(first) = declarations.min()
            && let Some(late) = unit.statements.iter().find(|statement| statement.span > first)
            && !self.diagnostics.iter().any(|earlier| earlier.is_error() && earlier.span < late.span)
        {
            let error =
                Diagnostic::error(8803, late.span, "top-level statements must come before all types and namespaces");
            self.diagnostics.push(error.with_hint("move the declarations to the end of the file"));
        }
        unit
    }

    fn top_level_item(&mut self, unit: &mut CompilationUnit) -> Parsed<()> {
        let follows_code = !unit.statements.is_empty();
        if self.at_global_attributes() {
            if follows_code || has_declarations(&unit.body) {
                self.error(1730, self.span(), "attributes of the assembly must come before all types and statements");
            }
            unit.attributes.append(&mut self.attribute_section()?);
        } else if self.at_directive() {
            self.directive(&mut unit.body, follows_code || !unit.attributes.is_empty())?;
        } else if self.at(Tok::Namespace) || self.at_type_after_modifiers() {
            self.namespace_member(&mut unit.body, follows_code)?;
        } else if matches!(self.kind(), Tok::CloseBrace | Tok::CloseParen | Tok::CloseBracket | Tok::Comma) {
            return Err(self.unmatched_token());
        } else {
            unit.statements
                .push(self.within(Context { at_top_level: true, is_async: true, ..self.context }, Self::statement)?);
        }
        Ok(())
    }

    pub(super) fn unmatched_token(&mut self) -> Failed {
        self.unexpected(1022, "belongs to nothing: expected a type, a namespace or the end of the file")
    }

    fn at_global_attributes(&self) -> bool {
        self.at(Tok::OpenBracket)
            && matches!(self.word(1), Some(Word::Assembly | Word::Module))
            && self.peek(2) == Tok::Colon
    }

    /// `using A;` and `using A = B;` are directives, while `using A a = b;` and `using (a) { }` are statements.
    fn at_directive(&mut self) -> bool {
        match self.kind() {
            Tok::Extern => self.word(1) == Some(Word::Alias),
            Tok::Using if matches!(self.peek(1), Tok::Static | Tok::Unsafe) => true,
            Tok::Using => !self.probe(|parser| {
                parser.advance();
                parser.at(Tok::OpenParen) || parser.at_local_declaration()
            }),
            _ => self.at_word(Word::Global) && self.peek(1) == Tok::Using,
        }
    }

    fn directive(&mut self, body: &mut NamespaceBody, follows_code: bool) -> Parsed<()> {
        let start = self.span();
        let is_late = follows_code || has_declarations(body);
        if self.eat(Tok::Extern) {
            if is_late || !body.usings.is_empty() {
                self.error(439, start, "`extern alias` must come before everything else");
            }
            self.advance();
            body.extern_aliases.push(self.identifier()?);
            return self.semicolon();
        }
        let using = self.using_directive()?;
        if is_late {
            self.error(1529, using.span, "`using` directives must come before all statements and types");
        } else if using.is_global && self.context.depth > 0 {
            self.error(8914, start, "a `global using` cannot be inside a namespace");
        } else if using.is_global && body.usings.last().is_some_and(|earlier| !earlier.is_global) {
            self.error(8915, start, "a `global using` must come before the other `using` directives");
        }
        body.usings.push(using);
        Ok(())
    }

    fn using_directive(&mut self) -> Parsed<Using> {
        let start = self.span();
        let is_global = self.eat_word(Word::Global);
        self.advance();
        let (is_static, is_unsafe) = (self.eat(Tok::Static), self.eat(Tok::Unsafe));
        let alias = self.name_before(Tok::Equals);
        let target = if alias.is_some() { self.ty()? } else { self.qualified_name()? };
        self.semicolon()?;
        Ok(Using { is_global, is_static, is_unsafe, alias, target, span: self.since(start) })
    }

    fn namespace_member(&mut self, body: &mut NamespaceBody, follows_code: bool) -> Parsed<()> {
        if self.at(Tok::Namespace) {
            let namespace = self.namespace(follows_code || has_declarations(body))?;
            body.namespaces.push(namespace);
            return Ok(());
        } else if !self.at_type_after_modifiers() && !self.starts_member() {
            return Err(self.unmatched_token());
        }
        let member = self.member(None)?;
        if !matches!(member.kind, MemberKind::Type(_)) {
            self.error(
                116,
                member_name_span(&member),
                "a method, field or statement must be inside a type, not directly in a namespace",
            );
            return Ok(());
        }
        body.types.push(member);
        Ok(())
    }

    fn namespace(&mut self, follows_members: bool) -> Parsed<Namespace> {
        let start = self.advance();
        let name = self.dotted_names()?;
        self.check_depth(name.len() as u32)?;
        let body = if self.eat(Tok::Semicolon) {
            if self.context.depth > 0 {
                self.error(
                    8954,
                    name[0].span,
                    "a file may have only one `namespace Name;`, outside all other namespaces",
                );
            } else if follows_members {
                self.error(8956, name[0].span, "`namespace Name;` must come before all types and statements");
            }
            let body = self.nested(Self::namespace_body)?;
            if let Some(inner) = body.namespaces.first() {
                self.error(8955, inner.name[0].span, "a file with `namespace Name;` can have no other namespace");
            }
            body
        } else {
            let body = self.bracketed(Tok::OpenBrace, Self::namespace_body)?;
            self.eat(Tok::Semicolon);
            body
        };
        Ok(Namespace { name, body, span: self.since(start) })
    }

    fn namespace_body(&mut self) -> Parsed<NamespaceBody> {
        let mut body = NamespaceBody::default();
        while !matches!(self.kind(), Tok::CloseBrace | Tok::EndOfFile) {
            self.recovering(|parser| match parser.at_directive() {
                true => parser.directive(&mut body, false),
                false if parser.at_global_attributes() => {
                    Err(parser.error(1730, parser.span(), "attributes of the assembly go at the top of the file"))
                }
                false => parser.namespace_member(&mut body, false),
            })?;
        }
        Ok(body)
    }

    fn at_type_after_modifiers(&mut self) -> bool {
        self.probe(|parser| {
            while parser.at(Tok::OpenBracket) {
                parser.position += parser.past_brackets(0);
            }
            parser.modifiers();
            parser.at_type_declaration()
        })
    }

    pub(super) fn at_type_declaration(&self) -> bool {
        match self.kind() {
            Tok::Class | Tok::Struct | Tok::Interface | Tok::Enum => true,
            Tok::Delegate if self.peek(1) == Tok::OpenParen => self.peek(self.past_brackets(1)) != Tok::OpenBrace,
            Tok::Delegate => !matches!(self.peek(1), Tok::Star | Tok::OpenBrace),
            _ => self.at_word(Word::Record) && matches!(self.peek(1), Tok::Ident | Tok::Class | Tok::Struct),
        }
    }

    pub(super) fn type_declaration(&mut self) -> Parsed<TypeDeclaration> {
        let is_record = self.eat_word(Word::Record);
        let kind = match self.kind() {
            Tok::Struct => TypeDeclarationKind::Struct,
            Tok::Interface => TypeDeclarationKind::Interface,
            Tok::Enum => TypeDeclarationKind::Enum,
            Tok::Delegate => TypeDeclarationKind::Delegate,
            _ => TypeDeclarationKind::Class,
        };
        self.position += usize::from(self.kind().is_keyword());
        let is_delegate = kind == TypeDeclarationKind::Delegate;
        let mut declaration = TypeDeclaration {
            kind,
            is_record,
            return_type: if is_delegate { Some(self.ref_type()?) } else { None },
            name: self.identifier()?,
            type_parameters: self.type_parameters()?,
            parameters: if is_delegate || self.at(Tok::OpenParen) { Some(self.parameters()?) } else { None },
            bases: Vec::new(),
            base_arguments: None,
            constraints: Vec::new(),
            members: Vec::new(),
        };
        if !is_delegate && self.eat(Tok::Colon) {
            self.base_list(&mut declaration)?;
        }
        declaration.constraints = self.constraint_clauses()?;
        if is_delegate || self.at(Tok::Semicolon) {
            self.semicolon()?;
            return Ok(declaration);
        }
        declaration.members = match kind {
            TypeDeclarationKind::Enum => self.statement_like_list(Self::enum_member)?,
            _ => self.members(Some(declaration.name.name))?,
        };
        self.eat(Tok::Semicolon);
        Ok(declaration)
    }

    fn base_list(&mut self, declaration: &mut TypeDeclaration) -> Parsed<()> {
        declaration.bases.push(self.ty()?);
        if self.at(Tok::OpenParen) {
            declaration.base_arguments = Some(self.arguments()?);
        }
        while self.eat(Tok::Comma) {
            declaration.bases.push(self.ty()?);
        }
        Ok(())
    }

    fn enum_member(&mut self) -> Parsed<Member> {
        let start = self.span();
        let attributes = self.attributes()?;
        if self.kind().is_keyword() {
            return Err(self.keyword_as_name());
        }
        let kind =
            MemberKind::EnumMember { name: self.identifier()?, value: self.after(Tok::Equals, Self::expression)? };
        Ok(Member { attributes, modifiers: Default::default(), kind, span: self.since(start) })
    }
}

fn has_declarations(body: &NamespaceBody) -> bool {
    !body.types.is_empty() || !body.namespaces.is_empty()
}

fn member_name_span(member: &Member) -> Span {
    match &member.kind {
        MemberKind::Method(method) => method.name.span,
        MemberKind::Property(property) => property.name.span,
        MemberKind::Field(field) => field.declarators[0].name.span,
        _ => member.span,
    }
}
