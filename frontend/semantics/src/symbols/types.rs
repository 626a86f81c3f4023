//! Types, and the interner that makes comparing them a comparison of two integers.

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::Deref;

use rclr_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{RefKind, SpecialType, TypeDefId, TypeId, TypeParamId};
use crate::Compilation;

/// What a [`TypeId`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    /// A class, struct, interface, enum or delegate; also `void`, `T?` over a value type, and tuples.
    Named {
        def: TypeDefId,
        /// The arguments of the enclosing types come first, as in metadata: `Outer<A>.Inner<B>` has `[A, B]`.
        args: TypeList,
        /// A tuple's element names. Empty if no element is named.
        names: TupleNames,
    },
    /// An array; one of rank 1 is a vector.
    Array {
        element: TypeId,
        rank: u32,
    },
    Pointer(TypeId),
    FunctionPointer(&'static FunctionPointer),
    Param(TypeParamId),
    Dynamic,
    Error,
}

pub type TupleNames = &'static [Option<Name>];

/// An interned list of types. It dereferences to a slice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TypeList(&'static [TypeId]);

impl TypeList {
    pub const EMPTY: Self = Self(&[]);

    pub fn as_slice(self) -> &'static [TypeId] {
        self.0
    }
}

impl Deref for TypeList {
    type Target = [TypeId];

    fn deref(&self) -> &[TypeId] {
        self.0
    }
}

impl IntoIterator for TypeList {
    type Item = TypeId;
    type IntoIter = std::iter::Copied<std::slice::Iter<'static, TypeId>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().copied()
    }
}

/// The signature in a `delegate*<...>` type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionPointer {
    pub convention: CallingConvention,
    pub params: Vec<(RefKind, TypeId)>,
    pub return_ref: RefKind,
    pub return_type: TypeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CallingConvention {
    Managed,
    Cdecl,
    Stdcall,
    Thiscall,
    Fastcall,
    /// `unmanaged`, with the `CallConv...` types that refine it.
    Unmanaged(TypeList),
}

pub(crate) struct TypeInterner {
    kinds: RefCell<Vec<TypeKind>>,
    summaries: RefCell<Vec<Summary>>,
    ids: RefCell<FxHashMap<TypeKind, TypeId>>,
    lists: SliceInterner<TypeId>,
    names: SliceInterner<Option<Name>>,
    function_pointers: SliceInterner<FunctionPointer>,
}

/// What is known of a type as a whole. Its parts are shared, so walking them all can take exponential time.
#[derive(Clone, Copy)]
pub(crate) struct Summary {
    /// How many names it would take to write the type out.
    pub size: u32,
    pub has_error: bool,
}

impl Default for TypeInterner {
    fn default() -> Self {
        Self {
            // In the order of `TypeId::ERROR` and `TypeId::DYNAMIC`.
            kinds: RefCell::new(vec![TypeKind::Error, TypeKind::Dynamic]),
            summaries: RefCell::new([true, false].map(|has_error| Summary { size: 1, has_error }).into()),
            ids: RefCell::new(
                [(TypeKind::Error, TypeId::ERROR), (TypeKind::Dynamic, TypeId::DYNAMIC)].into_iter().collect(),
            ),
            lists: SliceInterner(RefCell::default()),
            names: SliceInterner(RefCell::default()),
            function_pointers: SliceInterner(RefCell::default()),
        }
    }
}

/// Like names, interned slices live as long as the process, which spares every type a lifetime.
struct SliceInterner<T: 'static>(RefCell<FxHashSet<&'static [T]>>);

impl<T: Clone + Eq + Hash> SliceInterner<T> {
    fn intern(&self, items: &[T]) -> &'static [T] {
        if items.is_empty() {
            return &[];
        }
        let mut known = self.0.borrow_mut();
        if let Some(&slice) = known.get(items) {
            return slice;
        }
        let slice = &*items.to_vec().leak();
        known.insert(slice);
        slice
    }
}

impl Compilation {
    pub fn kind(&self, ty: TypeId) -> TypeKind {
        self.types.kinds.borrow()[ty.index()]
    }

    pub fn intern(&self, kind: TypeKind) -> TypeId {
        *self.types.ids.borrow_mut().entry(kind).or_insert_with(|| {
            let summary = self.summarize(kind);
            self.types.summaries.borrow_mut().push(summary);
            let mut kinds = self.types.kinds.borrow_mut();
            kinds.push(kind);
            TypeId(kinds.len() as u32 - 1)
        })
    }

    pub(crate) fn summary(&self, ty: TypeId) -> Summary {
        self.types.summaries.borrow()[ty.index()]
    }

