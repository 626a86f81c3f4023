//! Rust values that managed objects own, and refer to by number: open files, child processes, hashes in progress.

use std::collections::BTreeMap;
use std::sync::Arc;

use parking_lot::Mutex;

/// Numbers are positive and never reused, so a stale one finds nothing.
pub struct Table<T>(Mutex<(i64, BTreeMap<i64, Arc<T>>)>);

impl<T> Table<T> {
    pub const fn new() -> Self {
        Table(Mutex::new((0, BTreeMap::new())))
    }

    pub fn add(&self, value: T) -> i64 {
        let (last, values) = &mut *self.0.lock();
        *last += 1;
        values.insert(*last, Arc::new(value));
        *last
    }

    pub fn get(&self, number: i64) -> Option<Arc<T>> {
        self.0.lock().1.get(&number).cloned()
    }

    /// The value is dropped once no other thread is using it.
    pub fn remove(&self, number: i64) {
        let removed = self.0.lock().1.remove(&number);
        drop(removed);
    }
}
