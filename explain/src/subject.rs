use rclr_loader::pdb::{Pdb, SequencePoint};
use rclr_loader::{Module, Table, Token};
use rclr_syntax::SourceMap;
use rustc_hash::FxHashMap;

/// The program that a view is about: its assembly, and whatever is known of its source.
pub struct Subject<'a> {
    pub module: &'a Module<'a>,
    pub pdb: Option<Pdb<'a>>,
    pub sources: &'a SourceMap,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SourceLine<'a> {
    pub path: String,
    pub number: u32,
    /// Empty if the file is not at hand.
    pub text: &'a str,
}

impl<'a> Subject<'a> {
    /// The methods that a user means by `Add`, `Cart.Add` or `Shop.Cart::Add`. `Main` finds top-level statements too,
    /// and any name finds the lambdas, local functions and state machines that were made from that method. A local
    /// function is also found by its own name.
    pub fn methods_named(&self, wanted: &str) -> Vec<Token> {
        let wanted = format!(".{}", wanted.replace("::", "."));
        let (owner, member) = wanted.rsplit_once('.').unwrap_or_default();
        let marks = [format!("<{member}>"), format!(">g__{member}|")];
        let is_meant = |&method: &Token| {
            let name = format!(".{}", self.method_name(method));
            let is_made_from_it = marks.iter().any(|mark| name.contains(mark));
            name.ends_with(&wanted) || (is_made_from_it && name.contains(&format!("{owner}.")))
        };
        self.module.tokens(Table::MethodDef).filter(is_meant).collect()
    }

    /// `Namespace.Outer.Inner.Method`, without the counts of type parameters.
    pub fn method_name(&self, method: Token) -> String {
        let module = self.module;
        let classes = std::iter::successors(Some(module.owner(method)), |&inner| module.enclosing_type(inner));
        let names = classes.map(|class| module.type_def(class)).flat_map(|row| [row.name, row.namespace]);
        let mut parts: Vec<_> =
            names.filter_map(|name| name.split('`').next()).filter(|name| !name.is_empty()).collect();
        parts.reverse();
        parts.push(module.member_name(method));
        parts.join(".")
    }

    /// By slot. Of several that share one, the first.
    pub fn local_names(&self, method: Token) -> FxHashMap<u16, &'a str> {
        self.pdb.iter().flat_map(|pdb| pdb.locals(method)).rev().map(|local| (local.slot, local.name)).collect()
    }

    pub fn sequence_points(&self, method: Token) -> Vec<SequencePoint> {
        self.pdb.as_ref().and_then(|pdb| pdb.sequence_points(method).ok()).unwrap_or_default()
    }

    /// The line on which a point's statement starts.
    pub fn source_line(&self, point: &SequencePoint) -> Option<SourceLine<'a>> {
        let number = point.source.as_ref()?.start.line;
        let path = self.pdb.as_ref()?.document_name(point.document).ok()?;
        let file = self.sources.files().iter().find(|file| file.path == path);
        Some(SourceLine { text: file.map_or("", |file| &file.text[file.line_range(number)]), path, number })
    }
}
