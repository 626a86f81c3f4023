//! The files of a program, and the settings under which they are compiled.

use rclr_semantics::Options;
use rclr_syntax::{Diagnostic, Name, ParseOptions, SourceMap, ast};

const IMPLICIT_USINGS: [&str; 6] =
    ["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Threading", "System.Threading.Tasks"];

const SYMBOLS: &str = "TRACE NET NET10_0 NETCOREAPP NET5_0_OR_GREATER NET6_0_OR_GREATER NET7_0_OR_GREATER \
    NET8_0_OR_GREATER NET9_0_OR_GREATER NET10_0_OR_GREATER NETCOREAPP1_0_OR_GREATER NETCOREAPP1_1_OR_GREATER \
    NETCOREAPP2_0_OR_GREATER NETCOREAPP2_1_OR_GREATER NETCOREAPP2_2_OR_GREATER NETCOREAPP3_0_OR_GREATER \
    NETCOREAPP3_1_OR_GREATER";

/// The defaults of a .NET 10 console project, without `DEBUG`.
pub fn console_options(assembly_name: &str) -> Options {
    Options {
        assembly_name: assembly_name.into(),
        symbols: SYMBOLS.split_whitespace().map(Name::new).collect(),
        implicit_usings: IMPLICIT_USINGS.map(String::from).into(),
        ..Options::default()
    }
}

/// Each file is parsed as it is added, so that the caller can follow its `#:include` directives.
pub struct Sources {
    pub map: SourceMap,
    pub options: Options,
    pub diagnostics: Vec<Diagnostic>,
    pub(crate) units: Vec<ast::CompilationUnit>,
}

impl Sources {
    pub fn new(options: Options) -> Self {
        Self { map: SourceMap::new(), options, diagnostics: Vec::new(), units: Vec::new() }
    }

    /// Adds a file as it was saved.
    pub fn add(&mut self, path: &str, bytes: &[u8]) -> &ast::CompilationUnit {
        let file = self.map.add_bytes(path, bytes);
        let options = ParseOptions { symbols: self.options.symbols.clone() };
        let (unit, diagnostics) = rclr_syntax::parse(&self.map, file, &options);
        self.diagnostics.extend(diagnostics);
        self.units.push_mut(unit)
    }
}
