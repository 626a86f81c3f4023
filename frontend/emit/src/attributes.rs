//! Writes custom attributes and constants.

use std::cell::RefCell;

use rclr_assembler::blob;
use rclr_loader::schema::{ConstantRow, CustomAttributeRow};
use rclr_loader::{ArgumentType, AttributeValue as Stored, NamedArgument, Primitive, Token, element};
use rclr_semantics::{Attribute, AttributeValue, Compilation, Constant, Symbol, TypeDefId, TypeId, TypeKind};
use rclr_syntax::Name;

use crate::tokens::{Tokens, primitive, special_primitive};

impl Tokens<'_> {
    pub fn add_attributes(&mut self, symbol: impl Into<Symbol>, parent: Token) {
        self.write_attributes(&self.cx.emitted_attributes(symbol.into()), parent);
    }

    pub fn write_attributes(&mut self, attributes: &[Attribute], parent: Token) {
        for attribute in attributes {
            let value = match attribute.args.is_empty() && attribute.named.is_empty() {
                true => &blob::NO_ARGUMENTS[..],
                false => &Encoder { cx: self.cx, enums: RefCell::default() }.encode(attribute),
            };
            let constructor = self.method_token(attribute.constructor);
            self.assembly.metadata.add(CustomAttributeRow { parent, constructor, value });
        }
    }

    /// A `decimal` has no constant form: it is recorded by an attribute instead.
    pub fn add_constant(&mut self, constant: &Constant, parent: Token) {
        let (kind, value) = match (constant, constant.special_type().and_then(special_primitive)) {
            (Constant::Null, _) => (element::CLASS, vec![0; 4]),
            (Constant::String(units), _) => {
                (Primitive::String as u8, units.iter().flat_map(|unit| unit.to_le_bytes()).collect())
            }
            (_, Some(primitive)) => (primitive as u8, number_bytes(primitive, constant)),
            (_, None) => return,
        };
        self.assembly.metadata.add(ConstantRow { kind: kind.into(), parent, value: &value });
    }
}

/// The little-endian bytes of a `bool`, a `char` or a number.
pub(crate) fn number_bytes(primitive: Primitive, constant: &Constant) -> Vec<u8> {
    blob::number(primitive, &stored_constant(constant))
}

fn stored_constant(constant: &Constant) -> Stored<'static> {
    match *constant {
        Constant::Bool(value) => Stored::Integer(value.into()),
        Constant::F32(value) => Stored::Real(value.into()),
        Constant::F64(value) => Stored::Real(value),
        Constant::String(ref units) => Stored::String(Name::new(&String::from_utf16_lossy(units)).as_str()),
        ref other => other.as_integer().map_or(Stored::Null, Stored::Integer),
    }
}

struct Encoder<'c> {
    cx: &'c Compilation,
    /// The enums named so far, with the integer type of each.
    enums: RefCell<Vec<(ArgumentType<'static>, Primitive)>>,
}

impl Encoder<'_> {
    fn encode(&self, attribute: &Attribute) -> Vec<u8> {
        let params = &self.cx.signature(attribute.constructor).params;
        let positional = params.iter().zip(&attribute.args);
        let positional: Vec<_> =
            positional.map(|(p, value)| (self.argument_type(p.ty), self.value(p.ty, value))).collect();
        let named = attribute.named.iter().map(|argument| NamedArgument {
            is_field: argument.is_field,
            name: argument.name.as_str(),
            declared_type: self.argument_type(argument.ty),
            value: self.value(argument.ty, &argument.value),
        });
        let named: Vec<_> = named.collect();
        let enums = self.enums.borrow();
        blob::attribute(&positional, &named, &|wanted| {
            enums.iter().find(|(each, _)| each == wanted).map(|found| found.1)
        })
    }

    fn argument_type(&self, ty: TypeId) -> ArgumentType<'static> {
        let cx = self.cx;
        if let Some(primitive) = primitive(cx, cx.erase(ty)) {
            ArgumentType::Primitive(primitive)
        } else if let Some(item) = cx.vector_element(ty) {
            ArgumentType::Array(Box::new(self.argument_type(item)))
        } else if let Some(underlying) = cx.enum_underlying(ty).and_then(|underlying| primitive(cx, underlying)) {
            let named = ArgumentType::EnumByName(self.qualified_name(ty));
            self.enums.borrow_mut().push((named.clone(), underlying));
            named
        } else {
            ArgumentType::SystemType
        }
    }

    fn value(&self, declared: TypeId, value: &AttributeValue) -> Stored<'static> {
        let (actual, stored) = match value {
            AttributeValue::Constant(ty, constant) => (self.argument_type(*ty), stored_constant(constant)),
            AttributeValue::Type(ty) => (ArgumentType::SystemType, Stored::Type(self.qualified_name(*ty))),
            AttributeValue::Array(item, values) => (
                ArgumentType::Array(Box::new(self.argument_type(*item))),
                Stored::Array(values.iter().map(|each| self.value(*item, each)).collect()),
            ),
        };
        let object = ArgumentType::Primitive(Primitive::Object);
        let is_boxed = self.argument_type(declared) == object && actual != object;
        if is_boxed { Stored::Boxed(actual, Box::new(stored)) } else { stored }
    }

    /// The name by which reflection finds a type, with its assembly unless that is this one.
    fn qualified_name(&self, ty: TypeId) -> &'static str {
        let cx = self.cx;
        let ty = cx.erase(ty);
        let innermost = std::iter::successors(Some(ty), |&outer| cx.array_element(outer).or_else(|| cx.pointee(outer)));
        let def = innermost.last().and_then(|ty| cx.def_of(ty)).filter(|&def| cx.header(def).is_imported());
        let assembly = def.map(|def| format!(", {}", cx.home_assembly(def))).unwrap_or_default();
        Name::new(&(self.full_name(ty) + &assembly)).as_str()
    }

    fn full_name(&self, ty: TypeId) -> String {
        match self.cx.kind(ty) {
            TypeKind::Array { element, rank } => {
                format!("{}[{}]", self.full_name(element), ",".repeat(rank as usize - 1))
            }
            TypeKind::Pointer(target) => format!("{}*", self.full_name(target)),
            TypeKind::Named { def, args, .. } if args.is_empty() || ty == self.cx.self_type(def) => {
                self.definition_name(def)
            }
            TypeKind::Named { def, args, .. } => {
                let args: Vec<_> = args.iter().map(|&arg| format!("[{}]", self.qualified_name(arg))).collect();
                format!("{}[{}]", self.definition_name(def), args.join(","))
            }
            _ => self.cx.display(ty),
        }
    }

    fn definition_name(&self, def: TypeDefId) -> String {
        let (definition, name) = (self.cx.type_def(def), self.cx.metadata_name(def));
        match (definition.header.owner, self.cx.namespace(definition.namespace).full_name.as_str()) {
            (Some(outer), _) => format!("{}+{name}", self.definition_name(outer)),
            (None, "") => name.to_string(),
            (None, namespace) => format!("{namespace}.{name}"),
        }
    }
}
