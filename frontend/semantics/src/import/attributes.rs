//! The attributes and constant values of imported symbols.

use rclr_loader::schema::CustomAttributeRow;
use rclr_loader::{ArgumentType, AttributeValue as Stored, Primitive, Table, Token};
use rclr_syntax::{Name, Span};

use super::signatures::{Generics, special_type};
use crate::{
    Attribute, AttributeValue, Compilation, Constant, Decimal, Member, ModuleId, NamedArgument, SpecialType, Symbol,
    TypeDefId, TypeId, WellKnownType,
};

impl Compilation {
    /// The row that carries the attributes of `symbol`, which was imported from `row` of its own table.
    pub(crate) fn attribute_parent(&self, symbol: Symbol, module: ModuleId, row: u32) -> Token {
        let table = match symbol {
            Symbol::Assembly => Table::Assembly,
            Symbol::Module => Table::Module,
            Symbol::Member(Member::Type(_)) => Table::TypeDef,
            Symbol::Member(Member::Method(_)) => Table::MethodDef,
            Symbol::Member(Member::Field(_)) => Table::Field,
            Symbol::Member(Member::Property(_)) => Table::Property,
            Symbol::Member(Member::Event(_)) => Table::Event,
            Symbol::Return(_) => return self.param_row(module, Token::new(Table::MethodDef, row), 0),
            Symbol::Param(_) => Table::Param,
            Symbol::TypeParam(_) => Table::GenericParam,
        };
        Token::new(table, row)
    }

    /// The class of each attribute on `parent`.
    pub(super) fn attribute_classes(&self, module: ModuleId, parent: Token) -> impl Iterator<Item = Token> {
        let metadata = self.module(module);
        metadata.attributes(parent).map(|row| metadata.attribute_type(&row))
    }

    pub(super) fn token_is(&self, module: ModuleId, ty: Token, known: WellKnownType) -> bool {
        self.module(module).is_type_named(ty, known.namespace(), known.metadata_name())
    }

    pub(crate) fn token_has_attribute(&self, module: ModuleId, parent: Token, known: WellKnownType) -> bool {
        // A symbol is asked about many attributes, and most have none.
        let mut classes = self.references.attribute_classes.borrow_mut();
        let classes =
            classes.entry((module, parent)).or_insert_with(|| self.attribute_classes(module, parent).collect());
        classes.iter().any(|&class| self.token_is(module, class, known))
    }

    pub(crate) fn token_attributes(&self, module: ModuleId, parent: Token, known: WellKnownType) -> Vec<Attribute> {
        let metadata = self.module(module);
        let rows = metadata.attributes(parent).filter(|row| self.token_is(module, metadata.attribute_type(row), known));
        rows.filter_map(|row| self.import_attribute(module, &row)).collect()
    }

    fn import_attribute(&self, module: ModuleId, row: &CustomAttributeRow<'static>) -> Option<Attribute> {
        let metadata = self.module(module);
        let class = self.import_type(module, metadata.attribute_type(row))?;
        let decoder = Decoder { cx: self, module, class };
        let stored = metadata.attribute_arguments(row, &|ty| decoder.underlying_primitive(ty)).ok()?;
        let types: Vec<_> = metadata.attribute_parameter_types(row).ok()?.iter().map(|ty| decoder.ty(ty)).collect();
        let takes_types = |&constructor: &_| self.signature(constructor).params.iter().map(|p| p.ty).eq(types.clone());
        let named = stored.named.iter().map(|argument| {
            let ty = decoder.ty(&argument.declared_type);
            let value = decoder.value(ty, &argument.value);
            NamedArgument { name: Name::new(argument.name), is_field: argument.is_field, ty, value }
        });
        Some(Attribute {
            constructor: self.constructors(self.self_type(class)).find(takes_types)?,
            args: types.iter().zip(&stored.positional).map(|(&ty, value)| decoder.value(ty, value)).collect(),
            named: named.collect(),
            span: Span::NONE,
        })
    }

