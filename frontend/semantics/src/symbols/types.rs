//! Types, and the interner that makes comparing them a comparison of two integers.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::ops::Deref;

use rclr_syntax::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{RefKind, SpecialType, TypeDefId, TypeDefKind, TypeId, TypeParamId};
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

/// An interned list of types, so equal lists are the same pointer. It dereferences to a slice.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct TypeList(Option<&'static StoredList>);

#[derive(Debug, PartialEq, Eq)]
struct StoredList {
    types: &'static [TypeId],
    /// Hashed in place of the address, so that tables iterate alike on every run.
    number: u32,
}

impl TypeList {
    pub const EMPTY: Self = Self(None);

    #[inline]
    pub fn as_slice(self) -> &'static [TypeId] {
        self.0.map_or(&[], |list| list.types)
    }
}

impl PartialEq for TypeList {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.map(std::ptr::from_ref) == other.0.map(std::ptr::from_ref)
    }
}

impl Hash for TypeList {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.0.map_or(0, |list| list.number));
    }
}

impl Deref for TypeList {
    type Target = [TypeId];

    #[inline]
    fn deref(&self) -> &[TypeId] {
        self.as_slice()
    }
}

impl IntoIterator for TypeList {
    type Item = TypeId;
    type IntoIter = std::iter::Copied<std::slice::Iter<'static, TypeId>>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.as_slice().iter().copied()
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
    /// By `TypeId`.
    entries: RefCell<Vec<(TypeKind, Summary)>>,
    ids: RefCell<FxHashMap<TypeKind, TypeId>>,
    /// By `TypeParamId`.
    params: RefCell<Vec<Option<TypeId>>>,
    lists: RefCell<FxHashMap<&'static [TypeId], TypeList>>,
    names: SliceInterner<Option<Name>>,
    function_pointers: SliceInterner<FunctionPointer>,
}

/// What is asked of every type again and again. Its parts are shared, so walking them all can take exponential time.
#[derive(Clone, Copy)]
pub(crate) struct Summary {
    /// How many names it would take to write the type out.
    pub size: u32,
    pub parts: Parts,
    pub special: Option<SpecialType>,
    pub def_kind: Option<TypeDefKind>,
}

bitflags::bitflags! {
    /// What occurs in a type, at any depth.
    #[derive(Clone, Copy)]
    pub(crate) struct Parts: u8 {
        const ERROR = 1;
        const TYPE_PARAM = 1 << 1;
        const TUPLE = 1 << 2;
        /// Tuple names or `dynamic`, which the runtime does not see.
        const ERASED = 1 << 3;
    }
}

impl Summary {
    fn leaf(parts: Parts) -> Self {
        Self { size: 1, parts, special: None, def_kind: None }
    }
}

