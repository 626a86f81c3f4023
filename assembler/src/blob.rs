//! Encodes signatures (ECMA-335 II.23.2) and the arguments of attributes (II.23.3).

use rclr_loader::{
    ArgumentType, AttributeValue, CodedIndex, EnumResolver, MethodSig, NamedArgument, Primitive, Token, TypeSig,
    element,
};

/// Appends little-endian and compressed numbers to a buffer.
pub(crate) trait Put {
    fn put(&mut self, bytes: impl AsRef<[u8]>);

    fn put_u16(&mut self, value: u16) {
        self.put(value.to_le_bytes());
    }

    fn put_u32(&mut self, value: u32) {
        self.put(value.to_le_bytes());
    }

    fn put_compressed(&mut self, value: u32) {
        match value {
            ..0x80 => self.put([value as u8]),
            0x80..0x4000 => self.put((value as u16 | 0x8000).to_be_bytes()),
            _ => self.put((value | 0xC000_0000).to_be_bytes()),
        }
    }

    fn put_compressed_signed(&mut self, value: i32) {
        let rotated = (value << 1) as u32 | u32::from(value < 0);
        match value {
            -0x40..0x40 => self.put([rotated as u8 & 0x7F]),
            -0x2000..0x2000 => self.put((rotated as u16 & 0x3FFF | 0x8000).to_be_bytes()),
            _ => self.put((rotated & 0x1FFF_FFFF | 0xC000_0000).to_be_bytes()),
        }
    }

    fn put_blob(&mut self, bytes: &[u8]) {
        self.put_compressed(bytes.len() as u32);
        self.put(bytes);
    }

    fn align(&mut self, alignment: usize);
}

impl Put for Vec<u8> {
    fn put(&mut self, bytes: impl AsRef<[u8]>) {
        self.extend_from_slice(bytes.as_ref());
    }

    fn align(&mut self, alignment: usize) {
        self.resize(self.len().next_multiple_of(alignment), 0);
    }
}

/// The signature of a method, a property or a `calli`.
pub fn method(sig: &MethodSig) -> Vec<u8> {
    written(|out| put_method(out, sig))
}

pub fn field(sig: &TypeSig) -> Vec<u8> {
    written(|out| {
        out.push(element::FIELD);
        put_type(out, sig);
    })
}

pub fn type_spec(sig: &TypeSig) -> Vec<u8> {
    written(|out| put_type(out, sig))
}

pub fn type_arguments(arguments: &[TypeSig]) -> Vec<u8> {
    written(|out| put_list(out, element::TYPE_ARGUMENTS, arguments))
}

pub fn locals(types: &[TypeSig]) -> Vec<u8> {
    written(|out| put_list(out, element::LOCALS, types))
}

/// The descriptor of how a field or a parameter is marshalled (II.23.4).
pub fn native_type(numbers: &[u32], texts: &[String]) -> Vec<u8> {
    let mut blob = Vec::new();
    numbers.iter().for_each(|&number| blob.put_compressed(number));
    texts.iter().for_each(|text| blob.put_blob(text.as_bytes()));
    blob
}

fn written(write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut out = Vec::with_capacity(16);
    write(&mut out);
    out
}

fn put_list(out: &mut Vec<u8>, kind: u8, types: &[TypeSig]) {
    out.push(kind);
    put_types(out, types);
}

fn put_types(out: &mut Vec<u8>, types: &[TypeSig]) {
    out.put_compressed(types.len() as u32);
    types.iter().for_each(|each| put_type(out, each));
}

fn put_method(out: &mut Vec<u8>, sig: &MethodSig) {
    let bit = |is_set: bool, bit: u8| if is_set { bit } else { 0 };
    let this = bit(sig.has_this, element::HAS_THIS) | bit(sig.explicit_this, element::EXPLICIT_THIS);
    out.push(sig.convention as u8 | this | bit(sig.generic_arity > 0, element::IS_GENERIC));
    if sig.generic_arity > 0 {
        out.put_compressed(sig.generic_arity);
    }
    out.put_compressed(sig.params.len() as u32);
    put_type(out, &sig.returns);
    for (index, param) in sig.params.iter().enumerate() {
        if sig.varargs_from == Some(index) {
            out.push(element::SENTINEL);
        }
        put_type(out, param);
    }
}

