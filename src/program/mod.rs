//! Turns the PROGRAM on the command line into an assembly, whatever form it comes in.

mod csharp;
mod il;
mod project;
mod properties;

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::OnceLock;
use std::{fs, io};

use rclr_emit::{Assembly, Configuration, Outcome, Sources};
use rclr_explain::Subject;
use rclr_loader::Module;
use rclr_loader::pdb::Pdb;
use rclr_syntax::{Diagnostic, Format, SourceMap};

use crate::failure::{Failure, Result};

/// Above any real source file or assembly.
const MAX_FILE_SIZE: u64 = 256 << 20;

/// How to compile, and how to report.
#[derive(Clone)]
pub struct Settings {
    pub configuration: Configuration,
    pub defines_debug: bool,
    pub messages: Format,
    /// By default, the name of the program's file or folder.
    pub assembly_name: Option<String>,
}

impl Settings {
    pub fn new(configuration: Configuration) -> Self {
        let colour = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
        let defines_debug = configuration == Configuration::Debug;
        Self { configuration, defines_debug, messages: Format::Human { colour }, assembly_name: None }
    }

    /// Shows the diagnostics, and gives the result if there is one.
    pub fn report<T>(&self, outcome: Outcome<T>) -> Result<(T, Rc<SourceMap>)> {
        let text = rclr_syntax::render(&outcome.sources, &outcome.diagnostics, self.messages);
        match self.messages {
            Format::Json => io::stdout().write_all(text.as_bytes())?,
            _ => io::stderr().write_all(text.as_bytes())?,
        }
        Ok((outcome.result.ok_or(Failure::Diagnosed)?, outcome.sources))
    }
}

/// An assembly in memory, where it stays until the process ends.
pub struct Program {
    pub path: PathBuf,
    pub image: &'static [u8],
    pub pdb: Option<&'static [u8]>,
    /// Empty if the program came already compiled.
    pub sources: Rc<SourceMap>,
}

#[derive(PartialEq, Eq)]
enum Form {
    CSharp,
    IlText,
    Assembly,
}

