//! What keeps the type system from running away.
//!
//! Types are made on demand, and a few lines can demand no end of them: `F<T>() => F<List<T>>()`. Bad metadata can also
//! make a question lead back to itself, as a class that is its own base does. Both end in a `TypeLoadException`.

use std::cell::Cell;

use super::{LoadError, LoadResult, Ty};

/// How deep the parts of a type may nest, and how long a chain of base classes or of struct fields may be.
const MAX_DEPTH: u32 = 5000;
/// Once there are this many types, only ordinary ones may still be made: handling the exception needs some.
const MAX_TYPES: usize = 200_000;
const ORDINARY_DEPTH: u32 = 8;
/// A name can double with each level, as that of `Pair<T, T>` does.
const MAX_NAMED_PARTS: u32 = 100_000;

thread_local! {
    /// How many [`bounded`] steps are running, and whether they are all to fail.
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    static HAS_GIVEN_UP: Cell<bool> = const { Cell::new(false) };
}

/// How large a type is, as a tree of its parts.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    depth: u32,
    parts: u32,
}

impl Extent {
    pub fn around(parts: impl Iterator<Item = Ty>) -> Extent {
        parts.fold(Extent { depth: 0, parts: 1 }, |whole, part| Extent {
            depth: whole.depth.max(part.extent.depth + 1),
            parts: whole.parts.saturating_add(part.extent.parts),
        })
    }

    pub fn is_too_long_to_name(self) -> bool {
        self.parts > MAX_NAMED_PARTS
    }
}

impl Ty {
    /// [`bounded`], for a step in loading this type. Its whole name could be too long to write at every level.
    pub(super) fn bounded<T>(self, step: impl FnOnce() -> LoadResult<T>) -> LoadResult<T> {
        bounded(self.definition().map_or("an array type", |definition| definition.data().name), step)
    }

    /// Fails if no more types or methods may be made from this type.
    pub fn check_limits(self) -> LoadResult<()> {
        let excess = match self.extent.depth {
            MAX_DEPTH.. => format!("its parts nest more than {MAX_DEPTH} deep"),
            ORDINARY_DEPTH.. if self.vm.universe.count() > MAX_TYPES => format!("there are over {MAX_TYPES} types"),
            _ => return Ok(()),
        };
        // A search that passed over this type would go on to meet no end of others like it.
        HAS_GIVEN_UP.set(true);
        let outermost = self.definition().map_or("an array or a pointer".to_owned(), |it| format!("'{it}'"));
        Err(LoadError::type_load(format!(
            "Could not load a type made from {outermost}: {excess}, which is rclr's limit. A generic type or method \
             may be using itself with ever larger type arguments."
        )))
    }
}

/// Runs a step that may come back to itself. Once one goes too deep so do all that follow, until the outermost has
/// ended; otherwise a search that branches at each level would take for ever to give up.
pub(super) fn bounded<T>(subject: &str, step: impl FnOnce() -> LoadResult<T>) -> LoadResult<T> {
    let depth = DEPTH.get();
    HAS_GIVEN_UP.set(depth == MAX_DEPTH || (depth > 0 && HAS_GIVEN_UP.get()));
    DEPTH.set(depth + 1);
    let result = (!HAS_GIVEN_UP.get()).then(|| with_enough_stack(step));
    DEPTH.set(depth);
    // A step that seems to have succeeded may have made do without one that gave up.
    result.filter(|_| !HAS_GIVEN_UP.get()).unwrap_or_else(|| {
        let reason = format!("it is defined in terms of itself, or of a chain of more than {MAX_DEPTH} other types");
        Err(LoadError::type_load(format!("Could not load '{subject}': {reason}.")))
    })
}

/// Runs a step that recurses over the parts of a type. A program may ask for one with its own stack nearly full.
pub(super) fn with_enough_stack<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, step)
}
