//! The first pass, which numbers the classes; and the names by which classes are then used.

use rclr_loader::schema::{AssemblyRefRow, TypeRefRow};
use rclr_loader::{Table, Token};

use super::declarations::Class;
use super::lexer::Kind;
use super::{Parser, Result};
use crate::text::keywords;

/// What a class's header says before its type parameters.
pub(super) struct ClassHead {
    pub flags: u32,
    /// `.class value` and `.class enum` are short for these base classes.
    pub implied_base: &'static str,
    pub name: String,
}

impl Parser<'_> {
    pub(super) fn find_classes(&mut self) -> Result<()> {
        self.classes.push(Class { name: "<Module>".into(), ..Class::default() });
        self.find_classes_within("", None)
    }

    /// Reads to the end of the file, or of the braces that it is within.
    fn find_classes_within(&mut self, namespace: &str, enclosing: Option<Token>) -> Result<()> {
        while self.kind() != Kind::End && (self.nesting == 0 || !self.eat("}")) {
            if self.eat(".namespace") {
                let inner = qualify(namespace, &self.name()?);
                self.expect("{")?;
                self.nested(|this| this.find_classes_within(&inner, None))?;
            } else if self.peek(1) != "extern" && self.eat(".class") {
                let name = qualify(namespace, &self.class_head()?.name);
                let class = self.number_class(name, enclosing);
                while self.kind() != Kind::End && self.advance() != "{" {}
                self.nested(|this| this.find_classes_within("", Some(class)))?;
            } else if self.peek(0) == "{" {
                self.skip_group("{", "}")?;
            } else {
                self.advance();
            }
        }
        Ok(())
    }

    /// A class may be declared in several parts.
    fn number_class(&mut self, name: String, enclosing: Option<Token>) -> Token {
        *self.class_rows.entry((enclosing, name.clone())).or_insert_with(|| {
            self.classes.push(Class { name, enclosing, ..Class::default() });
            Token::new(Table::TypeDef, self.classes.len() as u32)
        })
    }

    pub(super) fn class_head(&mut self) -> Result<ClassHead> {
        let (mut flags, mut implied_base) = (self.flags(&[keywords::TYPE], 0), "Object");
        while matches!(self.peek(0), "value" | "enum") {
            implied_base = if self.advance() == "enum" || implied_base == "Enum" { "Enum" } else { "ValueType" };
            flags = self.flags(&[keywords::TYPE], flags);
        }
        Ok(ClassHead { flags, implied_base, name: self.name()? })
    }

    /// `[Assembly]Namespace.Outer/Inner`, and its dotted name if it is a top-level class of another assembly.
    pub(super) fn class_name(&mut self) -> Result<(Token, Option<String>)> {
        let assembly = if self.eat("[ * ]") {
            None
        } else if self.eat("[") {
            let is_this_module = self.eat(".module");
            let name = self.name()?;
            self.expect("]")?;
            (!is_this_module).then_some(name)
        } else {
            None
        };
        let start = self.position;
        let name = self.name()?;
        let own = self.class_rows.get(&(None, name.clone())).copied();
        let mut token = match (own, &assembly) {
            (Some(own), None) => own,
            (Some(own), Some(assembly)) if *assembly == self.declared_name => own,
            (_, Some(assembly)) => self.external_class(assembly, &name),
            (None, None) if name.starts_with("System.") => self.external_class("System.Runtime", &name),
            (None, None) => return self.no_such_class(start, &name),
        };
        let mut external_name = token.is(Table::TypeRef).then_some(name);
        while self.eat("/") {
            external_name = None;
            token = self.nested_class(token)?;
        }
        Ok((token, external_name))
    }

    fn nested_class(&mut self, outer: Token) -> Result<Token> {
        let start = self.position;
        let name = self.name()?;
        if outer.is(Table::TypeRef) {
            return Ok(self.type_ref(outer, &name));
        }
        self.class_rows
            .get(&(Some(outer), name.clone()))
            .map_or_else(|| self.no_such_class(start, &name), |&token| Ok(token))
    }

    fn no_such_class<T>(&self, position: usize, name: &str) -> Result<T> {
        self.error_at(
            position,
            format!("this file has no class '{name}'; one from elsewhere is written [Assembly]{name}"),
        )
    }

    pub(super) fn external_class(&mut self, assembly: &str, name: &str) -> Token {
        let scope = self.assembly.metadata.share(AssemblyRefRow { name: assembly, ..Default::default() });
        self.type_ref(scope, name)
    }

    fn type_ref(&mut self, scope: Token, dotted_name: &str) -> Token {
        let (namespace, name) = split_name(dotted_name, scope.is(Table::TypeRef));
        self.assembly.metadata.share(TypeRefRow { scope, name, namespace })
    }
}

pub(super) fn qualify(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.into() } else { format!("{namespace}.{name}") }
}

/// The namespace and the name. Only a top-level class has a namespace.
pub(super) fn split_name(dotted_name: &str, is_nested: bool) -> (&str, &str) {
    dotted_name.rsplit_once('.').filter(|_| !is_nested).unwrap_or(("", dotted_name))
}
