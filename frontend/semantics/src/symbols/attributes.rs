//! Attributes, and the ones among them that change what a program means.

use rclr_syntax::{Name, Span};

use super::{Constant, Member, MethodId, MethodRef, Origin, ParamId, Symbol, TypeId};
use crate::{Compilation, WellKnownType};

/// One use of an attribute.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub constructor: MethodRef,
    /// One for each parameter of the constructor.
    pub args: Vec<AttributeValue>,
    pub named: Vec<NamedArgument>,
    pub span: Span,
}

/// An argument of an attribute. It knows its own type, which metadata records where the parameter is an `object`.
#[derive(Clone, Debug)]
pub enum AttributeValue {
    /// A simple value, a string or an enum value of the given type; or a null string, type, array or object.
    Constant(TypeId, Constant),
    /// `typeof(T)`. An unbound generic type is given as its definition's own type.
    Type(TypeId),
    /// A vector, with its element type.
    Array(TypeId, Vec<AttributeValue>),
}

/// `Name = value` in an attribute.
#[derive(Clone, Debug)]
pub struct NamedArgument {
    pub name: Name,
    pub is_field: bool,
    /// The type of the field or property.
    pub ty: TypeId,
    pub value: AttributeValue,
}

impl AttributeValue {
    pub fn as_constant(&self) -> Option<&Constant> {
        if let Self::Constant(_, constant) = self { Some(constant) } else { None }
    }

    pub fn as_integer(&self) -> Option<i128> {
        self.as_constant()?.as_integer()
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.as_constant()?.as_bool()
    }

    pub fn as_text(&self) -> Option<String> {
        self.as_constant()?.as_text()
    }

    pub fn as_type(&self) -> Option<TypeId> {
        if let Self::Type(ty) = *self { Some(ty) } else { None }
    }
}

impl Attribute {
    pub fn named(&self, name: &str) -> Option<&AttributeValue> {
        self.named.iter().find(|argument| argument.name.as_str() == name).map(|argument| &argument.value)
    }
}

/// What the compiler passes for an omitted argument, in place of its default value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallerInfo {
    LineNumber,
    FilePath,
    MemberName,
    /// The source text of the argument for the named parameter.
    ArgumentExpression(Name),
}

/// What an `[Obsolete]` attribute says.
#[derive(Clone, Debug)]
pub struct Obsolete {
    pub message: Option<String>,
    pub is_error: bool,
}

impl Compilation {
    pub(crate) fn origin(&self, symbol: Symbol) -> Origin {
        match symbol {
            Symbol::Assembly | Symbol::Module => Origin::Source,
            Symbol::Member(member) => self.header(member).origin,
            Symbol::Return(method) => self.header(method).origin,
            Symbol::Param(param) => self.param(param).origin,
            Symbol::TypeParam(param) => self.type_param(param).origin,
        }
    }

    /// Whether `symbol` carries the attribute. This looks at no arguments, so it is cheap and cannot run in circles.
    pub fn has_attribute(&self, symbol: impl Into<Symbol>, known: WellKnownType) -> bool {
        let symbol = symbol.into();
        let Origin::Imported { module, row } = self.origin(symbol) else {
            return self.attribute_span(symbol, known).is_some();
        };
        self.token_has_attribute(module, self.attribute_parent(symbol, module, row), known)
    }

    /// Each use of the attribute `known` on `symbol`.
    pub fn find_attributes(&self, symbol: impl Into<Symbol>, known: WellKnownType) -> Vec<Attribute> {
        let symbol = symbol.into();
        match self.origin(symbol) {
            _ if !self.has_attribute(symbol, known) => Vec::new(),
            Origin::Imported { module, row } => {
                self.token_attributes(module, self.attribute_parent(symbol, module, row), known)
            }
            _ => self.find_declared_attributes(symbol, known),
        }
    }

    pub fn find_attribute(&self, symbol: impl Into<Symbol>, known: WellKnownType) -> Option<Attribute> {
        self.find_attributes(symbol, known).into_iter().next()
    }

