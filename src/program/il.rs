//! IL text as a source language.

use std::path::Path;
use std::rc::Rc;

use rclr_emit::{Assembly, Outcome};
use rclr_syntax::{Code, Diagnostic, Severity, SourceFile, SourceMap, Span};

use super::{Settings, assembly_name, read};
use crate::failure::Result;

const SYNTAX_ERROR: Code = Code::Rclr(100);

pub fn assemble(path: &Path, settings: &Settings) -> Result<Outcome<Assembly>> {
    let mut sources = SourceMap::new();
    let id = sources.add_bytes(path.to_string_lossy(), &read(path)?);
    let (result, diagnostics) = match assemble_file(sources.file(id), &assembly_name(path, settings)) {
        Ok(assembly) => (Some(assembly), Vec::new()),
        Err(diagnostic) => (None, vec![diagnostic]),
    };
    Ok(Outcome { result, diagnostics, sources: Rc::new(sources) })
}

fn assemble_file(file: &SourceFile, name: &str) -> std::result::Result<Assembly, Diagnostic> {
    file.encoding_error().map_or(Ok(()), Err)?;
    let (image, pdb) = rclr_assembler::text::assemble(&file.path, name, &file.text).map_err(|error| {
        let span = Span::new(file.start + error.place.start as u32, file.start + error.place.end as u32);
        if error.is_unsupported {
            Diagnostic::unsupported(span, error.message)
        } else {
            Diagnostic::new(SYNTAX_ERROR, Severity::Error, span, error.message)
        }
    })?;
    Ok(Assembly { image, pdb })
}
