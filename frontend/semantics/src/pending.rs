//! The interface of import and declare, ahead of their implementation.
#![allow(unused_variables, dead_code)]
use rclr_syntax::{Diagnostic, Name, Span, ast};
use crate::*;

macro_rules! pending {
    ($($(#[$doc:meta])* $vis:vis fn $name:ident(&self $(, $arg:ident: $ty:ty)*) $(-> $ret:ty)?;)*) => {
        impl Compilation { $($(#[$doc])* $vis fn $name(&self $(, $arg: $ty)*) $(-> $ret)? { unreachable!() })* }
    };
}

pending! {
    // ---- Names. `errors` takes the diagnostics, so that a trial binding can drop them.
    /// Binds a type and checks its constraints. `var` is CS0825; `T?` on a reference type is `T`; `void` is let through.
    pub fn bind_type(&self, scope: Scope, syntax: &ast::Type, errors: &mut Vec<Diagnostic>) -> TypeId;
    /// For typeof and nameof: also accepts `List<>`, giving its self_type and `true`.
    pub fn bind_maybe_unbound_type(&self, scope: Scope, syntax: &ast::Type, errors: &mut Vec<Diagnostic>) -> (TypeId, bool);
    pub fn bind_namespace_or_type(&self, scope: Scope, syntax: &ast::Type, errors: &mut Vec<Diagnostic>) -> NamespaceOrType;
    /// Type arguments: `bind_type`, and the errors for void, pointers and static classes.
    pub fn bind_type_args(&self, scope: Scope, syntax: &[ast::Type], errors: &mut Vec<Diagnostic>) -> Vec<TypeId>;
    /// A simple name, looked up through type parameters, nested types, namespaces, aliases and usings. None: not found (nothing reported).
    pub fn lookup_namespace_or_type(&self, scope: Scope, name: &ast::SimpleName, errors: &mut Vec<Diagnostic>) -> Option<NamespaceOrType>;
    /// `left.name`, with CS0234 or CS0426 if there is none.
    pub fn bind_qualified_name(&self, scope: Scope, left: NamespaceOrType, name: &ast::SimpleName, errors: &mut Vec<Diagnostic>) -> NamespaceOrType;
    /// `alias::name`
    pub fn bind_alias_qualified(&self, scope: Scope, alias: ast::Ident, name: &ast::SimpleName, errors: &mut Vec<Diagnostic>) -> NamespaceOrType;
    /// Whether `syntax` is `var` and no type of that name is in scope.
    pub fn is_var(&self, scope: Scope, syntax: &ast::Type) -> bool;
    /// "add `using N;`", if some namespace has a type of this name.
    pub fn missing_using_hint(&self, name: Name, arity: usize) -> Option<String>;
    pub fn scope_with_type_params(&self, scope: Scope, params: &[TypeParamId]) -> Scope;
    /// The `using static` types of each enclosing level, innermost first.
    pub fn static_imports(&self, scope: Scope) -> Vec<Vec<TypeId>>;
    /// For each enclosing level, innermost first: the extension methods, and the members of extension blocks
    /// (whose `owner` is the block, a TypeDefKind::Extension), that are called `name`. Levels without any are left out.
    pub fn extension_members(&self, scope: Scope, name: Name) -> Vec<Vec<Member>>;
    /// The receiver of an extension block, in terms of the block's type parameters.
    pub fn extension_receiver(&self, block: TypeDefId) -> Param;
    /// The static method behind a method or accessor of a constructed extension block; an instance member's receiver comes first.
    pub fn extension_implementation(&self, member: MethodRef) -> MethodRef;
    /// Whether `args` satisfy the constraints of `params` under `map`; `generic` names the type or method in messages.
    pub fn check_constraints(&self, params: &[TypeParamId], map: &TypeMap, generic: &dyn Fn() -> String, span: Span, errors: &mut Vec<Diagnostic>) -> bool;
    /// A type of the library by namespace, name and arity.
    pub fn find_library_type(&self, namespace: &str, name: &str, arity: usize) -> Option<TypeDefId>;

    // ---- Bodies.
    pub fn method_code(&self, method: MethodId) -> MethodCode;
    /// The scope of a source member's body or initializer, with a method's own type parameters in it.
    pub fn member_scope(&self, member: Member) -> Scope;
    /// The static or instance initializers of `def` in order, captured primary constructor parameters first.
    pub fn initializers(&self, def: TypeDefId, is_static: bool) -> Vec<Initializer>;
    pub fn primary_constructor(&self, def: TypeDefId) -> Option<MethodId>;
    /// The field for a primary constructor parameter that a member's body uses. The primary constructor is bound last.
    pub fn capture_parameter(&self, def: TypeDefId, index: usize) -> FieldId;
    /// The field of a parameter that has been captured.
    pub fn captured_parameter(&self, def: TypeDefId, index: usize) -> Option<FieldId>;
    /// A local function: modifiers, type parameters, constraints, signature. `member_scope` gives its scope.
    pub fn declare_local_function(&self, scope: Scope, syntax: &'static ast::Member, errors: &mut Vec<Diagnostic>) -> MethodId;
    /// A lambda's parameter, whose type is written or inferred; its default value and attributes come from the syntax.
    pub fn declare_lambda_param(&self, scope: Scope, syntax: &'static ast::Parameter, ty: TypeId) -> Param;
    /// The anonymous type with these members. Use `constructors` and `property_named` on it.
    pub fn anonymous_type(&self, members: &[(Name, TypeId)], span: Span) -> TypeId;
    /// `Func<...>` or `Action<...>` where one fits, else a synthesized delegate type.
    pub fn natural_delegate_type(&self, signature: &Signature, span: Span) -> TypeId;
    /// The element type and length of a fixed-size buffer, whose field's type is a struct around its first element.
    pub fn fixed_buffer(&self, field: FieldId) -> Option<(TypeId, u32)>;
    /// The method of `ty` or a base class that implements an interface's method.
    pub fn find_implementation(&self, ty: TypeId, method: MethodRef) -> Option<MethodRef>;
    /// Reports the use of an `[Obsolete]` member from inside `user`, unless that is itself obsolete.
    pub fn check_obsolete(&self, used: Member, user: Option<Member>, span: Span, errors: &mut Vec<Diagnostic>);

    pub(crate) fn import_bases(&self, def: TypeDefId, module: ModuleId, row: u32) -> Bases;
    pub(crate) fn declare_bases(&self, def: TypeDefId) -> Bases;
    pub(crate) fn hierarchy_is_bound(&self) -> bool;
    pub(crate) fn import_constraints(&self, param: TypeParamId, module: ModuleId, row: u32) -> Constraints;
    pub(crate) fn declare_constraints(&self, param: TypeParamId) -> Constraints;
    pub(crate) fn import_members(&self, def: TypeDefId, module: ModuleId, row: u32) -> MemberTable;
    pub(crate) fn declare_members(&self, def: TypeDefId) -> MemberTable;
    pub(crate) fn import_nested_types(&self, module: ModuleId, row: u32) -> Vec<TypeDefId>;
    pub(crate) fn declared_nested_types(&self, def: TypeDefId) -> Vec<TypeDefId>;
    pub(crate) fn import_method_signature(&self, method: MethodId, module: ModuleId, row: u32) -> Signature;
    pub(crate) fn declare_method_signature(&self, method: MethodId) -> Signature;
    pub(crate) fn declare_property_signature(&self, property: PropertyId) -> Signature;
    pub(crate) fn import_field_signature(&self, field: FieldId, module: ModuleId, row: u32) -> FieldSignature;
    pub(crate) fn declare_field_signature(&self, field: FieldId) -> FieldSignature;
    pub(crate) fn declare_event_type(&self, event: EventId) -> TypeId;
    pub(crate) fn import_field_constant(&self, field: FieldId, module: ModuleId, row: u32) -> Option<Constant>;
    pub(crate) fn evaluate_constant(&self, field: FieldId) -> Option<Constant>;
    pub(crate) fn report_circular_constant(&self, field: FieldId) -> Option<Constant>;
    pub(crate) fn import_default_value(&self, param: ParamId, module: ModuleId, row: u32) -> Option<Constant>;
    pub(crate) fn evaluate_default_value(&self, param: ParamId) -> Option<Constant>;
    pub(crate) fn has_imported_attribute(&self, symbol: Symbol, module: ModuleId, row: u32, known: WellKnownType) -> bool;
    pub(crate) fn has_declared_attribute(&self, symbol: Symbol, known: WellKnownType) -> bool;
    pub(crate) fn import_attributes(&self, symbol: Symbol, module: ModuleId, row: u32, known: WellKnownType) -> Vec<Attribute>;
    pub(crate) fn find_declared_attributes(&self, symbol: Symbol, known: WellKnownType) -> Vec<Attribute>;
}
