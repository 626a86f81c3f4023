//! How types, members and literals are spelled in IL text.

use std::fmt::Write;

use rclr_loader::{ArrayShape, Error, Metadata, MethodSig, Result, Table, Token, TypeSig};

use super::keywords::{CONVENTIONS, is_reserved};

/// Spells the tokens and signatures of one assembly.
#[derive(Clone, Copy)]
pub struct Names<'m> {
    pub metadata: &'m Metadata<'m>,
}

impl Names<'_> {
    /// The operand of an instruction: a type, a field, a method, a `calli` signature or a string.
    pub fn token(self, token: Token) -> Result<String> {
        let metadata = self.metadata;
        if !metadata.contains(token) {
            return Err(Error::Malformed(format!("an instruction holds the token {token:?}, which names nothing")));
        }
        match token.table() {
            None => Ok(string_literal(&metadata.user_string(token)?.collect::<Vec<_>>())),
            Some(Table::TypeDef | Table::TypeRef | Table::TypeSpec) => self.type_token(token),
            Some(Table::StandAloneSig) => {
                self.call(&metadata.method_signature(metadata.stand_alone_sig(token).signature)?, "")
            }
            _ if self.is_field(token) => self.field(token),
            _ => self.method(token),
        }
    }

    pub fn is_field(self, token: Token) -> bool {
        token.is(Table::Field) || (token.is(Table::MemberRef) && self.metadata.is_field_ref(token))
    }

    pub fn type_token(self, token: Token) -> Result<String> {
        if token.is(Table::TypeSpec) {
            self.type_sig(&self.metadata.type_signature(self.metadata.type_spec(token).signature)?)
        } else {
            Ok(self.class(token))
        }
    }

    /// A `TypeDef` or a `TypeRef`: `[Assembly]Namespace.Outer/Inner`.
    pub fn class(self, token: Token) -> String {
        let metadata = self.metadata;
        let own = self.own_name(token);
        let scope = if token.is(Table::TypeDef) {
            metadata.enclosing_type(token)
        } else {
            Some(metadata.type_ref(token).scope)
        };
        match scope.and_then(|scope| Some((scope, scope.non_nil()?.table()?))) {
            Some((outer, Table::TypeDef | Table::TypeRef)) => format!("{}/{own}", self.class(outer)),
            Some((assembly, Table::AssemblyRef)) => {
                format!("[{}]{own}", identifier(metadata.assembly_ref(assembly).name))
            }
            _ => own,
        }
    }

    pub(super) fn own_name(self, token: Token) -> String {
        match self.metadata.type_name(token).unwrap_or_default() {
            ("", name) => identifier(name),
            (namespace, name) => format!("{}.{}", identifier(namespace), identifier(name)),
        }
    }

    pub fn type_sig(self, sig: &TypeSig) -> Result<String> {
        Ok(match sig {
            TypeSig::Primitive(primitive) => primitive.il_name().into(),
            TypeSig::Named { token, is_value_type, arguments } => {
                let kind = if *is_value_type { "valuetype" } else { "class" };
                format!("{kind} {}{}", self.class(*token), self.type_arguments(arguments)?)
            }
            TypeSig::TypeParam(number) => format!("!{number}"),
            TypeSig::MethodParam(number) => format!("!!{number}"),
            TypeSig::Vector(item) => self.type_sig(item)? + "[]",
            TypeSig::Array(item, shape) => format!("{}[{}]", self.type_sig(item)?, bounds(shape)),
            TypeSig::Pointer(target) => self.type_sig(target)? + "*",
            TypeSig::ByRef(target) => self.type_sig(target)? + "&",
            TypeSig::Pinned(inner) => self.type_sig(inner)? + " pinned",
            TypeSig::FunctionPointer(method) => format!("method {}", self.call(method, " *")?),
            TypeSig::Modified { required, modifier, inner } => {
                format!(
                    "{} {}({})",
                    self.type_sig(inner)?,
                    if *required { "modreq" } else { "modopt" },
                    self.class(*modifier)
                )
            }
        })
    }

    fn list(self, types: &[TypeSig]) -> Result<Vec<String>> {
        types.iter().map(|each| self.type_sig(each)).collect()
    }

    fn type_arguments(self, types: &[TypeSig]) -> Result<String> {
        Ok(if types.is_empty() { String::new() } else { format!("<{}>", self.list(types)?.join(", ")) })
    }

    /// A signature with `name` between its result and its parameters.
    pub(super) fn call(self, sig: &MethodSig, name: &str) -> Result<String> {
        let mut params = self.list(&sig.params)?;
        if let Some(position) = sig.varargs_from {
            params.insert(position, "...".into());
        }
        Ok(format!("{}{}{name}({})", convention(sig), self.type_sig(&sig.returns)?, params.join(", ")))
    }

    pub fn field(self, token: Token) -> Result<String> {
        let (name, signature) = self.member(token)?;
        Ok(format!("{} {name}", self.type_sig(&self.metadata.field_signature(signature)?)?))
    }

    pub fn method(self, token: Token) -> Result<String> {
        let metadata = self.metadata;
        let instantiation = token.is(Table::MethodSpec).then(|| metadata.method_spec(token));
        let (name, signature) = self.member(instantiation.map_or(token, |spec| spec.method))?;
        let sig = metadata.method_signature(signature)?;
        let arguments = match instantiation {
            Some(spec) => self.type_arguments(&metadata.type_arguments(spec.arguments)?)?,
            None if sig.generic_arity > 0 => format!("<[{}]>", sig.generic_arity),
            None => String::new(),
        };
        self.call(&sig, &format!(" {name}{arguments}"))
    }

    /// `Owner::name`, and the signature.
    fn member(&self, token: Token) -> Result<(String, &[u8])> {
        let metadata = self.metadata;
        let (parent, name, signature) = match token.table() {
            Some(Table::Field) => (metadata.owner(token), metadata.field(token).name, metadata.field(token).signature),
            Some(Table::MethodDef) => {
                (metadata.owner(token), metadata.member_name(token), metadata.method_def(token).signature)
            }
            _ => {
                let row = metadata.member_ref(token);
                (
                    if row.parent.is(Table::MethodDef) { metadata.owner(row.parent) } else { row.parent },
                    row.name,
                    row.signature,
                )
            }
        };
        let is_global = parent == super::listing::MODULE_TYPE;
        let owner = if is_global { String::new() } else { self.type_token(parent)? + "::" };
        Ok((owner + &identifier(name), signature))
    }
}