impl Form {
    fn of(path: &Path) -> Self {
        match path {
            _ if path.is_dir() => Self::CSharp,
            _ if has_extension(path, "dll") || has_extension(path, "exe") => Self::Assembly,
            _ if has_extension(path, "il") => Self::IlText,
            _ => Self::CSharp,
        }
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

impl Program {
    pub fn load(path: &Path, settings: &Settings) -> Result<Self> {
        let outcome = match Form::of(path) {
            Form::Assembly => return Self::read_assembly(path),
            Form::IlText => il::assemble(path, settings)?,
            Form::CSharp => rclr_emit::compile(csharp::gather(path, settings)?, references(), settings.configuration),
        };
        Self::from_outcome(path, outcome, settings)
    }

    fn from_outcome(path: &Path, outcome: Outcome<Assembly>, settings: &Settings) -> Result<Self> {
        let (assembly, sources) = settings.report(outcome)?;
        Ok(Self { path: path.into(), image: assembly.image.leak(), pdb: Some(assembly.pdb.leak()), sources })
    }

    fn read_assembly(path: &Path) -> Result<Self> {
        // The PDB only adds line numbers, so a program runs without one, or with one in Windows's older format.
        let pdb = fs::read(path.with_extension("pdb")).ok().filter(|bytes| Pdb::parse(bytes).is_ok());
        let program =
            Self { path: path.into(), image: read(path)?.leak(), pdb: pdb.map(|b| &*b.leak()), sources: Rc::default() };
        Module::parse(program.image).map_err(|error| program.unloadable(error))?;
        Ok(program)
    }

    pub fn is_csharp(&self) -> bool {
        Form::of(&self.path) == Form::CSharp
    }

    pub fn is_prebuilt(&self) -> bool {
        Form::of(&self.path) == Form::Assembly
    }

    /// The same source in another configuration. Its warnings have been shown already.
    pub fn recompiled(&self, configuration: Configuration) -> Result<Self> {
        let settings = Settings::new(configuration);
        let mut outcome = rclr_emit::compile(csharp_sources(&self.path, &settings)?, references(), configuration);
        outcome.diagnostics.retain(Diagnostic::is_error);
        Self::from_outcome(&self.path, outcome, &settings)
    }

    /// The program as the views see it. For an assembly, the source is whichever files its PDB names that still exist.
    pub fn subject(&self) -> Result<Subject<'_>> {
        let module = Box::leak(Box::new(Module::parse(self.image).map_err(|error| self.unloadable(error))?));
        let pdb = self.pdb.and_then(|bytes| Pdb::parse(bytes).ok());
        let mut sources = &*self.sources;
        if let Some(pdb) = pdb.as_ref().filter(|_| sources.files().is_empty()) {
            let mut found = SourceMap::new();
            for path in pdb.document_names().filter(|path| Path::new(path).is_file()) {
                read(Path::new(&path)).iter().for_each(|bytes| _ = found.add_bytes(&path, bytes));
            }
            sources = Box::leak(Box::new(found));
        }
        Ok(Subject { module, pdb, sources })
    }

    pub fn unloadable(&self, reason: impl std::fmt::Display) -> Failure {
        Failure::Program(format!("cannot load '{}': {reason}", self.path.display()))
    }
}

/// The files of a C# program, for a command that works on source.
pub fn csharp_sources(path: &Path, settings: &Settings) -> Result<Sources> {
    if Form::of(path) != Form::CSharp {
        return Err(Failure::Call(format!("this command needs C# source, and '{}' is IL", path.display())));
    }
    csharp::gather(path, settings)
}

pub fn find_methods(subject: &Subject<'_>, name: &str) -> Result<Vec<rclr_loader::Token>> {
    let methods = subject.methods_named(name);
    if methods.is_empty() { Err(Failure::Call(format!("the program has no method '{name}'"))) } else { Ok(methods) }
}

/// What every program may use: the class library.
pub fn references() -> Vec<Module<'static>> {
    vec![Module::parse_trusted(rclr_corlib_image::IMAGE).expect("the class library was checked when it was built")]
}

fn assembly_name(path: &Path, settings: &Settings) -> String {
    let from_path = || Some(std::path::absolute(path).ok()?.file_stem()?.to_string_lossy().into_owned());
    settings.assembly_name.clone().or_else(|| from_path().filter(|_| path != "-")).unwrap_or_else(|| "program".into())
}

/// The bytes of a file that should hold text. No text has two zeros in a row, unless it is UTF-16 and says so.
fn read_source(path: &Path) -> Result<Vec<u8>> {
    let bytes = read(path)?;
    let head = &bytes[..bytes.len().min(4096)];
    let has_zeros = head.get(1) == Some(&0) || head.windows(2).any(|pair| pair == [0, 0]);
    if has_zeros && encoding_rs::Encoding::for_bom(head).is_none() {
        let reason = "is a binary file, not source text (which is UTF-8, or UTF-16 with a byte order mark)";
        return Err(Failure::Program(format!("'{}' {reason}", path.display())));
    }
    Ok(bytes)
}

/// The bytes of a file, or for `-` those of standard input.
fn read(path: &Path) -> Result<Vec<u8>> {
    // Standard input can be read only once, and a program may be compiled twice.
    static STANDARD_INPUT: OnceLock<Vec<u8>> = OnceLock::new();
    match STANDARD_INPUT.get() {
        _ if path != "-" => read_limited(path),
        Some(bytes) => Ok(bytes.clone()),
        None => read_limited(path).map(|bytes| STANDARD_INPUT.get_or_init(|| bytes).clone()),
    }
}

fn read_limited(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let source: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(fs::File::open(path)?) };
        let mut bytes = Vec::new();
        source.take(MAX_FILE_SIZE + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    match read() {
        Ok(bytes) if bytes.len() as u64 > MAX_FILE_SIZE => {
            Err(Failure::Program(format!("'{}' is larger than {} MB", path.display(), MAX_FILE_SIZE >> 20)))
        }
        result => result.map_err(|error| Failure::file("read", path, error)),
    }
}
