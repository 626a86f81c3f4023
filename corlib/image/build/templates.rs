//! Finds the class library's C# sources and expands the templates among them.
//!
//! A file named `*.cs` is taken as it is. A file named `*.cs.in` is a template: C# with a few directives, so that
//! a family of types (the integers, `Func`, `ValueTuple`) is written once.
//!
//! | Directive                        | Meaning                                                                     |
//! | -------------------------------- | --------------------------------------------------------------------------- |
//! | `@for N in 1..4` … `@end`        | Repeats the lines with `$N$` set to 1, 2, 3 and 4                           |
//! | `@for a,b in x,1 y,2` … `@end`   | Repeats the lines for each group of values                                  |
//! | `@for integers` … `@end`         | Repeats the lines for each row of a table in `tables.txt`, column by column |
//! | `@for integers as To` … `@end`   | The same, with the columns named `$To.Self$` and so on                      |
//! | `@if a` … `@else` … `@end`       | Keeps lines when `a` is `yes`. Also `a=x`, `a=x,y` (either) and `!a=x`      |
//! | `$[T$i$]$`, `$[T$i$]{ + }$`      | Repeats inside a line for `$i$` from 1 to `$N$`, joined by `, ` or by ` + ` |
//!
//! A line that ends with a backslash goes on in the next.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// Every C# source under `dir`, in path order, with templates expanded.
pub fn sources(dir: &Path) -> io::Result<Vec<(PathBuf, String)>> {
    let tables = parse_tables(&fs::read_to_string(dir.join("tables.txt"))?);
    let mut sources = Vec::new();
    for path in files_under(dir)? {
        let name = path.to_string_lossy();
        if name.ends_with(".cs") {
            let text = fs::read_to_string(&path)?;
            sources.push((path, text));
        } else if name.ends_with(".cs.in") {
            let text = expand(&fs::read_to_string(&path)?, &tables);
            let text = text.map_err(|problem| io::Error::other(format!("{name}: {problem}")))?;
            sources.push((path, text));
        }
    }
    Ok(sources)
}

fn files_under(dir: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(dir)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}

/// Variables and their values. A later binding hides an earlier one.
type Bindings = Vec<(String, String)>;
type Tables = HashMap<String, Vec<Bindings>>;
type Expansion<T> = Result<T, String>;

/// A table is a paragraph: `[name]`, a line of column names, then rows. Rows belong to every name in the brackets.
fn parse_tables(text: &str) -> Tables {
    let mut tables = Tables::new();
    let mut lines = text.lines().filter(|line| !line.starts_with('#'));
    while let Some(line) = lines.next() {
        let Some(names) = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else { continue };
        let columns = lines.next().unwrap_or_default();
        for row in lines.by_ref().take_while(|row| !row.is_empty()) {
            for name in names.split_whitespace() {
                let row = bind(columns.split_whitespace(), cells(row));
                tables.entry(name.to_owned()).or_default().push(row);
            }
        }
    }
    tables
}

/// Words, then perhaps one last cell in quotes, which may hold spaces and keeps its quotes.
fn cells(row: &str) -> impl Iterator<Item = &str> {
    let (words, quoted) = row.split_at(row.find('"').unwrap_or(row.len()));
    words.split_whitespace().chain([quoted])
}

fn bind<'a>(names: impl Iterator<Item = &'a str>, values: impl Iterator<Item = &'a str>) -> Bindings {
    names.zip(values).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

fn expand(template: &str, tables: &Tables) -> Expansion<String> {
    let mut expander = Expander { tables, bindings: Bindings::new(), output: String::new() };
    expander.block(&template.replace("\\\n", "").lines().collect::<Vec<_>>())?;
    Ok(expander.output)
}

struct Expander<'a> {
    tables: &'a Tables,
    bindings: Bindings,
    output: String,
}

