//! IL text as a source language.

use std::path::Path;
use std::rc::Rc;

use rclr_emit::{Assembly, Outcome};
use rclr_syntax::{Code, Diagnostic, Severity, SourceFile, SourceMap, Span};
use rclr_vm::{Image, Method, Vm};

use super::{Settings, assembly_name, read_source};
use crate::failure::Result;
use crate::machine;

const SYNTAX_ERROR: Code = Code::Rclr(100);
const INVALID_IL: Code = Code::Rclr(101);

pub fn assemble(path: &Path, settings: &Settings) -> Result<Outcome<Assembly>> {
    let mut sources = SourceMap::new();
    let id = sources.add_bytes(path.to_string_lossy(), &read_source(path)?);
    let (result, diagnostics) = match assemble_file(sources.file(id), &assembly_name(path, settings)) {
        Ok(assembly) => {
            let errors = stack_errors(sources.file(id), &assembly);
            (errors.is_empty().then_some(assembly), errors)
        }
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

/// The VM's own analysis judges each method, so what passes here is what it can run. A generic method is judged only
/// when it runs, since its stack depends on its type arguments.
fn stack_errors(file: &SourceFile, assembly: &Assembly) -> Vec<Diagnostic> {
    let image = Image {
        bytes: assembly.image.clone(),
        pdb: Some(assembly.pdb.clone()),
        path: Some(file.path.clone().into()),
        is_trusted: false,
    };
    // This VM allocates nothing, and must leave the address space to the one that runs the program.
    let config = rclr_vm::Config { heap_limit: Some(16 << 20), ..machine::config() };
    let Ok(loaded) = Vm::new(config).and_then(|vm| vm.load(image)) else { return Vec::new() };
    let error = |method: Method| {
        let (offset, problem) = method.body().err()?.invalid_il.clone()?;
        let (_, position) = loaded.pdb()?.locate(method.source()?.1, offset)?;
        let line = file.line_range(position.line);
        let (column, _) = file.text[line.clone()].char_indices().nth(position.column as usize - 1)?;
        let start = line.start + column;
        let length = file.text[start..line.end].split_whitespace().next()?.len();
        let span = Span::new(file.start + start as u32, file.start + (start + length) as u32);
        Some(Diagnostic::new(INVALID_IL, Severity::Error, span, problem))
    };
    loaded.methods_with_il().filter(|method| !method.is_generic() && !method.owner.is_open).filter_map(error).collect()
}