pub(super) fn convention(sig: &MethodSig) -> String {
    let special = CONVENTIONS.iter().find(|(_, each)| *each == sig.convention).map(|(phrase, _)| *phrase);
    let words = [sig.has_this.then_some("instance"), sig.explicit_this.then_some("explicit"), special];
    words.into_iter().flatten().flat_map(|word| [word, " "]).collect()
}

fn bounds(shape: &ArrayShape) -> String {
    let dimension = |index: usize| match (shape.lower_bounds.get(index), shape.sizes.get(index)) {
        (Some(lower), Some(&size)) => format!("{lower}...{}", i64::from(*lower) + i64::from(size) - 1),
        (None, Some(size)) => size.to_string(),
        (Some(lower), None) => format!("{lower}..."),
        (None, None) => if shape.rank == 1 { "..." } else { "" }.into(),
    };
    (0..shape.rank as usize).map(dimension).collect::<Vec<_>>().join(",")
}

/// A name, in single quotes if it would not otherwise be read as one.
pub(super) fn identifier(name: &str) -> String {
    let is_part = |part: &str| {
        part.starts_with(|first: char| !first.is_ascii_digit())
            && part.chars().all(|each| each.is_alphanumeric() || "_$@`?".contains(each))
    };
    let is_plain = matches!(name, ".ctor" | ".cctor") || (name.split('.').all(is_part) && !is_reserved(name));
    if is_plain { name.into() } else { quoted(name, '\'') }
}

/// Text that has no readable form, such as half a surrogate pair, is written as its bytes.
pub(super) fn string_literal(units: &[u16]) -> String {
    match String::from_utf16(units) {
        Ok(text) if text.chars().all(|each| each.is_ascii() || !each.is_control()) => quoted(&text, '"'),
        _ => format!("bytearray {}", bytes(&units.iter().flat_map(|unit| unit.to_le_bytes()).collect::<Vec<_>>())),
    }
}

fn quoted(text: &str, quote: char) -> String {
    let mut out = String::from(quote);
    for character in text.chars() {
        match character {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if character == quote || character == '\\' => out.extend(['\\', character]),
            _ if character.is_control() => _ = write!(out, "\\{:03o}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out.push(quote);
    out
}

pub(super) fn bytes(bytes: &[u8]) -> String {
    format!("({})", bytes.iter().map(|byte| format!("{byte:02X}")).collect::<Vec<_>>().join(" "))
}
