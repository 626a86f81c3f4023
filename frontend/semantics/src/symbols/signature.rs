//! Signatures: the parameters and types of methods, indexers and fields.

use rclr_syntax::{Name, Span};

use super::{Constant, Lazy, Origin, ParamId, RefKind, TypeId};

/// A `modreq` or `modopt`. It is part of a member's identity in metadata, where it precedes any `BYREF`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CustomModifier {
    pub required: bool,
    pub ty: TypeId,
}

/// The signature of a method or a property. A property's type is its return type.
#[derive(Clone, Debug)]
pub struct Signature {
    pub params: Vec<Param>,
    pub return_type: TypeId,
    pub return_ref: RefKind,
    pub return_modifiers: Vec<CustomModifier>,
}

impl Signature {
    pub fn new(params: Vec<Param>, return_type: TypeId) -> Self {
        Self { params, return_type, return_ref: RefKind::None, return_modifiers: Vec::new() }
    }

    /// Whether a parameter's type failed to bind, so that comparing this with another signature tells nothing.
    pub fn has_unknown_params(&self) -> bool {
        self.params.iter().any(|param| param.ty.is_error())
    }

    /// Whether the first parameter is marked `this`.
    pub fn has_receiver(&self) -> bool {
        self.params.first().is_some_and(|param| param.flags.contains(ParamFlags::THIS))
    }

    /// Whether the last parameter is a `params` array or collection.
    pub fn has_params(&self) -> bool {
        self.params.last().is_some_and(Param::is_params)
    }
}

/// A parameter in a signature, with type arguments substituted.
#[derive(Clone, Debug)]
pub struct Param {
    /// The declaration, which knows the default value and the attributes.
    pub id: ParamId,
    pub name: Name,
    pub ty: TypeId,
    pub ref_kind: RefKind,
    pub flags: ParamFlags,
    pub modifiers: Vec<CustomModifier>,
}

impl Param {
    pub fn is_params(&self) -> bool {
        self.flags.contains(ParamFlags::PARAMS)
    }

    pub fn is_optional(&self) -> bool {
        self.flags.contains(ParamFlags::OPTIONAL)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ParamFlags: u8 {
        const PARAMS = 1;
        /// The receiver of an extension method.
        const THIS = 1 << 1;
        const OPTIONAL = 1 << 2;
        /// Declared `scoped`.
        const SCOPED = 1 << 3;
    }
}

/// What a parameter's declaration says beyond its type.
#[derive(Debug)]
pub struct ParamDef {
    pub span: Span,
    pub origin: Origin,
    pub(crate) default_value: Lazy<Option<Constant>>,
}

/// The type of a field.
#[derive(Clone, Debug)]
pub struct FieldSignature {
    pub ty: TypeId,
    pub ref_kind: RefKind,
    pub modifiers: Vec<CustomModifier>,
}

impl FieldSignature {
    pub fn new(ty: TypeId) -> Self {
        Self { ty, ref_kind: RefKind::None, modifiers: Vec::new() }
    }
}