fn put_type(out: &mut Vec<u8>, sig: &TypeSig) {
    let mut wrapped = |kind: u8, inner: &TypeSig| {
        out.push(kind);
        put_type(out, inner);
    };
    match sig {
        TypeSig::Vector(item) => wrapped(element::VECTOR, item),
        TypeSig::Pointer(target) => wrapped(element::POINTER, target),
        TypeSig::ByRef(target) => wrapped(element::BY_REF, target),
        TypeSig::Pinned(inner) => wrapped(element::PINNED, inner),
        TypeSig::Array(item, shape) => {
            wrapped(element::ARRAY, item);
            out.put_compressed(shape.rank);
            out.put_compressed(shape.sizes.len() as u32);
            shape.sizes.iter().for_each(|&size| out.put_compressed(size));
            out.put_compressed(shape.lower_bounds.len() as u32);
            shape.lower_bounds.iter().for_each(|&bound| out.put_compressed_signed(bound));
        }
        TypeSig::Primitive(primitive) => out.push(*primitive as u8),
        TypeSig::Named { token, is_value_type, arguments } => {
            out.extend((!arguments.is_empty()).then_some(element::GENERIC));
            put_token(out, if *is_value_type { element::VALUE_TYPE } else { element::CLASS }, *token);
            if !arguments.is_empty() {
                put_types(out, arguments);
            }
        }
        TypeSig::TypeParam(number) | TypeSig::MethodParam(number) => {
            out.push(if matches!(sig, TypeSig::TypeParam(_)) { element::TYPE_PARAM } else { element::METHOD_PARAM });
            out.put_compressed(*number);
        }
        TypeSig::FunctionPointer(method) => {
            out.push(element::FUNCTION_POINTER);
            put_method(out, method);
        }
        TypeSig::Modified { required, modifier, inner } => {
            put_token(out, if *required { element::REQUIRED_MODIFIER } else { element::OPTIONAL_MODIFIER }, *modifier);
            put_type(out, inner);
        }
    }
}

fn put_token(out: &mut Vec<u8>, kind: u8, token: Token) {
    out.push(kind);
    out.put_compressed(CodedIndex::TypeDefOrRef.encode(token).expect("a signature names only types"));
}

/// The bytes of a `bool`, a `char` or a number, as constants and attributes store them.
pub fn number(primitive: Primitive, value: &AttributeValue<'_>) -> Vec<u8> {
    use Primitive::*;
    match (primitive, value) {
        (R4, AttributeValue::Real(real)) => (*real as f32).to_le_bytes().into(),
        (_, AttributeValue::Real(real)) => real.to_le_bytes().into(),
        (Bool | I1 | U1, AttributeValue::Integer(integer)) => integer.to_le_bytes()[..1].into(),
        (Char | I2 | U2, AttributeValue::Integer(integer)) => integer.to_le_bytes()[..2].into(),
        (I8 | U8, AttributeValue::Integer(integer)) => integer.to_le_bytes()[..8].into(),
        (_, AttributeValue::Integer(integer)) => integer.to_le_bytes()[..4].into(),
        _ => vec![0; 4],
    }
}

/// What [`attribute`] gives for one without arguments.
pub const NO_ARGUMENTS: [u8; 4] = [1, 0, 0, 0];

/// The arguments of an attribute. Each positional one comes with the type of its parameter.
pub fn attribute(
    positional: &[(ArgumentType<'_>, AttributeValue<'_>)],
    named: &[NamedArgument<'_>],
    underlying_type: EnumResolver<'_>,
) -> Vec<u8> {
    let mut writer = AttributeWriter { out: vec![1, 0], underlying_type };
    positional.iter().for_each(|(declared, value)| writer.value(declared, value));
    writer.out.put_u16(named.len() as u16);
    for argument in named {
        writer.out.push(if argument.is_field { element::NAMED_FIELD } else { element::NAMED_PROPERTY });
        writer.argument_type(&argument.declared_type);
        writer.out.put_blob(argument.name.as_bytes());
        writer.value(&argument.declared_type, &argument.value);
    }
    writer.out
}

struct AttributeWriter<'r> {
    out: Vec<u8>,
    underlying_type: EnumResolver<'r>,
}

impl AttributeWriter<'_> {
    fn argument_type(&mut self, declared: &ArgumentType<'_>) {
        match declared {
            ArgumentType::Primitive(Primitive::Object) => self.out.push(element::BOXED),
            ArgumentType::Primitive(primitive) => self.out.push(*primitive as u8),
            ArgumentType::SystemType => self.out.push(element::SYSTEM_TYPE),
            ArgumentType::Enum(_) => unreachable!("inside the blob, an enum goes by its name"),
            ArgumentType::EnumByName(name) => {
                self.out.push(element::ENUM);
                self.out.put_blob(name.as_bytes());
            }
            ArgumentType::Array(item) => {
                self.out.push(element::VECTOR);
                self.argument_type(item);
            }
        }
    }

    fn value(&mut self, declared: &ArgumentType<'_>, value: &AttributeValue<'_>) {
        match (declared, value) {
            (_, AttributeValue::Boxed(actual, value)) => {
                self.argument_type(actual);
                self.value(actual, value);
            }
            (ArgumentType::Primitive(Primitive::Object), _) => self.out.put([Primitive::String as u8, 0xFF]),
            (ArgumentType::Array(item), AttributeValue::Array(values)) => {
                self.out.put_u32(values.len() as u32);
                values.iter().for_each(|each| self.value(item, each));
            }
            (ArgumentType::Array(_), _) => self.out.put_u32(u32::MAX),
            (_, AttributeValue::Null) => self.out.push(0xFF),
            (_, AttributeValue::String(text) | AttributeValue::Type(text)) => self.out.put_blob(text.as_bytes()),
            (ArgumentType::Primitive(primitive), _) => self.out.put(number(*primitive, value)),
            _ => self.out.put(number((self.underlying_type)(declared).unwrap_or(Primitive::I4), value)),
        }
    }
}
