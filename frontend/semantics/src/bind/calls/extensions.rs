//! Extension methods, and the members of extension blocks.
//!
//! They are looked for only when the receiver's own type has nothing to offer, one enclosing namespace at a time. The
//! receiver takes part in overload resolution as the first argument, even for a static member, where it is a type.

use std::rc::Rc;

use rclr_syntax::{Diagnostic, Span};

use super::{MethodGroup, Receiver};
use crate::TypeId;
use crate::bind::{Argument, Binder, Operand};
use crate::bound::{Dispatch, Expr, ExprKind, PropertyAccess};
use crate::inference::{self, Input};
use crate::overloads::{self, Applicable, Candidate, Failure, Request};

impl Binder<'_> {
    /// The accessible extension members that go with the group's kind of receiver, the nearest scope first.
    fn extension_levels(&self, group: &MethodGroup) -> Vec<Vec<Candidate>> {
        let cx = self.cx;
        if !group.may_extend {
            return Vec::new();
        }
        let is_usable = |it: &Candidate| {
            let suits_receiver = match group.receiver {
                Receiver::Type(_) => !self.takes_receiver(*it),
                Receiver::Either(..) => true,
                _ => self.takes_receiver(*it),
            };
            suits_receiver && cx.can_be_named(it.member) && self.can_access(*it, None)
        };
        let candidate = |member| Candidate::new(member, cx.self_type(cx.owner(member)));
        let levels = cx.extension_members(self.type_scope(), group.name).into_iter();
        levels.map(|level| level.into_iter().map(candidate).filter(is_usable).collect()).collect()
    }

    pub(in crate::bind) fn extension_methods(&self, group: &MethodGroup) -> Vec<Vec<Candidate>> {
        let mut levels = self.extension_levels(group);
        levels.iter_mut().for_each(|level| level.retain(|it| it.method().is_some()));
        levels.retain(|level| !level.is_empty());
        levels
    }

    /// The static methods behind the extension operators called `name`, the nearest scope first.
    pub(in crate::bind) fn extension_scopes(&self, name: rclr_syntax::Name) -> Vec<Vec<crate::MethodId>> {
        let cx = self.cx;
        let implementation =
            |member: crate::Member| Some(cx.extension_implementation(cx.method_ref(member.as_method()?)).def);
        let levels = cx.extension_members(self.type_scope(), name).into_iter();
        levels.map(|level| level.into_iter().filter_map(implementation).collect()).collect()
    }

    /// Whether an extension member is given the receiver's value, as all but a block's static members are.
    pub(in crate::bind) fn takes_receiver(&self, extension: Candidate) -> bool {
        !(extension.is_in_extension_block(self.cx) && self.cx.header(extension.member).is_static())
    }

    /// What `group`, whose receiver has no member of that name, means as an extension: a property, or methods.
    pub(in crate::bind) fn extension_member(&mut self, group: &Rc<MethodGroup>, is_invoked: bool) -> Option<Operand> {
        let cx = self.cx;
        let receiver = [group.receiver.as_argument(group.span)?];
        let levels = self.extension_levels(group);
        let has_properties = levels.iter().flatten().any(|it| it.property().is_some());
        for level in levels.iter().filter(|_| has_properties) {
            let is_usable =
                |it: &Candidate| it.property().is_some_and(|it| !is_invoked || cx.is_delegate(cx.property_type(it)));
            let properties: Vec<_> = level.iter().copied().filter(is_usable).collect();
            let has_method = level.iter().any(|&it| it.method().is_some() && self.may_extend(it, &receiver[0].value));
            match overloads::resolve(self, &properties, Request { has_receiver: true, ..Request::new(&receiver) }) {
                Ok(form) if !has_method => return Some(self.access_extension_property(group, &form).into()),
                Err(Failure::Rejected(_)) if has_method => break,
                Err(Failure::Rejected(_)) => {}
                _ => {
                    return Some(
                        self.fail(9339, group.span, format!("several extension members are called `{}`", group.name))
                            .into(),
                    );
                }
            }
        }
        let mut methods = levels.into_iter().flatten().filter(|it| it.method().is_some());
        let exists = methods.any(|method| is_invoked || self.may_extend(method, &receiver[0].value));
        exists.then(|| Operand::MethodGroup(Rc::clone(group)))
    }

    /// The error for a member of an extension block that has the group's name, but does not go with its receiver.
    pub(in crate::bind) fn explain_unsuited_extension(&mut self, group: &MethodGroup) -> Option<Diagnostic> {
        let cx = self.cx;
        let receiver = group.receiver.as_argument(group.span)?.value;
        let members = cx.extension_members(self.type_scope(), group.name).into_iter().flatten();
        let candidates = members.map(|member| Candidate::new(member, cx.self_type(cx.owner(member))));
        let in_blocks: Vec<_> =
            candidates.filter(|&it| it.is_in_extension_block(cx) && self.can_access(it, None)).collect();
        let (name, suited) = (group.name, in_blocks.iter().copied().find(|&it| self.may_extend(it, &receiver)));
        let (code, message) = match suited {
            Some(member) if self.takes_receiver(member) => {
                (120, format!("`{name}` is not static, so it needs an object"))
            }
            Some(_) => (176, format!("`{name}` is static, so it cannot be reached through an object")),
            None => {
                let extended = in_blocks.iter().find(|it| it.property().is_some())?.params(cx)[0].ty;
                (1929, format!("`{name}` extends `{}`, not {}", cx.display(extended), self.describe(&receiver)))
            }
        };
        Some(Diagnostic::error(code, group.span, message))
    }

    /// The type arguments of an extension member, as far as its receiver tells them.
    pub(in crate::bind) fn infer_from_receiver(
        &mut self,
        extension: Candidate,
        receiver: &Operand,
    ) -> Vec<Option<TypeId>> {
        let input = Input { value: receiver, is_by_ref: false, parameter: extension.params(self.cx)[0].ty };
        let type_params = extension.type_params(self.cx);
        inference::infer(self, &type_params, &[input])
    }

    /// Whether the receiver suits an extension member, whatever the other arguments are.
    pub(super) fn may_extend(&mut self, extension: Candidate, receiver: &Operand) -> bool {
        let cx = self.cx;
        let inferred = self.infer_from_receiver(extension, receiver);
        let own = cx.param_types(&extension.type_params(cx));
        let args: Vec<_> = inferred.into_iter().zip(own).map(|(inferred, own)| inferred.unwrap_or(own)).collect();
        let parameter = extension.construct(cx, &args).params(cx)[0].ty;
        self.implicit_conversion(receiver, parameter).is_some_and(|kind| kind.suits_receiver())
    }

    /// Puts the real receiver in the place of its stand-in.
    pub(super) fn settle_extension_receiver(&mut self, receiver: Receiver, argument: &mut Argument) {
        match receiver {
            Receiver::Value(value) => argument.value = (*value).into(),
            Receiver::Either(value, diagnostics) => {
                argument.value = (*value).into();
                self.diagnostics.extend(diagnostics);
            }
            _ => {}
        }
    }

    fn access_extension_property(&mut self, group: &MethodGroup, form: &Applicable) -> Expr {
        let (cx, span): (_, Span) = (self.cx, group.span);
        let (Some(property), Some(mut receiver)) = (form.candidate.property(), group.receiver.as_argument(span)) else {
            return self.bad(span);
        };
        if self.context.in_nameof {
            return self.fail(9316, span, "`nameof` cannot take an extension member");
        }
        self.check_obsolete(form.candidate.member, span);
        self.settle_extension_receiver(group.receiver.clone(), &mut receiver);
        let site = super::arguments::Site { receiver: &mut None, is_extension: true, span };
        let arguments = self.pass_arguments(form, vec![receiver], site);
        let [getter, setter] =
            [cx.getter(property), cx.setter(property)].map(|it| Some(cx.extension_implementation(it?)));
        let access = PropertyAccess { receiver: None, property, getter, setter, arguments, dispatch: Dispatch::Normal };
        Expr::new(ExprKind::Property(Box::new(access)), cx.property_type(property), span)
    }
}
