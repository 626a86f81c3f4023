//! Interned identifiers: each distinct spelling is stored once, so comparing two names compares two pointers.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// An identifier, without any `@` and with its Unicode escapes resolved. It lives as long as the process.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

struct Entry {
    text: &'static str,
    /// Of the text, not the address, so that tables keyed by names iterate alike on every run.
    hash: u64,
}

const FIRST_CAPACITY: usize = 1500;

static NAMES: Mutex<FxHashMap<&'static str, Name>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

impl Name {
    pub fn new(text: &str) -> Name {
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&name) = names.get(text) {
            return name;
        }
        if names.is_empty() {
            // Even hello world needs some hundreds, and growing the table hashes every name again.
            names.reserve(FIRST_CAPACITY);
        }
        let text: &'static str = Box::leak(text.into());
        let name = Name(Box::leak(Box::new(Entry { text, hash: FxBuildHasher.hash_one(text) })));
        names.insert(text, name);
        name
    }

    pub fn as_str(self) -> &'static str {
        self.0.text
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Name {
        Name::new(text)
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.0.text
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.0.text == *other
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Name) -> std::cmp::Ordering {
        self.0.text.cmp(other.0.text)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Name) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0.text)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.text.fmt(f)
    }
}