impl Default for TypeInterner {
    fn default() -> Self {
        Self {
            // In the order of `TypeId::ERROR` and `TypeId::DYNAMIC`.
            entries: RefCell::new(vec![
                (TypeKind::Error, Summary::leaf(Parts::ERROR)),
                (TypeKind::Dynamic, Summary::leaf(Parts::ERASED)),
            ]),
            ids: RefCell::new(
                [(TypeKind::Error, TypeId::ERROR), (TypeKind::Dynamic, TypeId::DYNAMIC)].into_iter().collect(),
            ),
            params: RefCell::default(),
            lists: RefCell::default(),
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
    #[inline]
    pub fn kind(&self, ty: TypeId) -> TypeKind {
        self.types.entries.borrow()[ty.index()].0
    }

    pub fn intern(&self, kind: TypeKind) -> TypeId {
        match kind {
            TypeKind::Param(param) => self.param_type(param),
            _ => *self.types.ids.borrow_mut().entry(kind).or_insert_with(|| self.push_type(kind)),
        }
    }

    fn push_type(&self, kind: TypeKind) -> TypeId {
        let summary = self.summarize(kind);
        let mut entries = self.types.entries.borrow_mut();
        entries.push((kind, summary));
        TypeId(entries.len() as u32 - 1)
    }

    #[inline]
    pub(crate) fn summary(&self, ty: TypeId) -> Summary {
        self.types.entries.borrow()[ty.index()].1
    }

    #[inline]
    pub(crate) fn has_part(&self, ty: TypeId, parts: Parts) -> bool {
        self.summary(ty).parts.intersects(parts)
    }

    fn summarize(&self, kind: TypeKind) -> Summary {
        let leaf = Summary::leaf(Parts::empty());
        let add = |whole: Summary, part: TypeId| {
            let part = self.summary(part);
            Summary { size: whole.size.saturating_add(part.size), parts: whole.parts | part.parts, ..whole }
        };
        match kind {
            TypeKind::Named { def, args, names } => {
                let definition = self.type_def(def);
                let mut own = Summary { special: definition.special, def_kind: Some(definition.kind), ..leaf };
                own.parts.set(Parts::TUPLE, self.is_value_tuple(def, &args));
                own.parts.set(Parts::ERASED, !names.is_empty());
                args.into_iter().fold(own, add)
            }
            TypeKind::Array { element, .. } | TypeKind::Pointer(element) => add(leaf, element),
            TypeKind::FunctionPointer(it) => it.params.iter().map(|param| param.1).fold(add(leaf, it.return_type), add),
            TypeKind::Param(_) => Summary::leaf(Parts::TYPE_PARAM),
            TypeKind::Dynamic | TypeKind::Error => unreachable!("these are interned from the start"),
        }
    }

    pub fn type_list(&self, types: &[TypeId]) -> TypeList {
        if types.is_empty() {
            return TypeList::EMPTY;
        }
        let mut known = self.types.lists.borrow_mut();
        known.get(types).copied().unwrap_or_else(|| {
            let stored =
                Box::leak(Box::new(StoredList { types: types.to_vec().leak(), number: known.len() as u32 + 1 }));
            *known.entry(stored.types).or_insert(TypeList(Some(stored)))
        })
    }

    pub(crate) fn intern_tuple_names(&self, names: &[Option<Name>]) -> TupleNames {
        if names.iter().all(Option::is_none) { &[] } else { self.types.names.intern(names) }
    }

    /// The type `def<args>`. `args` includes the arguments of the enclosing types.
    pub fn named_type(&self, def: TypeDefId, args: &[TypeId]) -> TypeId {
        match self.type_def(def) {
            plain if args.is_empty() && plain.all_type_params.is_empty() => self.self_type(def),
            _ => self.intern(TypeKind::Named { def, args: self.type_list(args), names: &[] }),
        }
    }

    /// The type `outer.def<own_args>`, where `outer` is a construction of the type that declares `def`.
    pub fn nested_type(&self, outer: TypeId, def: TypeDefId, own_args: &[TypeId]) -> TypeId {
        let inherited = self.type_def(def).all_type_params.len() - self.type_def(def).arity;
        let outer_args = self.type_args(outer);
        self.named_type(def, &[&outer_args[..inherited.min(outer_args.len())], own_args].concat())
    }

    /// The type of `this` inside `def`: the definition applied to its own type parameters.
    #[inline]
    pub fn self_type(&self, def: TypeDefId) -> TypeId {
        *self.type_def(def).self_type.get_or_init(|| self.intern_self_type(def))
    }

    #[cold]
    fn intern_self_type(&self, def: TypeDefId) -> TypeId {
        self.intern(TypeKind::Named { def, args: self.param_types(&self.type_def(def).all_type_params), names: &[] })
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
        let mut known = self.types.params.borrow_mut();
        if known.len() <= param.index() {
            known.resize(param.index() + 1, None);
        }
        *known[param.index()].get_or_insert_with(|| self.push_type(TypeKind::Param(param)))
    }

    pub fn param_types(&self, params: &[TypeParamId]) -> TypeList {
        if params.is_empty() {
            return TypeList::EMPTY;
        }
        self.type_list(&params.iter().map(|&param| self.param_type(param)).collect::<SmallVec<[_; 4]>>())
    }

    /// The definition of a named type.
    #[inline]
    pub fn def_of(&self, ty: TypeId) -> Option<TypeDefId> {
        if let TypeKind::Named { def, .. } = self.kind(ty) { Some(def) } else { None }
    }

    /// The arguments of a named type, those of its enclosing types first. Other types have none.
    #[inline]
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
