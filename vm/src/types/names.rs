//! The names of types and members, as .NET prints them.

use std::fmt::{self, Display, Formatter};

use super::{Assembly, Definition, Field, Method, Shape, Ty};

impl Ty {
    /// The name without namespace, enclosing type or arguments, as `Type.Name` gives it: ``List`1``, `Int32[]`.
    pub fn name(self) -> String {
        match (self.shape, self.element()) {
            (Shape::Named { definition, .. }, _) => definition.name.to_owned(),
            (_, Some(element)) => element.name() + &self.suffix(),
            _ => self.to_string(),
        }
    }

    /// What follows the element type's name.
    fn suffix(self) -> String {
        match self.shape {
            Shape::Vector(_) => "[]".to_owned(),
            Shape::Grid { rank: 1, .. } => "[*]".to_owned(),
            Shape::Grid { rank, .. } => format!("[{}]", ",".repeat(rank as usize - 1)),
            Shape::Pointer(_) => "*".to_owned(),
            Shape::ByRef(_) => "&".to_owned(),
            Shape::Named { .. } | Shape::Parameter { .. } => String::new(),
        }
    }
}

/// As `Type.ToString` gives it: ``System.Collections.Generic.List`1[System.Int32]``.
impl Display for Ty {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.shape {
            Shape::Named { definition, arguments: [] } => definition.fmt(f),
            Shape::Named { definition, arguments } => write!(f, "{definition}[{}]", joined(arguments)),
            Shape::Parameter { assembly, token } => f.write_str(assembly.module.generic_param(token).name),
            Shape::Vector(element) | Shape::Grid { element, .. } | Shape::Pointer(element) | Shape::ByRef(element) => {
                write!(f, "{element}{}", self.suffix())
            }
        }
    }
}

/// The full name: `System.Environment+SpecialFolder`.
impl Display for Definition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const MAX_NESTING: usize = 256;
        let module = self.module();
        let enclosing = std::iter::successors(Some(self.token), |&token| module.enclosing_type(token));
        let chain: Vec<_> = enclosing.take(MAX_NESTING).map(|token| module.type_def(token)).collect();
        for (index, row) in chain.iter().rev().enumerate() {
            let nesting = if index == 0 { "" } else { "+" };
            let dot = if row.namespace.is_empty() { "" } else { "." };
            write!(f, "{nesting}{}{dot}{}", row.namespace, row.name)?;
        }
        Ok(())
    }
}

impl Display for Method {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.owner, self.name)?;
        if self.is_generic() { write!(f, "[{}]", joined(self.arguments)) } else { Ok(()) }
    }
}

impl Display for Field {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.owner, self.name)
    }
}

impl Display for Assembly {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

fn joined(types: &[Ty]) -> String {
    types.iter().map(Ty::to_string).collect::<Vec<_>>().join(",")
}

impl Method {
    /// The names of the parameters other than `this`; empty for one that has none.
    pub fn parameter_names(self) -> Vec<&'static str> {
        let mut names = vec![""; self.signature().map_or(0, |signature| signature.declared().len())];
        if let Some((assembly, token)) = self.source() {
            for row in assembly.module.params(token).map(|row| assembly.module().param(row)) {
                if let Some(name) = names.get_mut(usize::from(row.sequence).wrapping_sub(1)) {
                    *name = row.name;
                }
            }
        }
        names
    }
}
