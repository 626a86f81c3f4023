//! The names of types and members, as .NET prints them.

use std::fmt::{self, Display, Formatter};

use rclr_loader::{MethodSig, Primitive, TypeSig};

use super::{Assembly, Definition, Field, Method, Shape, Ty, with_enough_stack};

impl Ty {
    /// The name without namespace, enclosing type or arguments, as `Type.Name` gives it: ``List`1``, `Int32[]`.
    pub fn name(self) -> String {
        match (self.shape, self.element()) {
            (Shape::Named { definition, .. }, _) => definition.name.to_owned(),
            (Shape::FunctionPointer { .. }, _) => String::new(),
            (_, Some(element)) => with_enough_stack(|| element.name()) + &self.suffix(),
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
            Shape::Named { .. } | Shape::FunctionPointer { .. } | Shape::Parameter { .. } => String::new(),
        }
    }
}

/// As `Type.ToString` gives it: ``System.Collections.Generic.List`1[System.Int32]``.
impl Display for Ty {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        with_enough_stack(|| match self.shape {
            Shape::Named { definition, arguments: [] } => definition.fmt(f),
            Shape::Named { definition, .. } if self.extent.is_too_long_to_name() => write!(f, "{definition}[...]"),
            Shape::Named { definition, arguments } => write!(f, "{definition}[{}]", Joined(arguments, ",")),
            Shape::FunctionPointer { parameters, returns, .. } => write!(f, "{returns}({})", Joined(parameters, ", ")),
            Shape::Parameter { assembly, token } => f.write_str(assembly.module.generic_param(token).name),
            Shape::Vector(element) | Shape::Grid { element, .. } | Shape::Pointer(element) | Shape::ByRef(element) => {
                write!(f, "{element}{}", self.suffix())
            }
        })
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
        if self.is_generic() { write!(f, "[{}]", Joined(self.arguments, ",")) } else { Ok(()) }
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

/// Types, and what to put between them.
struct Joined<'a>(&'a [Ty], &'a str);

impl Display for Joined<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Joined(types, separator) = *self;
        types
            .iter()
            .enumerate()
            .try_for_each(|(index, ty)| write!(f, "{}{ty}", if index == 0 { "" } else { separator }))
    }
}

/// Signatures, as .NET's messages spell them. That needs no type to load.
impl Assembly {
    pub(super) fn spell_parameters(self, signature: &MethodSig) -> String {
        signature.params.iter().map(|ty| self.spell(ty)).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn spell(self, ty: &TypeSig) -> String {
        match ty {
            TypeSig::Primitive(it @ (Primitive::String | Primitive::Object)) => format!("System.{}", it.type_name()),
            TypeSig::Primitive(primitive) => primitive.type_name().to_owned(),
            TypeSig::Named { token, arguments, .. } => {
                let (namespace, name) = self.module.type_name(*token).unwrap_or_default();
                let name = if namespace.is_empty() { name.to_owned() } else { format!("{namespace}.{name}") };
                let arguments = arguments.iter().map(|ty| self.spell(ty)).collect::<Vec<_>>().join(",");
                if arguments.is_empty() { name } else { format!("{name}<{arguments}>") }
            }
            TypeSig::TypeParam(index) => format!("!{index}"),
            TypeSig::MethodParam(index) => format!("!!{index}"),
            TypeSig::Vector(element) => self.spell(element) + "[]",
            TypeSig::Array(element, shape) => {
                format!("{}[{}]", self.spell(element), ",".repeat(shape.rank as usize - 1))
            }
            TypeSig::Pointer(target) => self.spell(target) + "*",
            TypeSig::ByRef(target) => self.spell(target) + " ByRef",
            TypeSig::FunctionPointer(it) => format!("{} ({})", self.spell(&it.returns), self.spell_parameters(it)),
            TypeSig::Modified { inner, .. } | TypeSig::Pinned(inner) => self.spell(inner),
        }
    }
}

impl Method {
    /// The method with its parameters: `Shop.Cart.Add(System.String, Int32)`.
    pub(super) fn described(self) -> String {
        let parameters = self.declared_signature().map(|(assembly, signature)| assembly.spell_parameters(&signature));
        format!("{self}({})", parameters.unwrap_or_default())
    }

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
