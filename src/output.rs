//! Writes result files, so that a failure never leaves half of one and no input is ever lost.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Result};
use crate::program::Program;

/// All the files are written beside their places before any is moved in.
pub fn write_files(files: &[(PathBuf, &[u8])], made_from: &Program) -> Result<()> {
    let sources = made_from.sources.files().iter().map(|file| Path::new(&file.path));
    let inputs: Vec<_> = sources.chain([&*made_from.path]).flat_map(Path::canonicalize).collect();
    let mut drafts = Vec::new();
    for (path, bytes) in files {
        if path.canonicalize().is_ok_and(|path| inputs.contains(&path)) || is_source(path) {
            return Err(Failure::file("write", path, "that would replace a program's source or one of its inputs"));
        }
        drafts.push((draft(path, bytes).map_err(|error| Failure::file("write", path, error))?, path));
    }
    for (draft, path) in drafts {
        draft.persist(path).map_err(|failure| Failure::file("write", path, failure.error))?;
    }
    Ok(())
}

/// `-o` with its value forgotten takes the first source file for the output.
fn is_source(path: &Path) -> bool {
    path.exists()
        && path.extension().is_some_and(|found| ["cs", "csproj", "il"].iter().any(|e| found.eq_ignore_ascii_case(e)))
}

fn draft(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let absolute = std::path::absolute(path)?;
    let folder = absolute.parent().filter(|_| !path.is_dir()).ok_or(io::ErrorKind::IsADirectory)?;
    fs::create_dir_all(folder)?;
    // Made as any file is, and not with the owner-only permissions of a temporary one.
    let mut draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    draft.write_all(bytes)?;
    Ok(draft)
}
