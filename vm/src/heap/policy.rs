//! When to collect, and how much.
//!
//! A young collection costs about as much as what survives it. So the nursery starts small enough to stay in the
//! cache, and grows only while much survives. A full collection waits until the old generation has doubled, which
//! keeps its cost proportional to allocation however large the heap is.

use std::ops::RangeInclusive;

use super::collection::CollectionKind;

const SMALLEST_NURSERY: usize = 4 << 20;
/// The nursery may grow to half of what the last full collection found alive, or to the nearer of these limits.
const LARGEST_NURSERY: RangeInclusive<usize> = 12 << 20..=32 << 20;
const FIRST_FULL_COLLECTION: usize = 12 << 20;

/// The nursery doubles if more than one byte in this many survives.
const HIGH_SURVIVAL: usize = 16;
/// The nursery shrinks if less than one byte in this many survives.
const LOW_SURVIVAL: usize = 128;

pub struct Policy {
    young_bytes: usize,
    old_bytes: usize,
    nursery_size: usize,
    old_limit: usize,
    stress: Option<Stress>,
}

/// Collects after every few allocations at first, and ever more rarely, so that long programs still end.
struct Stress {
    collections: usize,
    allocations_left: usize,
}

impl Policy {
    pub fn new(stress: bool) -> Policy {
        Policy {
            young_bytes: 0,
            old_bytes: 0,
            nursery_size: SMALLEST_NURSERY,
            old_limit: FIRST_FULL_COLLECTION,
            stress: stress.then_some(Stress { collections: 0, allocations_left: 1 }),
        }
    }

    pub fn young_bytes(&self) -> usize {
        self.young_bytes
    }

    pub fn old_bytes(&self) -> usize {
        self.old_bytes
    }

    /// How much free memory will be used again before the next full collection.
    pub fn headroom(&self) -> usize {
        self.nursery_size + self.old_limit.saturating_sub(self.old_bytes)
    }

    pub fn note_allocation(&mut self, bytes: usize) {
        self.young_bytes += bytes;
    }

    /// The collection that must happen before more memory is handed out.
    pub fn collection_due(&self) -> Option<CollectionKind> {
        let kind = if self.old_bytes >= self.old_limit { CollectionKind::Full } else { CollectionKind::Young };
        (self.young_bytes >= self.nursery_size).then_some(kind)
    }

    /// Counts one allocation under stress, unless a collection must come first.
    pub fn stress_collection_due(&mut self) -> Option<CollectionKind> {
        let stress = self.stress.as_mut()?;
        if stress.allocations_left > 0 {
            stress.allocations_left -= 1;
            return None;
        }
        Some(if stress.collections % 4 == 3 { CollectionKind::Full } else { CollectionKind::Young })
    }

    /// `survivors` is what the collection found alive: in the young generation, or for a full one in the whole heap.
    pub fn note_collection(&mut self, kind: CollectionKind, survivors: usize) {
        match kind {
            CollectionKind::Young => {
                self.old_bytes += survivors;
                if survivors * HIGH_SURVIVAL > self.young_bytes {
                    let largest = (self.old_limit / 4).clamp(*LARGEST_NURSERY.start(), *LARGEST_NURSERY.end());
                    self.nursery_size = (self.nursery_size * 2).min(largest);
                } else if survivors * LOW_SURVIVAL < self.young_bytes {
                    self.nursery_size = (self.nursery_size / 4 * 3).max(SMALLEST_NURSERY);
                }
            }
            CollectionKind::Full => {
                self.old_bytes = survivors;
                self.old_limit = (survivors * 2).max(FIRST_FULL_COLLECTION);
            }
        }
        self.young_bytes = 0;
        if let Some(stress) = &mut self.stress {
            stress.collections += 1;
            let slowing = (stress.collections / 64).pow(3) + self.old_bytes / 4096;
            stress.allocations_left = 1 + stress.collections % 3 + slowing;
        }
    }
}
