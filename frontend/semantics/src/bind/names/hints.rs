//! Errors for names that mean nothing, with a guess at what was meant.

use rclr_syntax::{Diagnostic, Name, Span, ast};

use super::lookup::Miss;
use crate::bind::calls::Receiver;
use crate::bind::{Binder, MethodGroup};
use crate::bound::Expr;
use crate::overloads::Candidate;
use crate::{Member, TypeDefId, TypeId, suggest_name};

impl Binder<'_> {
    pub(super) fn fail_on_unknown_name(&mut self, syntax: &ast::SimpleName) -> Expr {
        let (cx, name, span) = (self.cx, syntax.ident.name, syntax.ident.span);
        if self.is_top_level_local(name) {
            return self.fail(
                8801,
                span,
                format!("`{name}` belongs to the top-level statements, and cannot be used here"),
            );
        }
        if self.extension_block().is_some_and(|block| cx.extension_receiver(block).name == name) {
            return self.fail(9347, span, format!("a static extension member has no `{name}`"));
        }
        if let Some(diagnostic) = cx.explain_unusable_type(self.type_scope(), syntax) {
            return self.fail_with(diagnostic);
        }
        if self.context.names.ty.is_some_and(|def| cx.has_unknown_base(cx.self_type(def))) {
            return self.bad(span);
        }
        let types = self.context.names.ty.into_iter().flat_map(|def| cx.enclosing_types(def));
        let members = types.flat_map(|def| self.member_names(cx.self_type(def)));
        let misspelt = || {
            let types = cx.type_names_in(self.type_scope()).into_iter().map(Name::new);
            suggest_name(name, self.local_names().chain(members).chain(types).map(|it| it.as_str()))
        };
        let seek = || cx.missing_using_hint(name, syntax.type_args.len()).or_else(misspelt);
        let hint = cx.may_seek_hint().then(seek).flatten();
        self.fail_with(Diagnostic {
            hint,
            ..Diagnostic::error(103, span, format!("nothing called `{name}` is in scope here"))
        })
    }

    fn is_top_level_local(&self, name: Name) -> bool {
        let declares = |statement: &ast::Stmt| match &statement.kind {
            ast::StmtKind::Local(local) | ast::StmtKind::Const(local) => {
                local.declarators.iter().any(|it| it.name.name == name)
            }
            ast::StmtKind::LocalFunction(function) => {
                matches!(&function.kind, ast::MemberKind::Method(it) if it.name.name == name)
            }
            _ => false,
        };
        self.cx.units.iter().flat_map(|unit| &unit.statements).any(declares)
    }

    /// The extension block in which the member that is being bound is written.
    pub(super) fn extension_block(&self) -> Option<TypeDefId> {
        Some(self.cx.owner(self.cx.extension_face(self.member?.as_method()?)?))
    }

    fn member_names(&self, ty: TypeId) -> Vec<Name> {
        let cx = self.cx;
        let interfaces = cx.all_interfaces(ty);
        let inherited = interfaces.iter().copied().filter(|_| !cx.is_class(ty) && !cx.is_struct(ty));
        let members =
            cx.self_and_bases(ty).chain(inherited).filter_map(|ty| cx.def_of(ty)).flat_map(|def| cx.members(def));
        let is_usable =
            |member: &&Member| cx.can_be_named(**member) && cx.is_accessible(**member, self.context.names.ty, None);
        members.filter(is_usable).map(|&member| cx.header(member).name).collect()
    }

    pub(in crate::bind) fn fail_on_missing_member(
        &mut self,
        group: &MethodGroup,
        near_miss: Option<(Miss, Candidate)>,
    ) -> Expr {
        let (cx, name, span) = (self.cx, group.name, group.name_span);
        let ty = group.receiver.ty().unwrap_or(TypeId::ERROR);
        if let Some(miss) = near_miss {
            return self.fail_on_near_miss(miss, group.receiver.value().map(|value| value.ty), span);
        }
        if cx.has_unknown_base(ty) {
            return self.bad(span);
        }
        if let Some(diagnostic) = self.explain_unsuited_extension(group) {
            return self.fail_with(diagnostic);
        }
        let extension = || group.receiver.value().and_then(|_| cx.lacks_extension(self.type_scope(), ty, name, span));
        if let Some(unsupported) = cx.lacks_member(ty, name, span).or_else(extension) {
            return self.fail_with(unsupported);
        }
        let code = match &group.receiver {
            Receiver::Type(ty) if cx.is_type_param(*ty) => 704,
            Receiver::Type(_) | Receiver::Base(_) => 117,
            _ => 1061,
        };
        let sizes = ["Length", "Count"].map(Name::new);
        let names = if cx.may_seek_hint() { self.member_names(ty) } else { Vec::new() };
        let synonym = sizes.iter().find(|size| sizes.contains(&name) && names.contains(size));
        let hint = synonym
            .map(|size| format!("did you mean `{size}`?"))
            .or_else(|| suggest_name(name, names.into_iter().map(|it| it.as_str())));
        let message = format!("`{}` has no member called `{name}`", cx.display(ty));
        self.fail_with(Diagnostic { hint, ..Diagnostic::error(code, span, message) })
    }

    pub(in crate::bind) fn fail_on_near_miss(
        &mut self,
        (miss, it): (Miss, Candidate),
        through: Option<TypeId>,
        span: Span,
    ) -> Expr {
        let cx = self.cx;
        let name = cx.display_member_of(it.member, it.owner);
        let (code, message) = match (miss, through) {
            (Miss::Inaccessible, Some(ty)) if self.can_access(it, None) => {
                (1540, format!("`{name}` is protected, so this class cannot use it on a `{}`", cx.display(ty)))
            }
            (Miss::Inaccessible, _) => (122, format!("`{name}` is not accessible from here")),
            (Miss::Special, _) if cx.header(it.member).name == "Finalize" => {
                (245, "only the garbage collector calls a finalizer".into())
            }
            (Miss::NotInvocable, _) => (1955, format!("`{name}` is not a method, so it cannot be called")),
            (Miss::Special, _) => {
                (571, format!("`{name}` is an accessor or an operator, and cannot be called by name"))
            }
            (Miss::WrongArity, _) => match (cx.arity(it.member), it.member) {
                (0, Member::Method(_) | Member::Type(_)) => (308, format!("`{name}` takes no type arguments")),
                (0, _) => (307, format!("`{name}` takes no type arguments")),
                (arity, _) => {
                    (305, format!("`{name}` takes {arity} type argument{}", if arity == 1 { "" } else { "s" }))
                }
            },
        };
        self.fail(code, span, message)
    }
}
