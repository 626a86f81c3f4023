//! Writes result files, so that a failure never leaves half of one and no input is ever lost.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};
use crate::program::{Program, has_extension};

/// Writes `bytes` to `path`, and beside it a companion for each extension. All are written under temporary names
/// before any is moved into place.
pub fn write_files(path: &Path, bytes: &[u8], companions: &[(&str, &[u8])], made_from: &Program) -> Result<()> {
    // A device or a pipe, such as /dev/stdout, must not be replaced, and has no room beside it.
    if fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return fs::write(path, bytes).map_err(|error| Failure::writing(path, error));
    }
    let companions = companions.iter().map(|&(extension, bytes)| (path.with_extension(extension), bytes));
    let inputs = inputs_of(made_from);
    let mut drafts: Vec<(NamedTempFile, PathBuf)> = Vec::new();
    for (path, bytes) in companions.chain([(path.into(), bytes)]) {
        // A link stays a link, and the file that it leads to is replaced.
        let place = path.canonicalize().unwrap_or_else(|_| path.clone());
        if inputs.contains(&place) || is_source(&place) {
            return Err(Failure::file("write", &path, "that would replace a program's source or one of its inputs"));
        }
        if drafts.iter().any(|(_, taken)| *taken == place) {
            return Err(Failure::file("write", &path, "that name is needed for a file that goes beside it"));
        }
        drafts.push((draft(&place, bytes).map_err(|error| Failure::writing(&path, error))?, place));
    }
    for (draft, place) in drafts {
        draft.persist(&place).map_err(|failure| Failure::writing(&place, failure.error))?;
    }
    Ok(())
}

fn inputs_of(program: &Program) -> Vec<PathBuf> {
    let sources = program.sources.files().iter().map(|file| PathBuf::from(&file.path));
    let pdb = program.is_prebuilt().then(|| program.path.with_extension("pdb"));
    let others = [program.path.clone(), "/dev/stdin".into()];
    sources.chain(pdb).chain(others).flat_map(fs::canonicalize).collect()
}

/// `-o` with its value forgotten takes the first source file for the output.
fn is_source(path: &Path) -> bool {
    path.exists() && ["cs", "csproj", "il"].iter().any(|extension| has_extension(path, extension))
}

fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let absolute = std::path::absolute(path)?;
    let folder = absolute.parent().filter(|_| !path.is_dir()).ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // Made as any file is, and not with the owner-only permissions of a temporary one.
    let mut draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    if let Ok(replaced) = fs::metadata(path) {
        draft.as_file().set_permissions(replaced.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    Ok(draft)
}
