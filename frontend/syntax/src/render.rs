//! Diagnostics as text, for people and for editors.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Diagnostic, Severity, SourceMap};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// The source line, underlined, and any hint.
    Human { colour: bool },
    /// `file(line,column): error CS0103: message`
    Short,
    /// One object on each line.
    Json,
}

/// Nobody reads this far, and showing a very long line for each of its mistakes would take quadratic time.
const MAX_SHOWN_IN_FULL: usize = 100;

/// Writes out `diagnostics` in their order, each ending in a line break.
pub fn render(sources: &SourceMap, diagnostics: &[Diagnostic], format: Format) -> String {
    let render_one = |(index, diagnostic)| match format {
        Format::Human { .. } if index >= MAX_SHOWN_IN_FULL => short(sources, diagnostic) + "\n",
        Format::Human { colour: true } => human(sources, diagnostic, &Renderer::styled()) + "\n\n",
        Format::Human { colour: false } => human(sources, diagnostic, &Renderer::plain()) + "\n\n",
        Format::Short => short(sources, diagnostic) + "\n",
        Format::Json => json(sources, diagnostic) + "\n",
    };
    diagnostics.iter().enumerate().map(render_one).collect()
}

fn human(sources: &SourceMap, diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = level.primary_title(printable(&diagnostic.message)).id(diagnostic.code.to_string());
    let mut group = Group::with_title(title);
    if let Some((file, location)) = sources.file_of(diagnostic.span).zip(sources.location(diagnostic.span)) {
        // Only the first line is shown: a span may cover a whole method.
        let range = file.range(diagnostic.span);
        let line = file.line_range(file.location(diagnostic.span.start).line);
        let column = |index: usize| printable(&file.text[line.start..index.min(line.end)]).len();
        let snippet = Snippet::source(printable(&file.text[line.clone()]))
            .line_start(location.line as usize)
            .path(printable(location.path))
            .annotation(AnnotationKind::Primary.span(column(range.start)..column(range.end)));
        group = group.element(snippet);
    }
    let hint = diagnostic.hint.as_ref().map(|hint| Level::HELP.message(printable(hint)));
    renderer.render(&[group.elements(hint)])
}

fn short(sources: &SourceMap, diagnostic: &Diagnostic) -> String {
    let place = sources.location(diagnostic.span).map(|at| format!("{}({},{}): ", at.path, at.line, at.column));
    let Diagnostic { severity, code, message, .. } = diagnostic;
    printable(&format!("{}{severity} {code}: {message}", place.unwrap_or_default()))
}

fn json(sources: &SourceMap, diagnostic: &Diagnostic) -> String {
    let (start, end) = sources.locations(diagnostic.span).unzip();
    let object = serde_json::json!({
        "code": diagnostic.code.to_string(),
        "severity": diagnostic.severity.to_string(),
        "message": diagnostic.message,
        "hint": diagnostic.hint,
        "file": start.map(|at| at.path),
        "line": start.map(|at| at.line),
        "column": start.map(|at| at.column),
        "endLine": end.map(|at| at.line),
        "endColumn": end.map(|at| at.column),
    });
    object.to_string()
}

/// Replaces the characters that would command a terminal, break the line, or reorder it.
fn printable(text: &str) -> String {
    let replace = |c: char| match c {
        '\t' => c,
        // Unicode has a picture for each of ASCII's control characters.
        '\0'..' ' => char::from_u32(0x2400 + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(replace).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Span;

    fn rendered(text: &str, word: &str, format: Format) -> String {
        let mut sources = SourceMap::new();
        sources.add("a.cs", text);
        let start = text.find(word).unwrap() as u32 + 1;
        let error = Diagnostic::error(103, Span::new(start, start + word.len() as u32), format!("no `{word}`"));
        render(&sources, &[error.with_hint("declare it")], format)
    }

    #[test]
    fn human_underlines_the_span() {
        let expected = "error[CS0103]: no `count`\n --> a.cs:2:5\n  |\n2 | x = count;\n  |     ^^^^^\n  |\n  = help: declare it\n\n";
        assert_eq!(rendered("int x;\r\nx = count;\r\n", "count", Format::Human { colour: false }), expected);
    }

    #[test]
    fn columns_count_utf16_units() {
        assert_eq!(rendered("\"😀\" + x", "x", Format::Short), "a.cs(1,8): error CS0103: no `x`\n");
    }

    #[test]
    fn json_gives_both_ends() {
        let value: serde_json::Value = serde_json::from_str(&rendered("\n  abc", "abc", Format::Json)).unwrap();
        assert_eq!((&value["line"], &value["column"], &value["endColumn"]), (&2.into(), &3.into(), &6.into()));
    }

    #[test]
    fn control_characters_never_reach_the_terminal() {
        for format in [Format::Human { colour: false }, Format::Short] {
            let text = rendered("a \u{1b}[2J\u{9b}\u{202e} b", "\u{1b}[2J", format);
            assert!(text.contains('␛') && !text.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{text}");
        }
    }
}
