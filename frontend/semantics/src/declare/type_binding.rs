//! From the syntax of a type to the type.

use rclr_syntax::{Diagnostic, Name, Span, ast};

use super::lookup::{Found, Lookup};
use super::{NamespaceOrType, Scope};
use crate::{CallingConvention, Compilation, FunctionPointer, NamespaceId, RefKind, SpecialType, TypeId, TypeKind};

/// A generic method that pairs its argument doubles the size of the type at every call.
const LARGEST_TYPE: u32 = 10_000;

/// A type as the source names it, to be checked against its constraints and for being obsolete.
pub(super) struct TypeUse {
    ty: TypeId,
    scope: Scope,
    span: Span,
}

struct TypeBinder<'c> {
    cx: &'c Compilation,
    scope: Scope,
    errors: &'c mut Vec<Diagnostic>,
    uses: Vec<TypeUse>,
    /// Whether `List<>` is allowed, and whether one was met.
    allows_unbound: bool,
    is_unbound: bool,
}

/// Each of these puts its diagnostics in `errors`, so that a trial binding can drop them.
impl Compilation {
    /// `void` is let through, for the caller to judge. `T?` over anything but a value type is `T`.
    pub fn bind_type(&self, scope: Scope, syntax: &ast::Type, errors: &mut Vec<Diagnostic>) -> TypeId {
        self.bind_and_check(scope, errors, |binder| binder.ty(syntax))
    }

    /// For `typeof` and `nameof`: also accepts `List<>`, giving the definition's own type and `true`.
    pub fn bind_maybe_unbound_type(
        &self,
        scope: Scope,
        syntax: &ast::Type,
        errors: &mut Vec<Diagnostic>,
    ) -> (TypeId, bool) {
        self.bind_and_check(scope, errors, |binder| {
            binder.allows_unbound = true;
            (binder.ty(syntax), binder.is_unbound)
        })
    }

    pub fn bind_type_args(&self, scope: Scope, syntax: &[ast::Type], errors: &mut Vec<Diagnostic>) -> Vec<TypeId> {
        self.bind_and_check(scope, errors, |binder| syntax.iter().map(|arg| binder.part(arg)).collect())
    }

    /// What a simple name means as a namespace or a type. If nothing, nothing is reported.
    pub fn lookup_namespace_or_type(
        &self,
        scope: Scope,
        name: &ast::SimpleName,
        errors: &mut Vec<Diagnostic>,
    ) -> Option<NamespaceOrType> {
        self.bind_and_check(scope, errors, |binder| binder.find_simple_name(&mut Lookup::new(self, scope, name), name))
    }

    /// `left.name`
    pub fn bind_qualified_name(
        &self,
        scope: Scope,
        left: NamespaceOrType,
        name: &ast::SimpleName,
        errors: &mut Vec<Diagnostic>,
    ) -> NamespaceOrType {
        self.bind_and_check(scope, errors, |binder| binder.qualified_name(left, name))
    }

    /// `alias::name`
    pub fn bind_alias_qualified(
        &self,
        scope: Scope,
        alias: ast::Ident,
        name: &ast::SimpleName,
        errors: &mut Vec<Diagnostic>,
    ) -> NamespaceOrType {
        self.bind_and_check(scope, errors, |binder| binder.alias_qualified_name(alias, name))
    }

