//! Fields, constants, fixed-size buffers and the members of enums.

use rclr_syntax::ast::{self, Modifiers};

use super::constants::ConstantSource;
use super::members::MemberBuilder;
use super::modifiers::ACCESS;
use super::types::TypePart;
use super::{InitialValue, Initializer, Scope};
use crate::bind::bind_constant;
use crate::{
    Accessibility, Compilation, FieldDef, FieldId, FieldSignature, Header, Lazy, SpecialType, SymbolFlags, TypeDefKind,
    TypeId, WellKnownType,
};

pub(super) struct FixedBuffer {
    element: TypeId,
    size: &'static ast::Expr,
    length: Lazy<Option<u32>>,
}

impl MemberBuilder<'_> {
    pub fn fields(&mut self, outer: Scope, member: &'static ast::Member, syntax: &'static ast::Field) {
        use Modifiers as M;
        let (extra, what) = match member.modifiers {
            written if written.contains(M::CONST) => (M::CONST | M::STATIC, "a constant"),
            written if written.contains(M::FIXED) => (M::FIXED | M::UNSAFE, "a fixed-size buffer"),
            _ => (M::STATIC | M::READONLY | M::VOLATILE | M::UNSAFE | M::REQUIRED, "a field"),
        };
        for declarator in &syntax.declarators {
            let ast::Ident { name, span } = declarator.name;
            let modifiers = self.cx.allow_modifiers(member.modifiers, ACCESS | M::NEW | extra, what, span);
            let mut header = self.header(name, span, modifiers);
            header.flags.set(SymbolFlags::FIXED, modifiers.contains(M::FIXED) && declarator.buffer_size.is_some());
            let field = self.cx.push_field(FieldDef::new(header));
            let scope = self.cx.enter_member(field.into(), outer, member);
            self.cx.attach_attributes(scope, &member.attributes, field.into(), &["field"]);
            self.members.push(field.into());
            self.field_type(field, scope, &syntax.ty, declarator);
            if let Some(value) = &declarator.initializer {
                self.field_value(field, scope, value);
            }
        }
    }

    fn field_type(&self, field: FieldId, scope: Scope, syntax: &ast::RefType, declarator: &'static ast::Declarator) {
        let cx = self.cx;
        let header = cx.header(field);
        let mut ty = cx.bind_declared_type(scope, &syntax.ty);
        if cx.is_void(ty) {
            cx.error(670, syntax.ty.span, "a field cannot be `void`");
            ty = TypeId::ERROR;
        }
        if let Some(size) = declarator.buffer_size.as_deref().filter(|_| header.has(SymbolFlags::FIXED)) {
            cx.declarations
                .fixed_buffers
                .insert(field, Box::new(FixedBuffer { element: ty, size, length: Lazy::default() }));
            ty = self.buffer_struct(header, ty);
        }
        let volatile =
            header.has(SymbolFlags::VOLATILE).then(|| cx.required_modifier(WellKnownType::IsVolatile, header.span));
        cx.field(field).signature.set(FieldSignature {
            ty,
            ref_kind: syntax.ref_kind,
            modifiers: volatile.into_iter().collect(),
        });
    }

    fn field_value(&mut self, field: FieldId, scope: Scope, value: &'static ast::Expr) {
        let cx = self.cx;
        if cx.field(field).is_const() {
            cx.declarations.constants.borrow_mut().insert(field, ConstantSource::Written(value));
        }
        // Metadata has no `decimal` constants, so each is also a static field that the static constructor sets.
        if !cx.field(field).is_const() || cx.is_special(cx.field_signature(field).ty, SpecialType::Decimal) {
            self.initialize(field, scope, value);
        }
    }

    pub fn initialize(&mut self, field: FieldId, scope: Scope, value: &'static ast::Expr) {
        let span = self.cx.header(field).span.to(value.span);
        self.initializers.push(Initializer { field, value: InitialValue::Expr(value), scope, span });
    }

    /// A fixed-size buffer is a struct that holds the first element, and whose declared size makes room for the rest.
    fn buffer_struct(&self, field: &Header, element: TypeId) -> TypeId {
        let cx = self.cx;
        let flags = SymbolFlags::SEALED | SymbolFlags::COMPILER_GENERATED | SymbolFlags::FIXED;
        let header = Header::synthesized(
            self.owner,
            &format!("<{}>e__FixedBuffer", field.name),
            Accessibility::Public,
            flags,
            field.span,
        );
        let (def, _) = cx.add_type(header, TypeDefKind::Struct, &[]);
        cx.add_field(
            Header::synthesized(def, "FixedElementField", Accessibility::Public, SymbolFlags::empty(), field.span),
            element,
        );
        cx.self_type(def)
    }

    pub fn enum_members(&mut self, part: TypePart) {
        let cx = self.cx;
        let value = self.implied_header("value__", Accessibility::Public, SymbolFlags::empty());
        self.members.push(cx.new_field(value, self.enum_base(part)).into());
        let mut previous = None;
        for member in &part.syntax.members {
            let ast::MemberKind::EnumMember { name, value } = &member.kind else { continue };
            let field =
                cx.new_field(self.header(name.name, name.span, Modifiers::PUBLIC | Modifiers::CONST), self.self_type());
            let scope = cx.enter_member(field.into(), part.scope, member);
            cx.attach_attributes(scope, &member.attributes, field.into(), &["field"]);
            let source = value.as_ref().map_or(ConstantSource::After(previous), ConstantSource::Written);
            cx.declarations.constants.borrow_mut().insert(field, source);
            self.members.push(field.into());
            previous = Some(field);
        }
    }

    fn enum_base(&self, part: TypePart) -> TypeId {
        let cx = self.cx;
        let Some(syntax) = part.syntax.bases.first() else { return cx.int() };
        let base = cx.bind_declared_type(Scope { in_base_list: true, ..part.scope }, syntax);
        if cx.special_type(base).is_some_and(|special| special.is_integer() && special.size().is_some()) {
            return base;
        }
        if !base.is_error() {
            cx.error(1008, syntax.span, "an enum is based on one of the integer types from `sbyte` to `ulong`");
        }
        cx.int()
    }
}

impl Compilation {
    /// The element type and length of a fixed-size buffer, whose field's type is a struct around its first element.
    pub fn fixed_buffer(&self, field: FieldId) -> Option<(TypeId, u32)> {
        let buffer = self.declarations.fixed_buffers.get(&field)?;
        let length = buffer.length.force(|| self.bind_buffer_length(field, buffer));
        Some((buffer.element, length.copied().flatten().unwrap_or(1)))
    }

    fn bind_buffer_length(&self, field: FieldId, buffer: &FixedBuffer) -> Option<u32> {
        let (_, length) =
            bind_constant(self, self.member_scope(field.into()), Some(field.into()), buffer.size, self.int())?;
        let length = length.as_integer()?;
        let element_size = self.special_type(buffer.element).and_then(SpecialType::size).unwrap_or(1);
        if length <= 0 {
            self.error(1665, buffer.size.span, "a fixed-size buffer needs at least one element");
        } else if length * i128::from(element_size) > i32::MAX.into() {
            self.error(1664, buffer.size.span, "this fixed-size buffer is too large");
        } else {
            return Some(length as u32);
        }
        None
    }
}
