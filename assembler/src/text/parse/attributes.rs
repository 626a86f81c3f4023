//! The arguments of an attribute, spelled out between braces and turned into the bytes of II.23.3:
//!
//! ```text
//! { string('text') int32[2](1 2) object(bool(true)) property enum Color Tint = int32(1) }
//! ```
//!
//! Each value names its own type, so the constructor's signature is not needed.

use rclr_loader::{Primitive, element};

use super::lexer::Kind;
use super::{Parser, Result};
use crate::blob::Put;

const PROLOG: u16 = 1;
const NULL_STRING: u8 = 0xFF;

impl Parser<'_> {
    pub(super) fn attribute_arguments(&mut self) -> Result<Vec<u8>> {
        let (mut out, mut named, mut count) = (PROLOG.to_le_bytes().to_vec(), Vec::new(), 0u16);
        self.expect("{")?;
        while !matches!(self.peek(0), "field" | "property" | "}") {
            out.extend(self.argument()?.1);
        }
        while !self.eat("}") {
            let is_field = self.eat("field");
            if !is_field {
                self.expect("property")?;
            }
            named.push(if is_field { element::NAMED_FIELD } else { element::NAMED_PROPERTY });
            named.extend(self.declared_type()?);
            named.put_blob(self.name()?.as_bytes());
            self.expect("=")?;
            named.extend(self.argument()?.1);
            count = count.saturating_add(1);
        }
        out.put_u16(count);
        Ok([out, named].concat())
    }

    /// The type of a field or a property, as the blob spells it.
    fn declared_type(&mut self) -> Result<Vec<u8>> {
        let mut spelled = vec![if self.eat("enum") { element::ENUM } else { self.element_code()? }];
        if spelled == [element::ENUM] {
            spelled.put_blob(self.reflection_name()?.as_bytes());
        }
        if self.eat("[ ]") {
            spelled.insert(0, element::VECTOR);
        }
        Ok(spelled)
    }

    fn element_code(&mut self) -> Result<u8> {
        match self.primitive() {
            Some(Primitive::Object) => Ok(element::BOXED),
            Some(primitive) => Ok(primitive as u8),
            None if self.eat("type") => Ok(element::SYSTEM_TYPE),
            None => self.expected("the type of an argument, such as 'int32' or 'string'"),
        }
    }

    /// The bytes that name a value's type, and those of the value.
    fn argument(&mut self) -> Result<(Vec<u8>, Vec<u8>)> {
        if self.eat("bytearray") {
            return Ok((Vec::new(), self.bytes()?));
        }
        let (code, mut value) = (self.element_code()?, Vec::new());
        let length = self.bracketed::<u32>()?;
        value.extend(length.iter().flat_map(|length| length.to_le_bytes()));
        self.expect("(")?;
        for _ in 0..length.unwrap_or(1) {
            self.element(code, &mut value)?;
        }
        self.expect(")")?;
        Ok((length.map(|_| element::VECTOR).into_iter().chain([code]).collect(), value))
    }

    fn element(&mut self, code: u8, out: &mut Vec<u8>) -> Result<()> {
        match Primitive::from_code(code) {
            _ if code == element::BOXED => {
                let (ty, value) = self.nested(Self::argument)?;
                out.extend([ty, value].concat());
            }
            Some(Primitive::String) | None if self.eat("nullref") => out.push(NULL_STRING),
            Some(Primitive::String) if self.kind() == Kind::QuotedName => out.put_blob(self.name()?.as_bytes()),
            Some(Primitive::String) => return self.expected("text in single quotes, or 'nullref'"),
            Some(primitive) => out.extend(self.bare_number(primitive)?),
            None => out.put_blob(self.reflection_name()?.as_bytes()),
        }
        Ok(())
    }

    /// A type's name as `Type.GetType` takes it: `class 'Outer+Inner, Library'`, or else `[Library]Outer/Inner`.
    fn reflection_name(&mut self) -> Result<String> {
        if self.eat("class") {
            return self.name();
        }
        let mut assembly = String::new();
        if self.eat("[") {
            assembly = format!(", {}", self.name()?);
            self.expect("]")?;
        }
        let mut name = self.name()?;
        while self.eat("/") {
            name += &format!("+{}", self.name()?);
        }
        Ok(name + &assembly)
    }
}
