//! Signatures (II.23.2): the blobs that give the types of fields, parameters, locals and type arguments.

use crate::error::{Result, malformed};
use crate::{CodedIndex, Metadata, Reader, Table, Token};

/// Far deeper than the types that people write; it keeps a hostile signature from exhausting the stack.
const MAX_DEPTH: u32 = 1024;
/// More than an array may have. A type with too many can still be read, and is refused when it is loaded.
const MAX_RANK: u32 = 256;

/// The bytes that introduce each part of a signature (II.23.1.16), apart from those of [`Primitive`].
pub mod element {
    pub const POINTER: u8 = 0x0F;
    pub const BY_REF: u8 = 0x10;
    pub const VALUE_TYPE: u8 = 0x11;
    pub const CLASS: u8 = 0x12;
    pub const TYPE_PARAM: u8 = 0x13;
    pub const ARRAY: u8 = 0x14;
    pub const GENERIC: u8 = 0x15;
    pub const FUNCTION_POINTER: u8 = 0x1B;
    pub const VECTOR: u8 = 0x1D;
    pub const METHOD_PARAM: u8 = 0x1E;
    pub const REQUIRED_MODIFIER: u8 = 0x1F;
    pub const OPTIONAL_MODIFIER: u8 = 0x20;
    pub const SENTINEL: u8 = 0x41;
    pub const PINNED: u8 = 0x45;

    // Only in the arguments of attributes.
    pub const SYSTEM_TYPE: u8 = 0x50;
    pub const BOXED: u8 = 0x51;
    pub const NAMED_FIELD: u8 = 0x53;
    pub const NAMED_PROPERTY: u8 = 0x54;
    pub const ENUM: u8 = 0x55;

    // The first byte of a whole signature.
    pub const FIELD: u8 = 0x06;
    pub const LOCALS: u8 = 0x07;
    pub const TYPE_ARGUMENTS: u8 = 0x0A;
    pub const IS_GENERIC: u8 = 0x10;
    pub const HAS_THIS: u8 = 0x20;
    pub const EXPLICIT_THIS: u8 = 0x40;
}