    /// The first argument of the attribute `known` on `symbol`.
    pub fn attribute_argument(&self, symbol: impl Into<Symbol>, known: WellKnownType) -> Option<AttributeValue> {
        self.find_attribute(symbol, known)?.args.into_iter().next()
    }

    pub fn obsolete(&self, member: impl Into<Member>) -> Option<Obsolete> {
        let member = member.into();
        let attribute = self.find_attribute(member, WellKnownType::ObsoleteAttribute)?;
        // Such an `[Obsolete]` only keeps older compilers away from a feature that this one knows.
        if self.has_attribute(member, WellKnownType::CompilerFeatureRequiredAttribute) {
            return None;
        }
        let is_error = attribute.args.get(1).and_then(AttributeValue::as_bool).unwrap_or(false);
        Some(Obsolete { message: attribute.args.first().and_then(AttributeValue::as_text), is_error })
    }

    /// The preprocessor symbols of a `[Conditional]` method. If there are any, a call is made only where one is
    /// defined.
    pub fn conditional_symbols(&self, method: MethodId) -> Vec<String> {
        let original = self.least_overridden_method(self.method_ref(method)).def;
        let conditions = self.find_attributes(original, WellKnownType::ConditionalAttribute);
        conditions.iter().filter_map(|condition| condition.args.first()?.as_text()).collect()
    }

    pub fn caller_info(&self, param: ParamId) -> Option<CallerInfo> {
        let simple = [
            (WellKnownType::CallerLineNumberAttribute, CallerInfo::LineNumber),
            (WellKnownType::CallerFilePathAttribute, CallerInfo::FilePath),
            (WellKnownType::CallerMemberNameAttribute, CallerInfo::MemberName),
        ];
        simple.into_iter().find(|(known, _)| self.has_attribute(param, *known)).map(|(_, info)| info).or_else(|| {
            let target = self.attribute_argument(param, WellKnownType::CallerArgumentExpressionAttribute)?;
            Some(CallerInfo::ArgumentExpression(Name::new(&target.as_text()?)))
        })
    }

    /// The `[OverloadResolutionPriority]` of a method or an indexer; 0 without one.
    pub fn overload_priority(&self, member: impl Into<Member>) -> i32 {
        let priority = self.attribute_argument(member.into(), WellKnownType::OverloadResolutionPriorityAttribute);
        priority.and_then(|value| value.as_integer()).unwrap_or(0) as i32
    }

    /// The type and the method name in the `[CollectionBuilder]` of `ty`.
    pub fn collection_builder(&self, ty: TypeId) -> Option<(TypeId, Name)> {
        let attribute = self.find_attribute(self.def_of(ty)?, WellKnownType::CollectionBuilderAttribute)?;
        Some((attribute.args.first()?.as_type()?, Name::new(&attribute.args.get(1)?.as_text()?)))
    }

    /// The element type and the length of an `[InlineArray]` struct.
    pub fn inline_array(&self, ty: TypeId) -> Option<(TypeId, u32)> {
        let def = self.def_of(ty).filter(|_| self.is_struct(ty))?;
        let length = self.attribute_argument(def, WellKnownType::InlineArrayAttribute)?.as_integer()?;
        Some((self.field_type(self.instance_fields(ty).next()?), u32::try_from(length).ok()?))
    }

    pub fn is_interpolated_string_handler(&self, ty: TypeId) -> bool {
        self.def_of(ty).is_some_and(|def| self.has_attribute(def, WellKnownType::InterpolatedStringHandlerAttribute))
    }

    /// The parameters whose arguments also go to the constructor of the handler passed for `param`. The empty name is
    /// the receiver.
    pub fn handler_arguments(&self, param: ParamId) -> Vec<Name> {
        let names = match self.attribute_argument(param, WellKnownType::InterpolatedStringHandlerArgumentAttribute) {
            Some(AttributeValue::Array(_, names)) => names,
            single => single.into_iter().collect(),
        };
        names.iter().filter_map(|name| Some(Name::new(&name.as_text()?))).collect()
    }

    /// Whether the constructor `method` is marked as setting every required member.
    pub fn sets_required_members(&self, method: MethodId) -> bool {
        self.has_attribute(method, WellKnownType::SetsRequiredMembersAttribute)
    }
}