    fn summarize(&self, kind: TypeKind) -> Summary {
        let leaf = Summary { size: 1, has_error: false };
        let add = |whole: Summary, part: TypeId| {
            let part = self.summary(part);
            Summary { size: whole.size.saturating_add(part.size), has_error: whole.has_error || part.has_error }
        };
        match kind {
            TypeKind::Named { args, .. } => args.into_iter().fold(leaf, add),
            TypeKind::Array { element, .. } | TypeKind::Pointer(element) => add(leaf, element),
            TypeKind::FunctionPointer(it) => it.params.iter().map(|param| param.1).fold(add(leaf, it.return_type), add),
            TypeKind::Param(_) | TypeKind::Dynamic | TypeKind::Error => leaf,
        }
    }

    pub fn type_list(&self, types: &[TypeId]) -> TypeList {
        TypeList(self.types.lists.intern(types))
    }

    pub(crate) fn intern_tuple_names(&self, names: &[Option<Name>]) -> TupleNames {
        if names.iter().all(Option::is_none) { &[] } else { self.types.names.intern(names) }
    }

    /// The type `def<args>`. `args` includes the arguments of the enclosing types.
    pub fn named_type(&self, def: TypeDefId, args: &[TypeId]) -> TypeId {
        self.intern(TypeKind::Named { def, args: self.type_list(args), names: &[] })
    }

    /// The type `outer.def<own_args>`, where `outer` is a construction of the type that declares `def`.
    pub fn nested_type(&self, outer: TypeId, def: TypeDefId, own_args: &[TypeId]) -> TypeId {
        let inherited = self.type_def(def).all_type_params.len() - self.type_def(def).arity;
        let outer_args = self.type_args(outer);
        self.named_type(def, &[&outer_args[..inherited.min(outer_args.len())], own_args].concat())
    }

    /// The type of `this` inside `def`: the definition applied to its own type parameters.
    pub fn self_type(&self, def: TypeDefId) -> TypeId {
        let definition = self.type_def(def);
        *definition.self_type.get_or_init(|| self.named_type(def, &self.param_types(&definition.all_type_params)))
    }

    /// The vector `element[]`.
    pub fn array_of(&self, element: TypeId) -> TypeId {
        self.array_type(element, 1)
    }

    pub fn array_type(&self, element: TypeId, rank: u32) -> TypeId {
        self.intern(TypeKind::Array { element, rank })
    }

    pub fn pointer_to(&self, pointee: TypeId) -> TypeId {
        self.intern(TypeKind::Pointer(pointee))
    }

    pub fn function_pointer(&self, signature: FunctionPointer) -> TypeId {
        self.intern(TypeKind::FunctionPointer(&self.types.function_pointers.intern(&[signature])[0]))
    }

    /// `Nullable<underlying>`.
    pub fn nullable_of(&self, underlying: TypeId) -> TypeId {
        let nullable = self.find_well_known_type(SpecialType::Nullable.into());
        nullable.map_or(TypeId::ERROR, |def| self.named_type(def, &[underlying]))
    }

    /// A type parameter, as a type.
    pub fn param_type(&self, param: TypeParamId) -> TypeId {
        self.intern(TypeKind::Param(param))
    }

    pub fn param_types(&self, params: &[TypeParamId]) -> TypeList {
        self.type_list(&params.iter().map(|&param| self.param_type(param)).collect::<Vec<_>>())
    }

    /// The definition of a named type.
    pub fn def_of(&self, ty: TypeId) -> Option<TypeDefId> {
        if let TypeKind::Named { def, .. } = self.kind(ty) { Some(def) } else { None }
    }

    /// The arguments of a named type, those of its enclosing types first. Other types have none.
    pub fn type_args(&self, ty: TypeId) -> TypeList {
        if let TypeKind::Named { args, .. } = self.kind(ty) { args } else { TypeList::EMPTY }
    }

    /// The constructed type in which the named type `ty` is nested.
    pub fn containing_type(&self, ty: TypeId) -> Option<TypeId> {
        let outer = self.type_def(self.def_of(ty)?).header.owner?;
        let args = self.type_args(ty);
        Some(self.named_type(outer, args.get(..self.type_def(outer).all_type_params.len())?))
    }

    /// Whether `ty`, or any type that it is built from, satisfies `test`.
    pub fn type_contains(&self, ty: TypeId, test: &mut impl FnMut(TypeId) -> bool) -> bool {
        test(ty)
            || match self.kind(ty) {
                TypeKind::Named { args, .. } => args.into_iter().any(|arg| self.type_contains(arg, test)),
                TypeKind::Array { element, .. } | TypeKind::Pointer(element) => self.type_contains(element, test),
                TypeKind::FunctionPointer(signature) => {
                    self.type_contains(signature.return_type, test)
                        || signature.params.iter().any(|&(_, param)| self.type_contains(param, test))
                }
                TypeKind::Param(_) | TypeKind::Dynamic | TypeKind::Error => false,
            }
    }
}