    fn bind_unchecked<R>(
        &self,
        scope: Scope,
        errors: &mut Vec<Diagnostic>,
        bind: impl FnOnce(&mut TypeBinder<'_>) -> R,
    ) -> (R, Vec<TypeUse>) {
        let mut binder =
            TypeBinder { cx: self, scope, errors, uses: Vec::new(), allows_unbound: false, is_unbound: false };
        (bind(&mut binder), binder.uses)
    }

    fn bind_and_check<R>(
        &self,
        scope: Scope,
        errors: &mut Vec<Diagnostic>,
        bind: impl FnOnce(&mut TypeBinder<'_>) -> R,
    ) -> R {
        let (result, uses) = self.bind_unchecked(scope, errors, bind);
        uses.iter().for_each(|type_use| self.check_type_use(type_use, errors));
        result
    }

    /// Binds part of a declaration: errors are reported at once, and checks are put off.
    pub(super) fn bind_declared_namespace_or_type(&self, scope: Scope, syntax: &ast::Type) -> NamespaceOrType {
        self.bind_declared(scope, |binder| binder.namespace_or_type(syntax))
    }

    pub(super) fn bind_declared_type(&self, scope: Scope, syntax: &ast::Type) -> TypeId {
        self.bind_declared(scope, |binder| binder.ty(syntax))
    }

    /// Like [`Self::bind_declared_type`], but gives back the errors, and leaves no trace if there are any.
    pub(super) fn try_declared_type(&self, scope: Scope, syntax: &ast::Type) -> Result<TypeId, Vec<Diagnostic>> {
        let mut errors = Vec::new();
        let (ty, uses) = self.bind_unchecked(scope, &mut errors, |binder| binder.ty(syntax));
        if !errors.is_empty() {
            return Err(errors);
        }
        self.declarations.unchecked_types.borrow_mut().extend(uses);
        Ok(ty)
    }

    fn bind_declared<R>(&self, scope: Scope, bind: impl FnOnce(&mut TypeBinder<'_>) -> R) -> R {
        let mut errors = Vec::new();
        let (result, uses) = self.bind_unchecked(scope, &mut errors, bind);
        self.report_all(errors);
        self.declarations.unchecked_types.borrow_mut().extend(uses);
        result
    }

    /// Makes the checks that declarations have put off so far.
    pub(crate) fn check_declared_type_uses(&self) {
        let mut errors = Vec::new();
        while let uses @ [_, ..] = &self.declarations.unchecked_types.take()[..] {
            uses.iter().for_each(|type_use| self.check_type_use(type_use, &mut errors));
        }
        self.report_all(errors);
    }

    fn check_type_use(&self, &TypeUse { ty, scope, span }: &TypeUse, errors: &mut Vec<Diagnostic>) {
        match self.kind(ty) {
            TypeKind::Named { def, .. } => {
                let params = self.type_def(def).type_params();
                if !params.is_empty() && ty != self.self_type(def) {
                    self.check_constraints(params, &self.type_map(ty), &|| self.display_member(def), span, errors);
                }
                // A `using` alias may name what is obsolete.
                if let Some(user) = scope.member.or(scope.ty.map(Into::into)) {
                    self.check_obsolete(def.into(), Some(user), span, errors);
                }
            }
            TypeKind::Array { element, .. } if self.may_be_ref_struct(element) => {
                let message =
                    format!("an array cannot hold `{}`, which lives only on the stack", self.display(element));
                errors.push(Diagnostic::error(611, span, message));
            }
            TypeKind::Pointer(pointee) if !self.is_void(pointee) && !self.is_unmanaged(pointee) => {
                errors.push(Diagnostic::warning(
                    8500,
                    span,
                    format!("this points to the managed type `{}`", self.display(pointee)),
                ));
            }
            _ => {}
        }
    }

    /// An error if the type is so large that whatever walks over it would take too long.
    #[inline]
    pub(crate) fn check_size(&self, ty: TypeId, span: Span) -> Option<Diagnostic> {
        let error = || Diagnostic::error(8078, span, format!("this type has grown to more than {LARGEST_TYPE} parts"));
        (self.summary(ty).size > LARGEST_TYPE).then(error)
    }

    pub fn predefined_type(&self, predefined: ast::PredefinedType) -> TypeId {
        use ast::PredefinedType::*;
        self.special(match predefined {
            Bool => SpecialType::Boolean,
            Byte => SpecialType::Byte,
            SByte => SpecialType::SByte,
            Short => SpecialType::Int16,
            UShort => SpecialType::UInt16,
            Int => SpecialType::Int32,
            UInt => SpecialType::UInt32,
            Long => SpecialType::Int64,
            ULong => SpecialType::UInt64,
            Char => SpecialType::Char,
            Float => SpecialType::Single,
            Double => SpecialType::Double,
            Decimal => SpecialType::Decimal,
            String => SpecialType::String,
            Object => SpecialType::Object,
            Void => SpecialType::Void,
        })
    }

    /// Checks the names of a tuple's elements, in a type or in a literal.
    pub fn check_tuple_names(&self, names: &[Option<ast::Ident>], errors: &mut Vec<Diagnostic>) {
        for (index, ident) in names.iter().enumerate().filter_map(|(index, ident)| Some((index, (*ident)?))) {
            let name = ident.name;
            let is_repeated = names[..index].iter().flatten().any(|earlier| earlier.name == name);
            let repetition = || is_repeated.then(|| (8127, format!("two elements of this tuple are called `{name}`")));
            let conflict = Self::tuple_name_conflict(name, index).or_else(repetition);
            errors.extend(conflict.map(|(code, message)| Diagnostic::error(code, ident.span, message)));
        }
    }

    /// Why no tuple's element at `index` may have this name, as an error's code and message.
    pub(crate) fn tuple_name_conflict(name: Name, index: usize) -> Option<(u16, String)> {
        const RESERVED: [&str; 6] = ["CompareTo", "Deconstruct", "Equals", "GetHashCode", "Rest", "ToString"];
        match Self::tuple_item_position(name) {
            Some(position) if position != index => {
                Some((8125, format!("only element {} may be called `{name}`", position + 1)))
            }
            _ if RESERVED.contains(&name.as_str()) => {
                Some((8126, format!("every tuple already has a member `{name}`")))
            }
            _ => None,
        }
    }
}

impl TypeBinder<'_> {
    fn fail(&mut self, code: u16, span: Span, message: impl Into<String>) -> TypeId {
        self.errors.push(Diagnostic::error(code, span, message));
        TypeId::ERROR
    }

    fn used(&mut self, ty: TypeId, span: Span) -> TypeId {
        if let Some(error) = self.cx.check_size(ty, span) {
            self.errors.push(error);
            return TypeId::ERROR;
        }
        self.uses.push(TypeUse { ty, scope: self.scope, span });
        ty
    }

    fn ty(&mut self, syntax: &ast::Type) -> TypeId {
        match self.namespace_or_type(syntax) {
            NamespaceOrType::Type(ty) => ty,
            NamespaceOrType::Namespace(namespace) => {
                let name = self.cx.namespace(namespace).full_name;
                self.fail(118, syntax.span, format!("`{name}` is a namespace, but a type is needed here"))
            }
        }
    }

    /// A type inside another, where neither `void` nor `List<>` makes sense.
    fn part(&mut self, syntax: &ast::Type) -> TypeId {
        let allowed = std::mem::take(&mut self.allows_unbound);
        let ty = self.ty(syntax);
        self.allows_unbound = allowed;
        if self.cx.is_void(ty) { self.fail(1547, syntax.span, "`void` cannot be used here") } else { ty }
    }

    fn namespace_or_type(&mut self, syntax: &ast::Type) -> NamespaceOrType {
        let span = syntax.span;
        NamespaceOrType::Type(match &syntax.kind {
            ast::TypeKind::Name(name) => return self.simple_name(name),
            ast::TypeKind::Qualified { left, right } => {
                let left = rclr_syntax::with_stack(|| self.namespace_or_type(left));
                return self.qualified_name(left, right);
            }
            ast::TypeKind::AliasQualified { alias, name } => return self.alias_qualified_name(*alias, name),
            ast::TypeKind::Predefined(predefined) => self.predefined(*predefined, span),
            ast::TypeKind::Array { element, rank } => self.array(element, *rank),
            ast::TypeKind::Nullable(underlying) => self.nullable(underlying, span),
            ast::TypeKind::Pointer(pointee) => {
                let pointee = self.ty(pointee);
                self.require_unsafe(span);
                if pointee.is_error() { pointee } else { self.used(self.cx.pointer_to(pointee), span) }
            }
            ast::TypeKind::Tuple(elements) => self.tuple(elements, span),
            ast::TypeKind::FunctionPointer(signature) => self.function_pointer(signature, span),
            ast::TypeKind::Omitted => self.fail(7003, span, "a type argument is missing here"),
            ast::TypeKind::Error => TypeId::ERROR,
        })
    }

    fn predefined(&mut self, predefined: ast::PredefinedType, span: Span) -> TypeId {
        match self.cx.predefined_type(predefined) {
            TypeId::ERROR => self.fail(518, span, "the core library does not define this type"),
            ty => ty,
        }
    }

    fn require_unsafe(&mut self, span: Span) {
        if !self.scope.is_unsafe {
            let error = Diagnostic::error(214, span, "pointers need an unsafe context");
            self.errors.push(error.with_hint("mark the enclosing member or block `unsafe`"));
        }
    }

    fn simple_name(&mut self, name: &ast::SimpleName) -> NamespaceOrType {
        let mut lookup = Lookup::new(self.cx, self.scope, name);
        self.find_simple_name(&mut lookup, name).unwrap_or_else(|| {
            match name.ident.name.as_str() {
                "dynamic" if name.type_args.is_empty() => return NamespaceOrType::Type(TypeId::DYNAMIC),
                "var" if name.type_args.is_empty() => {
                    self.fail(825, name.span, "`var` can only declare a local variable");
                }
                "" => {}
                _ => self.errors.push(lookup.not_in_scope()),
            }
            NamespaceOrType::ERROR
        })
    }

    fn find_simple_name(&mut self, lookup: &mut Lookup<'_>, name: &ast::SimpleName) -> Option<NamespaceOrType> {
        let Some(found) = lookup.in_scope() else {
            let native = [SpecialType::IntPtr, SpecialType::UIntPtr];
            let special = native.into_iter().find(|special| special.keyword() == Some(&name.ident.name))?;
            return name.type_args.is_empty().then(|| NamespaceOrType::Type(self.cx.special(special)));
        };
        if let Some(conflict) = lookup.conflict.take() {
            self.errors.push(conflict);
            return Some(NamespaceOrType::ERROR);
        }
        Some(self.construct(found, name))
    }

    fn qualified_name(&mut self, left: NamespaceOrType, name: &ast::SimpleName) -> NamespaceOrType {
        let cx = self.cx;
        let mut lookup = Lookup::new(cx, self.scope, name);
        let found = match left {
            _ if left == NamespaceOrType::ERROR || name.ident.name.is_empty() => return NamespaceOrType::ERROR,
            NamespaceOrType::Namespace(namespace) => lookup
                .in_namespace(namespace)
                .or_else(|| lookup.framework_namespace(namespace))
                .ok_or_else(|| lookup.not_in_namespace(namespace)),
            NamespaceOrType::Type(ty) if cx.is_type_param(ty) => Err(Diagnostic::error(
                704,
                name.span,
                format!("the type parameter `{}` has no nested types", cx.display(ty)),
            )),
            NamespaceOrType::Type(ty) => lookup.in_type(ty).ok_or_else(|| {
                if cx.def_of(ty).is_some_and(|def| cx.written_bases(def).is_none()) {
                    let message = format!("the base of `{}` cannot depend on what it inherits", cx.display(ty));
                    return Diagnostic::error(146, name.span, message);
                }
                let message = format!("`{}` has no nested type `{}`", cx.display(ty), name.ident.name);
                let unsupported = cx.lacks_member(ty, name.ident.name, name.span);
                unsupported
                    .or_else(|| lookup.explain_near_miss())
                    .unwrap_or_else(|| Diagnostic::error(426, name.span, message))
            }),
        };
        found.map(|found| self.construct(found, name)).unwrap_or_else(|error| {
            self.errors.push(error);
            NamespaceOrType::ERROR
        })
    }

    fn alias_qualified_name(&mut self, alias: ast::Ident, name: &ast::SimpleName) -> NamespaceOrType {
        let target = match alias.name.as_str() {
            "global" => Some(NamespaceOrType::Namespace(NamespaceId::GLOBAL)),
            _ => self.cx.levels(self.scope).find_map(|level| self.cx.find_alias(level, alias.name)),
        };
        let (code, message) = match target {
            Some(NamespaceOrType::Type(ty)) if !ty.is_error() => {
                (431, format!("`{}` is an alias of a type, so it takes `.` and not `::`", alias.name))
            }
            Some(namespace) => return self.qualified_name(namespace, name),
            None => (432, format!("there is no alias `{}`", alias.name)),
        };
        NamespaceOrType::Type(self.fail(code, alias.span, message))
    }

    /// Applies the type arguments in `name` to what it was found to mean.
    fn construct(&mut self, found: Found, name: &ast::SimpleName) -> NamespaceOrType {
        let cx = self.cx;
        let (def, outer) = match found {
            Found::Complete(meaning) => return meaning,
            Found::Definition(def, outer) => (def, outer),
        };
        let is_omitted = |arg: &ast::Type| matches!(arg.kind, ast::TypeKind::Omitted);
        if self.allows_unbound && (self.is_unbound || name.type_args.iter().any(is_omitted)) {
            if !self.is_unbound
                && outer.is_some_and(|outer| outer != cx.def_of(outer).map_or(outer, |def| cx.self_type(def)))
                && self.uses.last().is_some_and(|it| Some(it.ty) == outer)
            {
                return NamespaceOrType::Type(self.fail(
                    7003,
                    name.span,
                    "either every type argument is left out, or none is",
                ));
            }
            self.is_unbound = true;
            return NamespaceOrType::Type(cx.self_type(def));
        }
        let args: Vec<_> = rclr_syntax::with_stack(|| name.type_args.iter().map(|arg| self.part(arg)).collect());
        let ty = match outer {
            _ if args.contains(&TypeId::ERROR) => return NamespaceOrType::ERROR,
            Some(outer) => cx.nested_type(outer, def, &args),
            None => cx.named_type(def, &args),
        };
        if cx.is_void(ty) && !cx.references.is_empty() {
            return NamespaceOrType::Type(self.fail(673, name.span, "write `void` instead of `System.Void`"));
        }
        NamespaceOrType::Type(self.used(ty, name.span))
    }

    fn array(&mut self, element_syntax: &ast::Type, rank: u32) -> TypeId {
        let (cx, span) = (self.cx, element_syntax.span);
        match rclr_syntax::with_stack(|| self.part(element_syntax)) {
            TypeId::ERROR => TypeId::ERROR,
            element if cx.is_static_class(element) => {
                self.fail(719, span, format!("an array cannot hold the static class `{}`", cx.display(element)))
            }
            element => self.used(cx.array_type(element, rank), span),
        }
    }

    fn nullable(&mut self, underlying: &ast::Type, span: Span) -> TypeId {
        let cx = self.cx;
        let underlying = self.part(underlying);
        let is_value = match cx.as_type_param(underlying) {
            Some(param) => cx.question_mark_means_nullable(param),
            None => cx.is_value_type(underlying) || cx.is_pointer(underlying),
        };
        if is_value { self.used(cx.nullable_of(underlying), span) } else { underlying }
    }

    fn tuple(&mut self, elements: &[ast::TupleTypeElement], span: Span) -> TypeId {
        let types: Vec<_> = rclr_syntax::with_stack(|| elements.iter().map(|element| self.part(&element.ty)).collect());
        let idents: Vec<_> = elements.iter().map(|element| element.name).collect();
        self.cx.check_tuple_names(&idents, self.errors);
        if types.len() < 2 || types.contains(&TypeId::ERROR) {
            return TypeId::ERROR;
        }
        let names: Vec<Option<Name>> = idents.iter().map(|ident| ident.map(|ident| ident.name)).collect();
        self.used(self.cx.tuple_type(&types, &names), span)
    }

    fn function_pointer(&mut self, syntax: &ast::FunctionPointerType, span: Span) -> TypeId {
        self.require_unsafe(span);
        if matches!(syntax.returns.ref_kind, RefKind::In | RefKind::Out) {
            self.fail(
                8808,
                syntax.returns.ty.span,
                "a function pointer returns by value, by `ref` or by `ref readonly`",
            );
        }
        self.cx.function_pointer(FunctionPointer {
            convention: self.calling_convention(syntax),
            params: syntax.parameters.iter().map(|param| (param.ref_kind, self.part(&param.ty))).collect(),
            return_ref: syntax.returns.ref_kind,
            return_type: self.ty(&syntax.returns.ty),
        })
    }

    fn calling_convention(&mut self, syntax: &ast::FunctionPointerType) -> CallingConvention {
        let cx = self.cx;
        match syntax.conventions[..] {
            _ if !syntax.is_unmanaged => return CallingConvention::Managed,
            [only] if only.name == "Cdecl" => return CallingConvention::Cdecl,
            [only] if only.name == "Stdcall" => return CallingConvention::Stdcall,
            [only] if only.name == "Thiscall" => return CallingConvention::Thiscall,
            [only] if only.name == "Fastcall" => return CallingConvention::Fastcall,
            _ => {}
        }
        let mut marker = |ident: &ast::Ident| match cx.find_library_type(
            "System.Runtime.CompilerServices",
            &format!("CallConv{}", ident.name),
            0,
        ) {
            Some(def) => cx.self_type(def),
            None => self.fail(8890, ident.span, format!("there is no calling convention `{}`", ident.name)),
        };
        CallingConvention::Unmanaged(cx.type_list(&syntax.conventions.iter().map(&mut marker).collect::<Vec<_>>()))
    }
}