macro_rules! primitives {
    ($($code:literal $variant:ident $il_name:literal $type_name:literal;)*) => {
        /// The types that a signature names with one byte.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Primitive { $($variant = $code),* }

        impl Primitive {
            pub const ALL: &[Primitive] = &[$(Self::$variant),*];

            pub const fn from_code(code: u8) -> Option<Self> {
                match code {
                    $($code => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// Its keyword in IL text.
            pub const fn il_name(self) -> &'static str {
                match self { $(Self::$variant => $il_name),* }
            }

            /// Its name in the namespace `System`.
            pub const fn type_name(self) -> &'static str {
                match self { $(Self::$variant => $type_name),* }
            }
        }
    };
}

primitives! {
    0x01 Void "void" "Void";
    0x02 Bool "bool" "Boolean";
    0x03 Char "char" "Char";
    0x04 I1 "int8" "SByte";
    0x05 U1 "uint8" "Byte";
    0x06 I2 "int16" "Int16";
    0x07 U2 "uint16" "UInt16";
    0x08 I4 "int32" "Int32";
    0x09 U4 "uint32" "UInt32";
    0x0A I8 "int64" "Int64";
    0x0B U8 "uint64" "UInt64";
    0x0C R4 "float32" "Single";
    0x0D R8 "float64" "Double";
    0x0E String "string" "String";
    0x16 TypedByRef "typedref" "TypedReference";
    0x18 I "native int" "IntPtr";
    0x19 U "native uint" "UIntPtr";
    0x1C Object "object" "Object";
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum TypeSig {
    Primitive(Primitive),
    /// A `TypeDef` or a `TypeRef`, with its type arguments if it is generic.
    Named {
        token: Token,
        is_value_type: bool,
        arguments: Vec<TypeSig>,
    },
    /// `!n`: a type parameter of the enclosing type.
    TypeParam(u32),
    /// `!!n`: a type parameter of the enclosing method.
    MethodParam(u32),
    /// `T[]`: one dimension, counted from zero.
    Vector(Box<TypeSig>),
    Array(Box<TypeSig>, ArrayShape),
    Pointer(Box<TypeSig>),
    ByRef(Box<TypeSig>),
    FunctionPointer(Box<MethodSig>),
    /// `modreq` or `modopt`: part of a member's identity, though not of how it runs.
    Modified {
        required: bool,
        modifier: Token,
        inner: Box<TypeSig>,
    },
    /// A local that keeps its target from moving.
    Pinned(Box<TypeSig>),
}

impl TypeSig {
    /// The type beneath any modifiers and `pinned`.
    pub fn unmodified(&self) -> &TypeSig {
        match self {
            Self::Modified { inner, .. } | Self::Pinned(inner) => inner.unmodified(),
            other => other,
        }
    }

    /// The types that this one is directly made of.
    pub fn parts(&self) -> impl Iterator<Item = &TypeSig> {
        let (first, rest): (Option<&TypeSig>, &[TypeSig]) = match self {
            Self::Primitive(_) | Self::TypeParam(_) | Self::MethodParam(_) => (None, &[]),
            Self::Named { arguments, .. } => (None, arguments),
            Self::FunctionPointer(signature) => (Some(&signature.returns), &signature.params),
            Self::Vector(inner) | Self::Array(inner, _) | Self::Pointer(inner) | Self::ByRef(inner) => {
                (Some(inner), &[])
            }
            Self::Modified { inner, .. } | Self::Pinned(inner) => (Some(inner), &[]),
        };
        first.into_iter().chain(rest)
    }

    pub fn is_void(&self) -> bool {
        *self.unmodified() == Self::Primitive(Primitive::Void)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ArrayShape {
    pub rank: u32,
    pub sizes: Vec<u32>,
    pub lower_bounds: Vec<i32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum CallingConvention {
    Managed = 0,
    Cdecl = 1,
    Stdcall = 2,
    Thiscall = 3,
    Fastcall = 4,
    VarArg = 5,
    /// Marks the signature of a property, which is otherwise shaped like a method's.
    Property = 8,
    Unmanaged = 9,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct MethodSig {
    pub convention: CallingConvention,
    pub has_this: bool,
    /// Whether `this` is the first of `params`.
    pub explicit_this: bool,
    pub generic_arity: u32,
    pub returns: TypeSig,
    pub params: Vec<TypeSig>,
    /// At a call to a varargs method, where the extra arguments start.
    pub varargs_from: Option<usize>,
}

impl Metadata<'_> {
    /// The signature of a method, a property or a `calli`.
    pub fn method_signature(&self, blob: &[u8]) -> Result<MethodSig> {
        Parser::new(self, blob).method()
    }

    pub fn field_signature(&self, blob: &[u8]) -> Result<TypeSig> {
        Parser::new(self, blob).expect(element::FIELD)?.type_sig()
    }

    /// The signature of a `TypeSpec`.
    pub fn type_signature(&self, blob: &[u8]) -> Result<TypeSig> {
        Parser::new(self, blob).type_sig()
    }

    /// The type arguments of a `MethodSpec`.
    pub fn type_arguments(&self, blob: &[u8]) -> Result<Vec<TypeSig>> {
        Parser::new(self, blob).expect(element::TYPE_ARGUMENTS)?.list()
    }

    /// The types of a body's locals, given its `locals` token.
    pub fn locals(&self, token: Token) -> Result<Vec<TypeSig>> {
        if token.is_nil() {
            return Ok(Vec::new());
        }
        Parser::new(self, self.stand_alone_sig(token).signature).expect(element::LOCALS)?.list()
    }

    /// Whether a `MemberRef` names a field, and not a method.
    pub fn is_field_ref(&self, member_ref: Token) -> bool {
        const SIGNATURE_COLUMN: usize = 2;
        let signature = self.blob(self.raw_cell(Table::MemberRef, member_ref.row(), SIGNATURE_COLUMN));
        signature.and_then(<[u8]>::first) == Some(&element::FIELD)
    }
}

struct Parser<'m, 'a> {
    metadata: &'m Metadata<'a>,
    reader: Reader<'m>,
    depth: u32,
}

impl<'m, 'a> Parser<'m, 'a> {
    fn new(metadata: &'m Metadata<'a>, blob: &'m [u8]) -> Self {
        Self { metadata, reader: Reader::new(blob, "signature"), depth: 0 }
    }

    fn expect(mut self, kind: u8) -> Result<Self> {
        if self.reader.u8()? == kind { Ok(self) } else { malformed("a signature is of the wrong kind") }
    }

    fn method(&mut self) -> Result<MethodSig> {
        use CallingConvention::*;
        let first = self.reader.u8()?;
        let conventions = [Managed, Cdecl, Stdcall, Thiscall, Fastcall, VarArg, Property, Unmanaged];
        let Some(convention) = conventions.into_iter().find(|&each| each as u8 == first & 0x0F) else {
            return malformed("a signature has an unknown calling convention");
        };
        let generic_arity = if first & element::IS_GENERIC != 0 { self.reader.compressed()? } else { 0 };
        let count = self.reader.count()?;
        let returns = self.type_sig()?;
        let (mut params, mut varargs_from) = (Vec::with_capacity(count), None);
        for index in 0..count {
            if self.reader.peek() == Some(element::SENTINEL) {
                self.reader.u8()?;
                varargs_from = Some(index);
            }
            params.push(self.type_sig()?);
        }
        let (has_this, explicit_this) = (first & element::HAS_THIS != 0, first & element::EXPLICIT_THIS != 0);
        Ok(MethodSig { convention, has_this, explicit_this, generic_arity, returns, params, varargs_from })
    }

    fn list(&mut self) -> Result<Vec<TypeSig>> {
        (0..self.reader.count()?).map(|_| self.type_sig()).collect()
    }

    fn boxed(&mut self) -> Result<Box<TypeSig>> {
        self.type_sig().map(Box::new)
    }

    fn type_sig(&mut self) -> Result<TypeSig> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return malformed(format!("a signature nests more than {MAX_DEPTH} types deep"));
        }
        let sig = match self.reader.u8()? {
            kind @ (element::CLASS | element::VALUE_TYPE) => self.named(kind, |_| Ok(Vec::new()))?,
            element::GENERIC => {
                let kind = self.reader.u8()?;
                self.named(kind, Self::list)?
            }
            element::TYPE_PARAM => TypeSig::TypeParam(self.reader.compressed()?),
            element::METHOD_PARAM => TypeSig::MethodParam(self.reader.compressed()?),
            element::VECTOR => TypeSig::Vector(self.boxed()?),
            element::ARRAY => TypeSig::Array(self.boxed()?, self.array_shape()?),
            element::POINTER => TypeSig::Pointer(self.boxed()?),
            element::BY_REF => TypeSig::ByRef(self.boxed()?),
            element::PINNED => TypeSig::Pinned(self.boxed()?),
            element::FUNCTION_POINTER => TypeSig::FunctionPointer(Box::new(self.method()?)),
            kind @ (element::REQUIRED_MODIFIER | element::OPTIONAL_MODIFIER) => {
                let required = kind == element::REQUIRED_MODIFIER;
                TypeSig::Modified { required, modifier: self.token()?, inner: self.boxed()? }
            }
            code => match Primitive::from_code(code) {
                Some(primitive) => TypeSig::Primitive(primitive),
                None => return malformed(format!("a signature holds the unknown type code {code:#04x}")),
            },
        };
        self.depth -= 1;
        Ok(sig)
    }

    fn named(&mut self, kind: u8, arguments: fn(&mut Self) -> Result<Vec<TypeSig>>) -> Result<TypeSig> {
        let token = self.token()?;
        // A TypeSpec here could name itself, and the runtime refuses it too.
        if token.is(Table::TypeSpec) {
            return malformed("a signature names a class by another signature");
        }
        Ok(TypeSig::Named { token, is_value_type: kind == element::VALUE_TYPE, arguments: arguments(self)? })
    }

    fn token(&mut self) -> Result<Token> {
        let token = CodedIndex::TypeDefOrRef.decode(self.reader.compressed()?);
        token.filter(|&token| self.metadata.contains(token)).map_or_else(|| malformed("a signature names no type"), Ok)
    }

    fn array_shape(&mut self) -> Result<ArrayShape> {
        let reader = &mut self.reader;
        let rank = reader.compressed()?;
        if !(1..=MAX_RANK).contains(&rank) {
            return malformed(format!("an array type has {rank} dimensions"));
        }
        let sizes = (0..reader.count()?).map(|_| reader.compressed()).collect::<Result<_>>()?;
        let lower_bounds = (0..reader.count()?).map(|_| reader.compressed_signed()).collect::<Result<_>>()?;
        Ok(ArrayShape { rank, sizes, lower_bounds })
    }
}
