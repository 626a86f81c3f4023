//! The values of constants, enum members and optional parameters. Each is bound when first needed, since constants
//! may refer to each other in any order.

use rclr_syntax::ast;

use super::Scope;
use crate::bind::{bind_constant, bind_default_value};
use crate::{AttributeValue, Compilation, Constant, FieldId, ParamId, TypeId, WellKnownType};

#[derive(Clone, Copy)]
pub(super) enum ConstantSource {
    Written(&'static ast::Expr),
    /// An enum member without a value: one more than the member before it, or zero if it is the first.
    After(Option<FieldId>),
}

#[derive(Clone, Copy)]
pub(super) struct DefaultValue {
    pub scope: Scope,
    pub syntax: &'static ast::Parameter,
    pub ty: TypeId,
}

impl Compilation {
    pub(crate) fn evaluate_constant(&self, field: FieldId) -> Option<Constant> {
        let source = *self.declarations.constants.borrow().get(&field)?;
        let declared = self.field_signature(field).ty;
        let is_enum_member = self.is_enum(self.self_type(self.owner(field)));
        let ty = if is_enum_member { self.strip_enum(declared) } else { declared };
        match source {
            _ if !self.can_be_constant(declared) => None,
            ConstantSource::Written(value) => {
                Some(bind_constant(self, self.member_scope(field.into()), Some(field.into()), value, ty)?.1)
            }
            ConstantSource::After(None) => Constant::zero(self.special_type(ty)?),
            ConstantSource::After(Some(previous)) => {
                let next = self.constant_value(previous)?.as_integer()? + 1;
                let value =
                    Constant::integer(self.special_type(ty)?, next).filter(|value| value.as_integer() == Some(next));
                if value.is_none() {
                    self.error(543, self.header(field).span, format!("{next} does not fit in `{}`", self.display(ty)));
                }
                value
            }
        }
    }

    /// Whether a constant may have the type `ty` (§15.4).
    pub fn can_be_constant(&self, ty: TypeId) -> bool {
        let is_simple = self.special_type(ty).is_some_and(|special| Constant::zero(special).is_some());
        is_simple || self.is_enum(ty) || (self.is_reference_type(ty) && !self.is_type_param(ty))
    }

    pub(crate) fn report_circular_constant(&self, field: FieldId) {
        let message = format!("the value of `{}` depends on itself", self.display_member(field));
        self.error(110, self.header(field).span, message);
    }

    pub(crate) fn evaluate_default_value(&self, param: ParamId) -> Option<Constant> {
        let written = self.declarations.default_values.borrow().get(&param).copied();
        if let Some(DefaultValue { scope, syntax, ty }) = written {
            return bind_default_value(self, scope, syntax, ty);
        }
        let given = self.attribute_argument(param, WellKnownType::DefaultParameterValueAttribute);
        given.as_ref().and_then(AttributeValue::as_constant).cloned().or_else(|| self.decimal_constant(param.into()))
    }

    /// The declaration of `param`, if that gives a default value which nobody has begun to bind.
    pub(crate) fn take_unbound_default(&self, param: ParamId) -> Option<&'static ast::Parameter> {
        let written = self.declarations.default_values.borrow_mut().remove(&param).map(|written| written.syntax);
        written.filter(|_| self.param(param).default_value.get().is_none())
    }

    /// Supplies the default value of a local function's or a lambda's parameter, which may use local constants.
    pub(crate) fn set_default_value(&self, param: ParamId, value: Option<Constant>) {
        self.param(param).default_value.set(value);
    }
}
