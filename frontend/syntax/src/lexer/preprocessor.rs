//! Directives: the lines that start with `#`.
//!
//! There is no separate pass. The lexer obeys each directive as it meets it, and steps over the lines that a false
//! condition excludes, where it heeds nothing but the directives that nest.

use rustc_hash::FxHashSet;

use super::{Lexer, is_space};
use crate::ast::FileDirective;
use crate::directives::{LineDirective, WarningDirective};
use crate::source::is_line_break;
use crate::{Code, Diagnostic, MAX_NESTING, Name, ParseOptions};

pub(super) struct Preprocessor {
    symbols: FxHashSet<Name>,
    /// The `#if`s and `#region`s that are open, innermost last.
    sections: Vec<Section>,
}

#[derive(Clone, Copy)]
struct Section {
    is_region: bool,
    /// Whether the lines here are compiled.
    is_active: bool,
    /// Whether every later branch is excluded.
    is_settled: bool,
    has_else: bool,
}

/// A mistake in a directive, as Roslyn's code and our words. The rest of its line is passed over.
type Outcome<T = ()> = Result<T, (u16, &'static str)>;

impl Preprocessor {
    pub fn new(options: &ParseOptions) -> Preprocessor {
        Preprocessor { symbols: options.symbols.iter().copied().collect(), sections: Vec::new() }
    }

    fn is_active(&self) -> bool {
        self.sections.last().is_none_or(|section| section.is_active)
    }

    /// The innermost section, which a directive is about to continue or close.
    fn innermost(&mut self, is_region: bool) -> Outcome<&mut Section> {
        match self.sections.last_mut() {
            Some(section) if section.is_region == is_region => Ok(section),
            Some(section) => Err(section.unclosed()),
            None if is_region => Err((1028, "there is no `#region` to end here")),
            None => Err((1028, "there is no `#if` for this directive")),
        }
    }
}

impl Section {
    fn unclosed(self) -> (u16, &'static str) {
        if self.is_region { (1038, "expected `#endregion`") } else { (1027, "expected `#endif`") }
    }
}

impl Lexer<'_> {
    /// Obeys the directive at the position, and skips whatever it excludes.
    pub(super) fn directive(&mut self) {
        let start = self.position;
        let before = self.text[..start].trim_end_matches(is_space);
        if !before.is_empty() && !before.ends_with(is_line_break) {
            self.rest_of_line();
            return self.error(1040, start, "a `#` directive must be the first thing on its line");
        }
        self.directive_line();
        while !self.preprocessor.is_active() && self.next_char().is_some() {
            self.skip_spaces();
            if self.byte(0) == b'#' {
                self.directive_line();
            }
            self.rest_of_line();
        }
    }

    pub(super) fn finish_preprocessing(&mut self) {
        if let Some((code, message)) = self.preprocessor.sections.last().map(|section| section.unclosed()) {
            self.error(code, self.position, message);
        }
    }

    fn directive_line(&mut self) {
        let start = self.position;
        self.position += 1;
        let outcome = match self.directive_word().as_str() {
            "if" => self.open_if(),
            "elif" => self.condition(0).and_then(|holds| self.next_branch(holds, false)),
            "else" => self.next_branch(true, true),
            "endif" => self.close_section(false).and_then(|()| self.end_of_directive()),
            "region" => {
                self.open_section(true, true);
                Ok(())
            }
            "endregion" => self.close_section(true),
            _ if !self.preprocessor.is_active() => Ok(()),
            word => self.active_directive(word, start),
        };
        self.rest_of_line();
        if let Err((code, message)) = outcome {
            self.error(code, start, message);
        }
    }

    fn active_directive(&mut self, word: &str, start: usize) -> Outcome {
        match word {
            "define" | "undef" => return self.define(word == "define"),
            "line" => return self.line_directive(),
            "nullable" => return self.nullable_directive(),
            "pragma" => self.pragma(start),
            "error" => {
                let message = format!("#error: {}", self.rest_of_line().trim());
                self.error(1029, start, message);
            }
            "warning" => {
                let message = format!("#warning: {}", self.rest_of_line().trim());
                self.report(Diagnostic::warning(1030, self.span_from(start), message));
            }
            "" if start == 0 && self.eat("!") => {}
            "" if self.eat(":") => return self.file_directive(start),
            _ => return Err((1024, "this is not a directive that C# has")),
        }
        Ok(())
    }

    fn skip_spaces(&mut self) {
        self.take_while(is_space);
    }

    fn directive_word(&mut self) -> String {
        self.skip_spaces();
        self.identifier_text()
    }

    fn eat_in_directive(&mut self, expected: &str) -> bool {
        self.skip_spaces();
        self.eat(expected)
    }

    fn at_end_of_directive(&mut self) -> bool {
        self.skip_spaces();
        self.at_line_end() || self.rest().starts_with("//")
    }

    fn end_of_directive(&mut self) -> Outcome {
        if self.at_end_of_directive() { Ok(()) } else { Err((1025, "only a `//` comment may follow this directive")) }
    }

    fn define(&mut self, is_defined: bool) -> Outcome {
        if !self.output.tokens.is_empty() {
            return Err((1032, "`#define` and `#undef` must come before all code in the file"));
        }
        let symbol = Name::new(&self.directive_word());
        if matches!(symbol.as_str(), "" | "true" | "false") {
            return Err((1001, "expected the name of a symbol"));
        } else if is_defined {
            self.preprocessor.symbols.insert(symbol);
        } else {
            self.preprocessor.symbols.remove(&symbol);
        }
        self.output.directives.symbols.push((symbol, is_defined));
        self.end_of_directive()
    }

    fn open_if(&mut self) -> Outcome {
        let holds = self.condition(0);
        self.open_section(false, holds == Ok(true));
        holds.and_then(|_| self.end_of_directive())
    }

    fn open_section(&mut self, is_region: bool, holds: bool) {
        let enclosing_is_active = self.preprocessor.is_active();
        let (is_active, is_settled) = (holds && enclosing_is_active, holds || !enclosing_is_active);
        self.preprocessor.sections.push(Section { is_region, is_active, is_settled, has_else: false });
    }

    fn next_branch(&mut self, holds: bool, is_else: bool) -> Outcome {
        let section = self.preprocessor.innermost(false)?;
        if section.has_else {
            return Err(section.unclosed());
        }
        section.is_active = holds && !section.is_settled;
        section.is_settled |= holds;
        section.has_else = is_else;
        self.end_of_directive()
    }

    fn close_section(&mut self, is_region: bool) -> Outcome {
        self.preprocessor.innermost(is_region)?;
        self.preprocessor.sections.pop();
        Ok(())
    }

    /// `a && b || c`, inside `depth` parentheses.
    fn condition(&mut self, depth: u32) -> Outcome<bool> {
        let (mut any, mut all) = (false, true);
        loop {
            all &= self.equality(depth)?;
            if self.eat_in_directive("||") {
                (any, all) = (any || all, true);
            } else if !self.eat_in_directive("&&") {
                return Ok(any || all);
            }
        }
    }

    fn equality(&mut self, depth: u32) -> Outcome<bool> {
        let mut value = self.operand(depth)?;
        loop {
            let is_equals = self.eat_in_directive("==");
            if !is_equals && !self.eat_in_directive("!=") {
                return Ok(value);
            }
            value = (value == self.operand(depth)?) == is_equals;
        }
    }

    fn operand(&mut self, depth: u32) -> Outcome<bool> {
        if depth == MAX_NESTING {
            return Err((8078, "this condition is nested too deeply"));
        } else if self.eat_in_directive("!") {
            return Ok(!self.operand(depth + 1)?);
        } else if self.eat_in_directive("(") {
            let value = crate::with_stack(|| self.condition(depth + 1))?;
            return if self.eat_in_directive(")") { Ok(value) } else { Err((1026, "expected `)`")) };
        }
        match self.directive_word().as_str() {
            "" => Err((1517, "a condition is made of symbols, `true`, `false`, `!`, `&&`, `||`, `==` and `!=`")),
            word if word.eq_ignore_ascii_case("true") => Ok(true),
            word => Ok(self.preprocessor.symbols.contains(&Name::new(word))),
        }
    }

    fn line_directive(&mut self) -> Outcome {
        const BAD_NUMBER: (u16, &str) = (1576, "expected a line number, `default` or `hidden`");
        let offset = self.span_from(self.position).start;
        match self.directive_word().as_str() {
            "default" => self.output.directives.lines.push(LineDirective { offset, shift: 0, path: None }),
            "hidden" => {}
            "" => {
                // `#line (1, 2) - (3, 4) 5 "file"` also gives columns, which are not remapped.
                let has_columns = self.eat_in_directive("(");
                self.skip_spaces();
                let line = self.take_while(|c| c.is_ascii_digit()).parse::<u32>().ok().filter(|&line| line > 0);
                let shift = i64::from(line.ok_or(BAD_NUMBER)?) - i64::from(self.file.location(offset).line) - 1;
                self.take_while(|c| has_columns && c != '"' && !is_line_break(c));
                let path = self.line_path()?.or_else(|| self.output.directives.lines.last()?.path.clone());
                self.output.directives.lines.push(LineDirective { offset, shift, path });
            }
            _ => return Err(BAD_NUMBER),
        }
        self.end_of_directive()
    }

    fn line_path(&mut self) -> Outcome<Option<String>> {
        if self.at_end_of_directive() {
            return Ok(None);
        }
        let is_opened = self.eat("\"");
        let path = self.take_while(|c| c != '"' && !is_line_break(c));
        if is_opened && self.eat("\"") {
            Ok(Some(path.to_owned()))
        } else {
            Err((1578, "expected a file name in quotes"))
        }
    }

    /// Checked, and otherwise without effect: there is no nullable analysis to switch.
    fn nullable_directive(&mut self) -> Outcome {
        if !matches!(self.directive_word().as_str(), "enable" | "disable" | "restore") {
            return Err((8637, "expected `enable`, `disable` or `restore`"));
        }
        match self.directive_word().as_str() {
            "" | "warnings" | "annotations" => self.end_of_directive(),
            _ => Err((8668, "expected `warnings`, `annotations` or the end of the line")),
        }
    }

    fn pragma(&mut self, start: usize) {
        let (code, message) = match (self.directive_word().as_str(), self.directive_word().as_str()) {
            ("warning", action @ ("disable" | "restore")) => return self.warning_pragma(action == "disable"),
            ("warning", _) => (1634, "expected `disable` or `restore`"),
            ("checksum", _) => return,
            _ => (1633, "this `#pragma` is unknown, and is ignored"),
        };
        self.report(Diagnostic::warning(code, self.span_from(start), message));
    }

    fn warning_pragma(&mut self, disable: bool) {
        let offset = self.span_from(self.position).start;
        let list = self.rest_of_line().split("//").next().unwrap_or_default().trim();
        let warnings = &mut self.output.directives.warnings;
        if list.is_empty() {
            warnings.push(WarningDirective { offset, code: None, disable });
        }
        // Other tools' codes are welcome here, and mean nothing to us.
        let numbers = list.split(',').filter_map(|code| code.trim().trim_start_matches("CS").parse().ok());
        warnings.extend(numbers.map(|number| WarningDirective { offset, code: Some(Code::Cs(number)), disable }));
    }

    /// The `#:` lines of a program that has no project file.
    fn file_directive(&mut self, start: usize) -> Outcome {
        if !self.output.tokens.is_empty() {
            return Err((9297, "`#:` directives must come before all code in the file"));
        }
        let (kind, argument) = (self.directive_word(), self.rest_of_line().trim());
        let span = self.span_from(start);
        match (kind.as_str(), argument.split_once('=')) {
            ("property", Some((name, value))) => {
                let (name, value) = (name.trim().to_owned(), value.trim().to_owned());
                self.output.file_directives.push(FileDirective::Property { name, value, span });
            }
            ("include", _) if !argument.is_empty() => {
                let path = argument.trim_matches('"').to_owned();
                self.output.file_directives.push(FileDirective::Include { path, span });
            }
            ("sdk", _) if argument == "Microsoft.NET.Sdk" => {}
            ("sdk", _) => self.report(Diagnostic::unsupported(span, "SDKs other than Microsoft.NET.Sdk")),
            ("package", _) => self.report(Diagnostic::unsupported(span, "NuGet packages")),
            ("project" | "ref" | "exclude", _) => self.report(Diagnostic::unsupported(span, format!("`#:{kind}`"))),
            _ => return Err((1024, "expected `#:property Name=Value` or `#:include path`")),
        }
        Ok(())
    }
}
