//! Where the code of each source method comes from.

use rclr_syntax::{Span, ast};

use super::Scope;
use crate::{FieldId, Member, MethodRef};

/// What the binder, or lowering, makes a method's body from.
#[derive(Clone, Copy, Debug)]
pub enum MethodCode {
    /// An abstract, extern or delegate method, or the face of an extension member.
    None,
    Body(&'static ast::Body),
    /// An instance or static constructor. An implicit one has neither part.
    Constructor {
        initializer: Option<&'static ast::ConstructorInitializer>,
        body: Option<&'static ast::Body>,
    },
    /// `base_span` is the base class in the base list, or else the type's name.
    PrimaryConstructor {
        base_arguments: Option<&'static [ast::Argument]>,
        base_span: Span,
    },
    TopLevel(&'static [ast::Stmt]),
    /// Lowering writes the body.
    Synthesized(Synthesized),
}

impl MethodCode {
    pub(super) fn of(body: &'static Option<ast::Body>) -> Self {
        body.as_ref().map_or(Self::None, Self::Body)
    }
}

/// A method whose whole body the language dictates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Synthesized {
    /// Reads or writes this backing field, as the method's kind says.
    AutoAccessor(FieldId),
    /// Adds a handler to this field, or removes one, as the method's kind says.
    EventAccessor(FieldId),
    Record(RecordMember),
    Anonymous(AnonymousMember),
    /// Passes its arguments on to this method of its own type or a base class, and returns the result.
    Bridge(MethodRef),
    /// Calls this asynchronous entry point and waits for the result.
    EntryPoint(MethodRef),
    /// Returns the `Regex` that the `[GeneratedRegex]` of this method, or of its property, describes.
    GeneratedRegex(Member),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordMember {
    EqualityContract,
    ToString,
    PrintMembers,
    Equality,
    Inequality,
    GetHashCode,
    /// `Equals(object)`
    EqualsObject,
    /// `Equals(Base)`, in a derived record.
    EqualsBase,
    /// `Equals(Self)`
    Equals,
    Clone,
    CopyConstructor,
    Deconstruct,
}

/// An anonymous type has a field, a property and a constructor parameter for each member, all in the same order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnonymousMember {
    Constructor,
    Equals,
    GetHashCode,
    ToString,
}

/// A value that a constructor stores before anything else.
#[derive(Clone, Copy, Debug)]
pub struct Initializer {
    /// A field, or the storage of a property or an event.
    pub field: FieldId,
    pub value: InitialValue,
    pub scope: Scope,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum InitialValue {
    Expr(&'static ast::Expr),
    /// The primary constructor's parameter at this position: a record's property, or a captured parameter.
    Parameter(usize),
}
