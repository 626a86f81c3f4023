//! The classes whose static fields keep delegates: `<>c` for lambdas, and `<>O` for static methods. All the methods of
//! a type share them, unless type parameters are involved.

use rclr_semantics::bound::*;
use rclr_semantics::{
    Accessibility, FieldRef, MethodId, MethodRef, Signature, SymbolFlags, TypeDefId, TypeDefKind, TypeId, TypeParamId,
};
use rustc_hash::FxHashMap;

use crate::make::{Make, NewType};

type HolderKey = (TypeDefId, Vec<TypeParamId>);
/// The field that keeps the delegate of each method and delegate type.
type CachedDelegates = FxHashMap<(MethodRef, TypeId), FieldRef>;

#[derive(Default)]
pub(crate) struct Holders {
    singletons: FxHashMap<HolderKey, (NewType, FieldRef)>,
    method_groups: FxHashMap<HolderKey, (NewType, CachedDelegates)>,
}

impl Holders {
    /// The class for the lambdas of `user` that capture nothing, and the field that holds its one instance.
    ///
    /// They are instance methods because a delegate calls those faster: it need not shift the arguments along.
    pub(super) fn singleton(
        &mut self,
        make: &Make,
        user: MethodId,
        type_params: &[TypeParamId],
        bodies: &mut Vec<Body>,
    ) -> (NewType, FieldRef) {
        let (owner, number) = (make.cx.owner(user), self.singletons.len());
        let declare = || {
            let name = if type_params.is_empty() { "<>c".to_owned() } else { format!("<>c__{number}") };
            let home = make.nested_type(owner, &name, TypeDefKind::Class, type_params);
            let instance = make.add_field(&home, "<>9", SymbolFlags::STATIC | SymbolFlags::READONLY, home.ty);
            let (constructor, body) = make.add_constructor(&home, Vec::new(), |_| Vec::new());
            let header = (".cctor", Accessibility::Private, SymbolFlags::STATIC);
            let initializer = make.add_method(&home, header, &[], &Signature::new(Vec::new(), make.cx.void()));
            let create = |_: &[Expr]| make.set(make.field(None, instance), make.construct(constructor, []));
            bodies.extend([body, make.define(&initializer, make.function(initializer.reference, create))]);
            (home, instance)
        };
        self.singletons.entry((owner, type_params.to_vec())).or_insert_with(declare).clone()
    }

    /// The field that keeps a delegate of type `ty` over a static method.
    pub(super) fn method_group(
        &mut self,
        make: &Make,
        owner: TypeDefId,
        in_scope: &[TypeParamId],
        method: MethodRef,
        ty: TypeId,
    ) -> FieldRef {
        let cx = make.cx;
        let mut is_in_scope = |part| cx.as_type_param(part).is_some_and(|param| in_scope.contains(&param));
        let is_open =
            method.type_args.into_iter().chain([method.owner, ty]).any(|ty| cx.type_contains(ty, &mut is_in_scope));
        let (type_params, number) = (if is_open { in_scope } else { &[] }, self.method_groups.len());
        let (home, fields) = self.method_groups.entry((owner, type_params.to_vec())).or_insert_with(|| {
            let name = if is_open { format!("<>O__{number}") } else { "<>O".to_owned() };
            (make.nested_type(owner, &name, TypeDefKind::Class, type_params), FxHashMap::default())
        });
        let name = format!("<{}>__{}", fields.len(), cx.header(method.def).name);
        *fields.entry((method, ty)).or_insert_with(|| make.add_field(home, &name, SymbolFlags::STATIC, ty))
    }
}