impl Expander<'_> {
    fn block(&mut self, mut lines: &[&str]) -> Expansion<()> {
        while let Some((line, rest)) = lines.split_first() {
            lines = rest;
            if let Some(header) = line.trim().strip_prefix("@for ") {
                let body = take_body(&mut lines)?;
                for row in self.rows(&self.substitute(header)?)? {
                    let outer = self.bindings.len();
                    self.bindings.extend(row);
                    self.block(body.then)?;
                    self.bindings.truncate(outer);
                }
            } else if let Some(condition) = line.trim().strip_prefix("@if ") {
                let body = take_body(&mut lines)?;
                self.block(if self.holds(&self.substitute(condition)?)? { body.then } else { body.otherwise })?;
            } else {
                let line = self.substitute(&self.repeat_within(line)?)?;
                self.output.push_str(&line);
                self.output.push('\n');
            }
        }
        Ok(())
    }

    fn rows(&self, header: &str) -> Expansion<Vec<Bindings>> {
        let table = |name: &str| self.tables.get(name).cloned().ok_or(format!("there is no table `{name}`"));
        match header.split_whitespace().collect::<Vec<_>>()[..] {
            [name] => table(name),
            [name, "as", prefix] => {
                let rename = |(column, value)| (format!("{prefix}.{column}"), value);
                Ok(table(name)?.into_iter().map(|row| row.into_iter().map(rename).collect()).collect())
            }
            [name, "in", range] if range.contains("..") => {
                let (first, last) = range.split_once("..").unwrap_or_default();
                Ok((number(first)?..=number(last)?).map(|n| vec![(name.to_owned(), n.to_string())]).collect())
            }
            [names, "in", ref groups @ ..] => {
                Ok(groups.iter().map(|group| bind(names.split(','), group.split(','))).collect())
            }
            _ => Err(format!("cannot read `@for {header}`")),
        }
    }

    fn holds(&self, condition: &str) -> Expansion<bool> {
        if let Some(opposite) = condition.strip_prefix('!') {
            return Ok(!self.holds(opposite)?);
        }
        let (name, accepted) = condition.split_once('=').unwrap_or((condition, "yes"));
        let value = self.value(name)?;
        Ok(accepted.split(',').any(|each| each == value))
    }

    fn value(&self, name: &str) -> Expansion<&str> {
        let binding = self.bindings.iter().rev().find(|(bound, _)| bound == name);
        binding.map(|(_, value)| value.as_str()).ok_or(format!("`{name}` has no value"))
    }

    /// Replaces each `$name$`. Any other `$`, such as an interpolated string's, stays.
    fn substitute(&self, mut text: &str) -> Expansion<String> {
        let mut result = String::new();
        while let Some((before, after)) = text.split_once('$') {
            result.push_str(before);
            match after.split_once('$') {
                Some((name, rest)) if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '.') => {
                    result.push_str(self.value(name)?);
                    text = rest;
                }
                _ => {
                    result.push('$');
                    text = after;
                }
            }
        }
        Ok(result + text)
    }

    /// Replaces each `$[item]$` and `$[item]{separator}$`.
    fn repeat_within(&self, line: &str) -> Expansion<String> {
        // `$T$[]` is an array type.
        let start = line.match_indices("$[").map(|(at, _)| at).find(|&at| !line[at..].starts_with("$[]"));
        let Some(start) = start else { return Ok(line.to_owned()) };
        let (before, after) = (&line[..start], &line[start + "$[".len()..]);
        let end = [after.find("]$"), after.find("]{")].into_iter().flatten().min();
        let (item, rest) = after.split_at(end.ok_or("`$[` is never closed")?);
        let (separator, rest) = match rest.strip_prefix("]{") {
            Some(rest) => rest.split_once("}$").ok_or("a separator is never closed")?,
            None => (", ", &rest["]$".len()..]),
        };
        let items: Vec<_> = (1..=number(self.value("N")?)?).map(|i| item.replace("$i$", &i.to_string())).collect();
        Ok(format!("{before}{}{}", items.join(separator), self.repeat_within(rest)?))
    }
}

/// The lines that a directive governs, on either side of its `@else`.
struct Body<'a> {
    then: &'a [&'a str],
    otherwise: &'a [&'a str],
}

/// Takes the lines up to the matching `@end` off the front of `lines`.
fn take_body<'a>(lines: &mut &'a [&str]) -> Expansion<Body<'a>> {
    let all = *lines;
    let (mut depth, mut else_at) = (0, None);
    for (index, line) in all.iter().enumerate() {
        match line.split_whitespace().next() {
            Some("@for" | "@if") => depth += 1,
            Some("@else") if depth == 0 => else_at = Some(index),
            Some("@end") if depth > 0 => depth -= 1,
            Some("@end") => {
                *lines = &all[index + 1..];
                let otherwise = else_at.map_or(&[][..], |at| &all[at + 1..index]);
                return Ok(Body { then: &all[..else_at.unwrap_or(index)], otherwise });
            }
            _ => {}
        }
    }
    Err("an `@end` is missing".to_owned())
}

fn number(text: &str) -> Expansion<usize> {
    text.parse().map_err(|_| format!("`{text}` is not a number"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(template: &str) -> Expansion<String> {
        expand(template, &parse_tables("[numbers]\nself signed\nint yes\nuint no\n"))
    }

    #[test]
    fn repeats_lines_and_items() {
        let template = "@for N in 1..2\nF<$[T$i$]$>($[a$i$]{ + }$)\n@end";
        assert_eq!(expanded(template).unwrap(), "F<T1>(a1)\nF<T1, T2>(a1 + a2)\n");
    }

    #[test]
    fn chooses_by_a_column() {
        let template = "@for numbers as To\n@if To.signed\n-$To.self$\n@else\n$\"$To.self$\"\n@end\n@end";
        assert_eq!(expanded(template).unwrap(), "-int\n$\"uint\"\n");
    }

    #[test]
    fn leaves_no_directive_in_the_library() {
        for (path, text) in sources(Path::new("cs")).unwrap() {
            let is_directive =
                |line: &str| ["@for", "@if", "@else", "@end"].iter().any(|it| line.trim().starts_with(it));
            assert!(!text.lines().any(is_directive), "{}", path.display());
        }
    }

    #[test]
    fn names_what_is_wrong() {
        assert_eq!(expanded("$typo$").unwrap_err(), "`typo` has no value");
        assert_eq!(expanded("@for numbers").unwrap_err(), "an `@end` is missing");
    }
}