    /// The value of a constant field, or the default of a parameter.
    pub(crate) fn import_constant(&self, symbol: Symbol, module: ModuleId, row: u32) -> Option<Constant> {
        let parent = self.attribute_parent(symbol, module, row);
        let Some(stored) = self.module(module).constant_of(parent) else { return self.decimal_constant(symbol) };
        match stored.primitive() {
            None => Some(Constant::Null),
            Some(Primitive::String) => Some(Constant::String(stored.utf16().into())),
            Some(primitive) => number(special_type(primitive), &stored.number()?),
        }
    }

    /// Metadata has no `decimal` constants, so an attribute holds the scale, the sign and three words.
    pub(crate) fn decimal_constant(&self, symbol: Symbol) -> Option<Constant> {
        let attribute = self.find_attribute(symbol, WellKnownType::DecimalConstantAttribute)?;
        let words = attribute.args.iter().map(|word| Some(word.as_integer()? as u32)).collect::<Option<Vec<_>>>()?;
        let [scale, sign, high, middle, low] = words[..] else { return None };
        Some(Constant::Decimal(Decimal::from_bits([low, middle, high, scale << 16 | u32::from(sign != 0) << 31])))
    }
}

fn number(ty: SpecialType, stored: &Stored<'_>) -> Option<Constant> {
    match (ty, stored) {
        (SpecialType::Boolean, Stored::Integer(value)) => Some(Constant::Bool(*value != 0)),
        (_, Stored::Integer(value)) => Constant::integer(ty, *value),
        (SpecialType::Single, Stored::Real(value)) => Some(Constant::F32(*value as f32)),
        (_, Stored::Real(value)) => Some(Constant::F64(*value)),
        _ => None,
    }
}

/// Turns the arguments of one attribute from the loader's terms into the compiler's.
struct Decoder<'c> {
    cx: &'c Compilation,
    module: ModuleId,
    class: TypeDefId,
}

impl Decoder<'_> {
    fn ty(&self, stored: &ArgumentType<'_>) -> TypeId {
        let cx = self.cx;
        match stored {
            ArgumentType::Primitive(primitive) => cx.special(special_type(*primitive)),
            ArgumentType::SystemType => cx.well_known_type(WellKnownType::Type, &[], Span::NONE),
            ArgumentType::Enum(token) => Generics::of(cx, self.module, self.class.into()).type_of_token(*token),
            ArgumentType::EnumByName(name) => self.type_named(name).unwrap_or(TypeId::ERROR),
            ArgumentType::Array(element) => cx.array_of(self.ty(element)),
        }
    }

    /// Resolves `Namespace.Outer+Inner, Assembly`.
    fn type_named(&self, name: &str) -> Option<TypeId> {
        let mut path = name.split(',').next()?.split('+');
        let outermost = path.next()?;
        let (namespace, name) = outermost.rsplit_once('.').unwrap_or(("", outermost));
        let def = path.try_fold(self.cx.find_imported_type(namespace, name)?, |outer, inner| {
            self.cx.nested_types(outer).iter().copied().find(|&nested| self.cx.metadata_name(nested) == inner)
        })?;
        Some(self.cx.self_type(def))
    }

    fn underlying_primitive(&self, stored: &ArgumentType<'_>) -> Option<Primitive> {
        let underlying = self.cx.special_type(self.cx.enum_underlying(self.ty(stored))?)?;
        Primitive::ALL.iter().copied().find(|&primitive| special_type(primitive) == underlying)
    }

    fn value(&self, ty: TypeId, stored: &Stored<'_>) -> AttributeValue {
        let cx = self.cx;
        match stored {
            Stored::Null => AttributeValue::Constant(ty, Constant::Null),
            Stored::String(text) => AttributeValue::Constant(ty, Constant::string(text)),
            Stored::Integer(_) | Stored::Real(_) => {
                let value = cx.special_type(cx.strip_enum(ty)).and_then(|special| number(special, stored));
                AttributeValue::Constant(ty, value.unwrap_or(Constant::Null))
            }
            Stored::Type(name) => AttributeValue::Type(self.type_named(name).unwrap_or(TypeId::ERROR)),
            Stored::Array(items) => {
                let element = cx.array_element(ty).unwrap_or(TypeId::ERROR);
                AttributeValue::Array(element, items.iter().map(|item| self.value(element, item)).collect())
            }
            Stored::Boxed(actual, value) => self.value(self.ty(actual), value),
        }
    }
}
