//! Statements.

use super::expressions::Precedence;
use super::{Context, Failed, Parsed, Parser};
use crate::ast::{
    Block, Catch, Declarator, Expr, ExprKind, For, Foreach, ForeachVariable, LocalDeclaration, Member, MemberKind,
    Modifiers, RefType, Resource, Stmt, StmtKind, SwitchLabel, SwitchSection,
};
use crate::lexer::{Tok, Word};
use crate::{Diagnostic, Span};

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Block> {
        let start = self.span();
        let statements = self.within(Context { in_query: false, ..self.context }, |parser| {
            parser.bracketed(Tok::OpenBrace, |parser| parser.statements(|_| false))
        })?;
        Ok(Block { statements, span: self.since(start) })
    }

    /// Statements up to a closing brace, or to where `at_end` says.
    fn statements(&mut self, at_end: fn(&Self) -> bool) -> Parsed<Vec<Stmt>> {
        let mut statements = Vec::new();
        while !matches!(self.kind(), Tok::CloseBrace | Tok::EndOfFile) && !at_end(self) {
            self.recovering(|parser| parser.statement().map(|statement| statements.push(statement)))?;
        }
        Ok(statements)
    }

    pub(super) fn statement(&mut self) -> Parsed<Stmt> {
        let start = self.span();
        let kind = match self.kind() {
            Tok::OpenBrace => StmtKind::Block(self.block()?),
            Tok::Semicolon if self.eat(Tok::Semicolon) => StmtKind::Empty,
            Tok::If => self.if_statement()?,
            Tok::Switch => self.switch_statement()?,
            Tok::While if self.eat(Tok::While) => {
                StmtKind::While { condition: self.parenthesized()?, body: Box::new(self.embedded_statement()?) }
            }
            Tok::Do => self.do_statement()?,
            Tok::For => self.for_statement()?,
            Tok::Foreach => self.foreach_statement()?,
            Tok::Using => self.using_statement()?,
            Tok::Break | Tok::Continue | Tok::Goto | Tok::Return | Tok::Throw => self.jump_statement()?,
            Tok::Try => self.try_statement()?,
            Tok::Checked | Tok::Unchecked | Tok::Unsafe if self.peek(1) == Tok::OpenBrace => self.keyword_block()?,
            Tok::Lock if self.eat(Tok::Lock) => {
                StmtKind::Lock { value: self.parenthesized()?, body: Box::new(self.guarded_statement()?) }
            }
            Tok::Fixed if self.eat(Tok::Fixed) => {
                let declaration = self.bracketed(Tok::OpenParen, Self::local_declaration)?;
                StmtKind::Fixed { declaration, body: Box::new(self.guarded_statement()?) }
            }
            Tok::Const if self.eat(Tok::Const) => StmtKind::Const(self.local_declaration_statement()?),
            Tok::Ident => match (self.word(0), self.peek(1)) {
                (_, Tok::Colon) if let Some(label) = self.name_before(Tok::Colon) => {
                    StmtKind::Labeled { label, body: Box::new(self.nested(Self::statement)?) }
                }
                (Some(Word::Await), Tok::Foreach) => self.foreach_statement()?,
                (Some(Word::Await), Tok::Using) => self.using_statement()?,
                (Some(Word::Yield), Tok::Return | Tok::Break) => self.yield_statement()?,
                _ => self.declaration_or_expression()?,
            },
            Tok::Else => return Err(self.unexpected(8641, "has no `if` statement just before it")),
            Tok::Catch | Tok::Finally => return Err(self.missing_token(Tok::Try)),
            _ => self.declaration_or_expression()?,
        };
        Ok(Stmt { kind, span: self.since(start) })
    }

    /// The body of a loop or another statement, which may not declare anything.
    fn embedded_statement(&mut self) -> Parsed<Stmt> {
        if matches!(self.kind(), Tok::CloseBrace | Tok::EndOfFile) {
            return self.expression().and(Err(Failed));
        }
        let body = if self.at(Tok::OpenBrace) { self.statement()? } else { self.nested(Self::statement)? };
        self.check_embedded(&body);
        Ok(body)
    }

    fn check_embedded(&mut self, body: &Stmt) {
        use StmtKind::{Const, Labeled, Local, LocalFunction, UsingLocal};
        if matches!(body.kind, Local(_) | Const(_) | UsingLocal { .. } | LocalFunction(_) | Labeled { .. }) {
            self.error(1023, body.span, "a declaration or a label here needs braces around it");
        } else if matches!(body.kind, StmtKind::Empty) && self.at(Tok::OpenBrace) {
            self.warn_of_empty(body.span);
        }
    }

    /// The body of a statement that would be pointless without one.
    fn guarded_statement(&mut self) -> Parsed<Stmt> {
        if self.at(Tok::Semicolon) && self.peek(1) != Tok::OpenBrace {
            self.warn_of_empty(self.span());
        }
        self.embedded_statement()
    }

    fn warn_of_empty(&mut self, semicolon: Span) {
        self.report(|_| Diagnostic::warning(642, semicolon, "this `;` is the whole body, which is probably a slip"));
    }

    fn declaration_or_expression(&mut self) -> Parsed<StmtKind> {
        let has_prefix = match self.kind() {
            Tok::OpenBracket => self.starts_type(self.past_brackets(0)) || self.attributes_lead_function(),
            Tok::New => false,
            _ => self.modifier().is_some() && !self.at_anonymous_method(),
        };
        if has_prefix || self.at_local_declaration() {
            return self.declaration_statement();
        } else if !self.starts_expression(0) {
            return Err(self.stray_token());
        }
        let expression = self.expression()?;
        self.semicolon()?;
        Ok(StmtKind::Expr(expression))
    }

    fn attributes_lead_function(&mut self) -> bool {
        self.probe(|parser| parser.attributes().is_ok() && (parser.kind().is_keyword() || parser.starts_type(0)))
    }

    fn stray_token(&mut self) -> Failed {
        if self.infix().is_some() || matches!(self.previous_kind(), Tok::CloseParen | Tok::Colon) {
            return self.unexpected(1525, "cannot start a statement");
        } else if self.context.depth == 0 {
            return self.unmatched_token();
        }
        self.missing(1513, "a statement or `}`")
    }

    /// Local variables, or a local function.
    fn declaration_statement(&mut self) -> Parsed<StmtKind> {
        let start = self.span();
        let attributes = self.attributes()?;
        let (first_modifier, modifiers) = (self.span(), self.modifiers());
        let is_function = !self.at_scoped_modifier()
            && self.probe(|parser| {
                parser.ref_type().is_ok()
                    && parser.at(Tok::Ident)
                    && matches!(parser.peek(1), Tok::OpenParen | Tok::Less)
            });
        let allowed = Modifiers::STATIC | Modifiers::ASYNC | Modifiers::UNSAFE | Modifiers::EXTERN;
        let misplaced = if is_function { modifiers - allowed } else { modifiers };
        if !misplaced.is_empty() {
            return Err(self.misplaced_modifiers(misplaced, first_modifier, is_function));
        } else if is_function {
            let (return_type, name) = (self.ref_type()?, self.identifier()?);
            let kind = MemberKind::Method(self.nested(|parser| parser.method(modifiers, return_type, None, name))?);
            let function = self.finish_member(Member { attributes, modifiers, kind, span: self.since(start) });
            return Ok(StmtKind::LocalFunction(Box::new(function)));
        } else if !attributes.is_empty() {
            return Err(self.error(7014, start, "a local variable cannot have attributes"));
        }
        self.local_declaration_statement().map(StmtKind::Local)
    }

    fn misplaced_modifiers(&mut self, modifiers: Modifiers, first: Span, is_function: bool) -> Failed {
        let is_access =
            modifiers.intersects(Modifiers::PUBLIC | Modifiers::PRIVATE | Modifiers::PROTECTED | Modifiers::INTERNAL);
        if is_access && self.context.depth > 0 {
            while self.span() != first {
                self.position -= 1;
            }
            return self.missing(1513, "`}`");
        } else if is_access && !is_function {
            return self.error(9348, first, "a field or a property belongs inside a type");
        }
        let what = if is_function { "function" } else { "variable" };
        self.report(|_| {
            Diagnostic::error(106, first, format!("a local {what} cannot be `{}`", modifiers.keywords()))
                .with_hint("if this is meant as a member, it belongs directly inside a class: is a `}` missing above?")
        })
    }

    fn local_declaration_statement(&mut self) -> Parsed<LocalDeclaration> {
        let declaration = self.local_declaration()?;
        self.end_of_declarators(&declaration.declarators)?;
        Ok(declaration)
    }

    fn local_declaration(&mut self) -> Parsed<LocalDeclaration> {
        let start = self.span();
        let is_scoped = self.at_scoped_modifier() && self.eat_word(Word::Scoped);
        let RefType { ref_kind, ty } = self.ref_type()?;
        self.refuse_array_size()?;
        let declarators = self.separated(|parser| parser.declarator(Modifiers::empty()))?;
        Ok(LocalDeclaration { is_scoped, ref_kind, ty, declarators, span: self.since(start) })
    }

    pub(super) fn declarator(&mut self, modifiers: Modifiers) -> Parsed<Declarator> {
        let name = self.identifier()?;
        let buffer_size = match self.kind() {
            _ if modifiers.contains(Modifiers::FIXED) && !self.at(Tok::OpenBracket) => {
                return Err(self.error(
                    1641,
                    name.span,
                    "a fixed-size buffer needs its length, in brackets after the name",
                ));
            }
            _ if modifiers.contains(Modifiers::FIXED) => {
                Some(Box::new(self.bracketed(Tok::OpenBracket, Self::expression)?))
            }
            Tok::OpenBracket => {
                return Err(self.error(650, self.span(), "the brackets of an array go after the type, not the name"));
            }
            Tok::OpenParen => return Err(self.error(1528, self.span(), "a variable gets its value after `=`")),
            _ => None,
        };
        let initializer = self.after(Tok::Equals, Self::variable_initializer)?;
        Ok(Declarator { name, buffer_size, initializer, span: self.since(name.span) })
    }

    /// The `;` after a list of variables, where a `,` would also have done.
    pub(super) fn end_of_declarators(&mut self, declarators: &[Declarator]) -> Parsed<()> {
        let ends_in_name = declarators.last().is_some_and(|last| last.initializer.is_none());
        let starts_anew = self.at(Tok::Ident) || self.kind().is_keyword() || self.infix().is_some();
        if matches!(self.kind(), Tok::Semicolon | Tok::CloseBrace | Tok::EndOfFile) || ends_in_name && starts_anew {
            return self.semicolon();
        }
        let failed = self.missing(1003, "`;` or `,`");
        self.resume_on_new_line(failed)
    }

    fn if_statement(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let condition = self.bracketed(Tok::OpenParen, |parser| {
            let condition = parser.expression()?;
            if parser.starts_expression(0) && !parser.token().starts_line && parser.closes_on_line() {
                return Err(parser.unexpected(1073, "needs an operator before it"));
            }
            Ok(condition)
        })?;
        let then = Box::new(self.guarded_statement()?);
        // A ladder of `else if` is flat to the reader, so it does not count as nesting.
        let otherwise = self.after(Tok::Else, |parser| match parser.kind() {
            Tok::If => {
                parser.chain(|parser| parser.count_link().and_then(|()| crate::with_stack(|| parser.statement())))
            }
            _ => parser.guarded_statement(),
        })?;
        Ok(StmtKind::If { condition, then, otherwise: otherwise.map(Box::new) })
    }

    /// Whether the rest of this line closes a parenthesis that is open now.
    fn closes_on_line(&self) -> bool {
        let mut ahead = 0;
        while !self.token_at(self.position + ahead).starts_line && self.peek(ahead) != Tok::EndOfFile {
            match self.peek(ahead) {
                Tok::CloseParen => return true,
                Tok::OpenParen => ahead = self.past_brackets(ahead),
                _ => ahead += 1,
            }
        }
        false
    }

    fn switch_statement(&mut self) -> Parsed<StmtKind> {
        self.advance();
        if !self.at(Tok::OpenParen) {
            return Err(self.error(8515, self.span(), "the value of a `switch` statement goes in parentheses"));
        }
        let mut value = self.primary()?;
        if let ExprKind::Parenthesized(inner) = &mut value.kind {
            value = Expr { kind: std::mem::replace(&mut inner.kind, ExprKind::Error), span: inner.span };
        }
        let sections = self.bracketed(Tok::OpenBrace, |parser| {
            let mut sections = Vec::new();
            while parser.at_switch_label() {
                sections.push(parser.switch_section()?);
            }
            Ok(sections)
        })?;
        if sections.is_empty() {
            self.report(|parser| Diagnostic::warning(1522, parser.previous_span(), "this `switch` has no cases"));
        }
        Ok(StmtKind::Switch { value, sections })
    }

    fn at_switch_label(&self) -> bool {
        self.at(Tok::Case) || self.at(Tok::Default) && self.peek(1) != Tok::OpenParen
    }

    fn switch_section(&mut self) -> Parsed<SwitchSection> {
        let start = self.span();
        let mut labels = Vec::new();
        while self.at_switch_label() {
            labels.push(self.within(Context { awaits_colon: true, ..self.context }, Self::switch_label)?);
        }
        Ok(SwitchSection { labels, statements: self.statements(Self::at_switch_label)?, span: self.since(start) })
    }

    fn switch_label(&mut self) -> Parsed<SwitchLabel> {
        let start = self.span();
        let (pattern, guard) = if self.eat(Tok::Default) {
            (None, None)
        } else {
            self.advance();
            (Some(self.whole_pattern(Precedence::Conditional)?), self.guard(Precedence::Assignment)?)
        };
        self.expect(Tok::Colon)?;
        Ok(SwitchLabel { pattern, guard, span: self.since(start) })
    }

    fn do_statement(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let body = Box::new(self.guarded_statement()?);
        self.expect(Tok::While)?;
        let condition = self.parenthesized()?;
        self.semicolon()?;
        Ok(StmtKind::Do { body, condition })
    }

    fn for_statement(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let expressions = |parser: &mut Self| match parser.kind() {
            Tok::Semicolon | Tok::CloseParen => Ok(Vec::new()),
            _ => parser.separated(Self::expression),
        };
        let (declaration, initializers, condition, iterators) = self.bracketed(Tok::OpenParen, |parser| {
            let declaration = if parser.at_local_declaration() { Some(parser.local_declaration()?) } else { None };
            let initializers = if declaration.is_none() { expressions(parser)? } else { Vec::new() };
            if declaration.is_some() && matches!(parser.kind(), Tok::Literal | Tok::Ident) {
                return Err(parser.missing(1003, "`=`, `,` or `;`"));
            }
            parser.expect(Tok::Semicolon)?;
            let condition = if parser.at(Tok::Semicolon) { None } else { Some(parser.expression()?) };
            parser.expect(Tok::Semicolon)?;
            Ok((declaration, initializers, condition, expressions(parser)?))
        })?;
        let body = self.embedded_statement()?;
        Ok(StmtKind::For(Box::new(For { declaration, initializers, condition, iterators, body })))
    }

    fn foreach_statement(&mut self) -> Parsed<StmtKind> {
        let is_await = self.eat_await();
        self.advance();
        let (variable, collection) = self.bracketed(Tok::OpenParen, |parser| {
            let variable = parser.foreach_variable()?;
            parser.expect(Tok::In)?;
            Ok((variable, parser.expression()?))
        })?;
        let body = self.embedded_statement()?;
        Ok(StmtKind::Foreach(Box::new(Foreach { is_await, variable, collection, body })))
    }

    fn foreach_variable(&mut self) -> Parsed<ForeachVariable> {
        let parenthesis = usize::from(self.at_word(Word::Var));
        if self.peek(parenthesis) == Tok::OpenParen && self.peek(self.past_brackets(parenthesis)) == Tok::In {
            return self.primary().map(ForeachVariable::Deconstruction);
        } else if self.peek(1) == Tok::In {
            self.advance();
            let error = Diagnostic::error(230, self.span(), "`foreach` needs both a type and a name before `in`");
            return Err(self.report(|_| error.with_hint("write it as `foreach (var item in items)`")));
        }
        let is_scoped = self.at_scoped_modifier() && self.eat_word(Word::Scoped);
        let RefType { ref_kind, ty } = self.ref_type()?;
        Ok(ForeachVariable::Single { is_scoped, ref_kind, ty, name: self.identifier()? })
    }

    fn using_statement(&mut self) -> Parsed<StmtKind> {
        let is_await = self.eat_await();
        self.advance();
        if !self.at(Tok::OpenParen) {
            return Ok(StmtKind::UsingLocal { is_await, declaration: self.local_declaration_statement()? });
        }
        let resource = self.bracketed(Tok::OpenParen, |parser| match parser.at_local_declaration() {
            true => parser.local_declaration().map(Resource::Declaration),
            false => parser.expression().map(Resource::Expr),
        })?;
        Ok(StmtKind::Using { is_await, resource, body: Box::new(self.guarded_statement()?) })
    }

    fn jump_statement(&mut self) -> Parsed<StmtKind> {
        let keyword = self.kind();
        self.advance();
        let value =
            |parser: &mut Self| if parser.at(Tok::Semicolon) { Ok(None) } else { parser.expression().map(Some) };
        let kind = match keyword {
            Tok::Break => StmtKind::Break,
            Tok::Continue => StmtKind::Continue,
            Tok::Return => {
                self.saw_top_level_result |= self.context.at_top_level && !self.at(Tok::Semicolon);
                StmtKind::Return(value(self)?)
            }
            Tok::Throw => StmtKind::Throw(value(self)?),
            _ if self.eat(Tok::Case) => StmtKind::GotoCase(self.expression()?),
            _ if self.eat(Tok::Default) => StmtKind::GotoDefault,
            _ => StmtKind::Goto(self.identifier()?),
        };
        self.semicolon()?;
        Ok(kind)
    }

    fn yield_statement(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let kind = if self.eat(Tok::Break) {
            StmtKind::YieldBreak
        } else if self.peek(1) == Tok::Semicolon {
            return Err(self.unexpected(1627, "after `yield` needs a value"));
        } else {
            self.advance();
            StmtKind::YieldReturn(self.expression()?)
        };
        self.semicolon()?;
        Ok(kind)
    }

    fn keyword_block(&mut self) -> Parsed<StmtKind> {
        let keyword = self.kind();
        self.advance();
        let block = self.block()?;
        Ok(match keyword {
            Tok::Unsafe => {
                self.unsafe_regions.push(block.span);
                StmtKind::Unsafe(block)
            }
            _ => StmtKind::Checked { is_checked: keyword == Tok::Checked, block },
        })
    }

    fn try_statement(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let block = self.block()?;
        let mut catches = Vec::new();
        while self.at(Tok::Catch) {
            catches.push(self.catch_clause()?);
        }
        let finally = self.after(Tok::Finally, Self::block)?;
        if catches.is_empty() && finally.is_none() {
            return Err(self.error(1524, block.span.last_byte(), "expected `catch` or `finally` after this block"));
        }
        Ok(StmtKind::Try { block, catches, finally })
    }

    fn catch_clause(&mut self) -> Parsed<Catch> {
        let start = self.advance();
        let (ty, name) = match self.kind() {
            Tok::OpenParen => {
                self.bracketed(Tok::OpenParen, |parser| Ok((Some(parser.ty()?), parser.optional_identifier())))?
            }
            _ => (None, None),
        };
        let filter = if self.eat_word(Word::When) { Some(self.parenthesized()?) } else { None };
        Ok(Catch { ty, name, filter, block: self.block()?, span: self.since(start) })
    }
}
