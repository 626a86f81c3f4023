//! Gathers the files of a C# program: one file, a folder or a project, and whatever they `#:include`.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use rclr_emit::{Sources, console_options};
use rclr_semantics::Options;
use rclr_syntax::ast::FileDirective;
use rclr_syntax::{Diagnostic, Name};
use walkdir::{DirEntry, WalkDir};

use super::{Settings, assembly_name, has_extension, project, properties, read_source};
use crate::failure::{Failure, Result};

pub fn gather(path: &Path, settings: &Settings) -> Result<Sources> {
    if has_extension(path, "sln") || has_extension(path, "slnx") {
        return Err(Failure::Call(format!("'{}' is a solution: name one of its projects", path.display())));
    }
    let mut options = console_options(&assembly_name(path, settings));
    options.symbols.extend(settings.defines_debug.then(|| Name::new("DEBUG")));
    let files = match find_project(path)? {
        Some(project) => project::read_project(&project, &mut options)?,
        None if path.is_dir() => files_within(path)?,
        None => vec![path.into()],
    };
    if files.is_empty() {
        return Err(Failure::Program(format!("there are no .cs files in '{}'", path.display())));
    }
    let sources = parse_with_includes(files.clone(), options.clone())?;
    // A `#:property` may define symbols, which change how every file is read.
    if sources.options.symbols == options.symbols { Ok(sources) } else { parse_with_includes(files, sources.options) }
}

fn parse_with_includes(files: Vec<PathBuf>, options: Options) -> Result<Sources> {
    let mut sources = Sources::new(options);
    let mut seen = HashSet::new();
    let mut pending = VecDeque::from(files);
    while let Some(file) = pending.pop_front() {
        if !seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())) {
            continue;
        }
        let name = if file == Path::new("-") { "<stdin>".into() } else { file.to_string_lossy() };
        for directive in sources.add(&name, &read_source(&file)?).directives.clone() {
            match directive {
                FileDirective::Property { name, value, span } => {
                    let problem = properties::apply(&name, &value, &mut sources.options).err();
                    sources.diagnostics.extend(problem.map(|what| Diagnostic::unsupported(span, what)));
                }
                FileDirective::Include { path, span } => {
                    let included = matching_files(file.parent().unwrap_or(&file), &path)?;
                    if included.is_empty() {
                        sources.diagnostics.push(Diagnostic::error(2001, span, format!("there is no file '{path}'")));
                    }
                    pending.extend(included);
                }
            }
        }
    }
    Ok(sources)
}

/// The path itself if it is a project, or the project directly in it.
fn find_project(path: &Path) -> Result<Option<PathBuf>> {
    let candidates = WalkDir::new(path).max_depth(1).into_iter().flatten().map(DirEntry::into_path);
    let mut projects = candidates.filter(|candidate| has_extension(candidate, "csproj") && candidate.is_file());
    match (projects.next(), projects.next()) {
        (first, None) => Ok(first),
        _ => Err(Failure::Call(format!("'{}' holds several projects: name the one to use", path.display()))),
    }
}

/// The `.cs` files in a folder and below, without build output and hidden folders.
pub fn files_within(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_left_out = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() > 0 && entry.file_type().is_dir() && (name == "bin" || name == "obj" || name.starts_with('.'))
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|entry| !is_left_out(entry)) {
        let path = entry.map_err(|error| Failure::file("read", folder, error))?.into_path();
        if has_extension(&path, "cs") && path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}

/// The files that a path names, relative to a folder. It may hold wildcards, and backslashes as on Windows.
pub fn matching_files(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let pattern = pattern.replace('\\', "/");
    if !pattern.contains(['*', '?']) {
        return Ok(Some(folder.join(pattern)).filter(|path| path.is_file()).into_iter().collect());
    }
    let pattern = if pattern.ends_with("**") { pattern + "/*.cs" } else { pattern };
    let full = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(&pattern);
    let paths = glob::glob(&full.to_string_lossy());
    let paths = paths.map_err(|error| Failure::Program(format!("'{pattern}' is not a valid pattern: {error}")))?;
    Ok(paths.flatten().filter(|path| path.is_file()).collect())
}
