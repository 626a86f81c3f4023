use super::size_class::SizeClass;
use super::space::BLOCK_SIZE;
use super::verify::Fault;
use super::*;
use CollectionKind::{Full, Young};

/// Two references and a number.
static NODE: GcDescriptor =
    GcDescriptor { base_size: 32, element_size: 0, references: &[8, 16], element_references: &[] };
static OBJECTS: GcDescriptor =
    GcDescriptor { base_size: 16, element_size: 8, references: &[], element_references: &[0] };
static BYTES: GcDescriptor = GcDescriptor { base_size: 16, element_size: 1, references: &[], element_references: &[] };

/// A heap with one thread, whose stack is `roots`.
struct Mutator {
    heap: Heap,
    allocator: Allocator,
    roots: Vec<usize>,
}

impl Mutator {
    fn new() -> Mutator {
        Mutator::with(HeapOptions { stress: false, limit: Some(256 << 20) })
    }

    fn with(options: HeapOptions) -> Mutator {
        Mutator { heap: Heap::new(options).unwrap(), allocator: Allocator::new(), roots: Vec::new() }
    }

    fn allocate(&mut self, descriptor: &'static GcDescriptor, length: u32) -> Option<ObjectRef> {
        loop {
            match self.heap.allocate(&mut self.allocator, descriptor, length) {
                Ok(object) => return Some(object),
                Err(AllocationError::CollectionNeeded(kind)) => self.collect(kind),
                Err(AllocationError::OutOfMemory) => return None,
            };
        }
    }

    fn node(&mut self) -> ObjectRef {
        self.allocate(&NODE, 0).unwrap()
    }

    fn rooted(&mut self, descriptor: &'static GcDescriptor, length: u32) -> ObjectRef {
        let object = self.allocate(descriptor, length).unwrap();
        self.roots.push(object.address());
        object
    }

    fn store(&self, object: ObjectRef, offset: usize, target: ObjectRef) {
        write(object, offset, target.address());
        self.heap.write_barrier(object.address() + offset);
    }

    fn collect(&mut self, kind: CollectionKind) -> CollectionReport {
        self.heap.retire(&mut self.allocator);
        // SAFETY: there is one thread, and the tests read only objects that they keep reachable.
        let mut collection = unsafe { self.heap.begin_collection(kind) };
        self.roots.iter().for_each(|&word| collection.mark_conservatively(word));
        collection.finish()
    }

    fn verify(&self) -> Result<(), Fault> {
        verify::check(&self.heap.space, self.heap.state.lock().blocks.used_extent())
    }
}

fn write(object: ObjectRef, offset: usize, word: usize) {
    // SAFETY: the tests pass offsets inside living objects.
    unsafe { object.as_ptr().add(offset).cast::<usize>().write(word) }
}

fn read(address: usize) -> usize {
    // SAFETY: the tests pass addresses inside living objects.
    unsafe { (address as *const usize).read() }
}

#[test]
fn every_offset_in_a_block_finds_its_cell() {
    let mutator = Mutator::new();
    let block = mutator.heap.space.block(0);
    for size in (8..=16384).step_by(8) {
        let class = SizeClass::of(size).unwrap();
        assert!(class.cell_size() >= size);
        if class.cell_size() == size {
            block.format_small(class);
            assert_eq!(block.cell_count(), BLOCK_SIZE / size);
            assert!((0..BLOCK_SIZE).all(|offset| block.cell_at(offset) == offset / size));
        }
    }
    assert_eq!(SizeClass::of(16385), None);
}

#[test]
fn only_reachable_objects_survive() {
    let mut mutator = Mutator::new();
    let (root, child, garbage) = (mutator.rooted(&NODE, 0), mutator.node(), mutator.node());
    mutator.store(root, 16, child);
    mutator.store(garbage, 8, root);
    assert_eq!(mutator.collect(Young).live_bytes, 64);
    assert!(mutator.heap.is_old(child) && !mutator.heap.is_old(garbage));
}

#[test]
fn old_garbage_waits_for_a_full_collection() {
    let mut mutator = Mutator::new();
    mutator.rooted(&NODE, 0);
    mutator.collect(Young);
    mutator.roots.clear();
    assert_eq!(mutator.collect(Young).live_bytes, 32);
    assert_eq!(mutator.collect(Full).live_bytes, 0);
}

#[test]
fn a_pointer_one_past_the_end_keeps_its_own_array() {
    for length in [16, 100_000, 2 * BLOCK_SIZE as u32 - 16] {
        let mut mutator = Mutator::new();
        let array = mutator.allocate(&BYTES, length).unwrap();
        let neighbour = mutator.allocate(&BYTES, length).unwrap();
        mutator.roots.push(array.address() + 16 + length as usize);
        mutator.collect(Full);
        assert!(mutator.heap.is_old(array) && !mutator.heap.is_old(neighbour));
    }
}

#[test]
fn a_stale_word_does_not_revive_a_dead_cell() {
    let mut mutator = Mutator::new();
    mutator.rooted(&NODE, 0);
    let dead = mutator.node();
    mutator.collect(Young);
    mutator.roots.extend([dead.address(), dead.address() + 64, 0, usize::MAX]);
    assert_eq!(mutator.collect(Full).live_bytes, 32);
}

#[test]
fn the_barrier_keeps_young_objects_that_old_ones_point_to() {
    let mut mutator = Mutator::new();
    let (node, array) = (mutator.rooted(&NODE, 0), mutator.rooted(&OBJECTS, 20_000));
    mutator.collect(Young);
    for (holder, offset) in [(node, 8), (array, 16), (array, 16 + 8 * 19_999)] {
        let young = mutator.node();
        mutator.store(holder, offset, young);
        mutator.collect(Young);
        assert!(mutator.heap.is_old(young));
    }
}

#[test]
fn the_verifier_finds_a_missed_barrier_and_a_wild_reference() {
    let mut mutator = Mutator::new();
    let old = mutator.rooted(&NODE, 0);
    mutator.collect(Young);
    let young = mutator.node();
    write(old, 8, young.address());
    assert_eq!(mutator.verify(), Err(Fault::MissedBarrier { object: old.address(), offset: 8 }));
    mutator.heap.write_barrier_range(old.address(), 32);
    assert_eq!(mutator.verify(), Ok(()));
    write(old, 8, young.address() + 8);
    assert!(matches!(mutator.verify(), Err(Fault::Dangling { .. })));
}

#[test]
fn reused_memory_is_zeroed() {
    for length in [40, 100_000] {
        let mut mutator = Mutator::new();
        let first = mutator.allocate(&BYTES, length).unwrap();
        write(first, 8 + length as usize, usize::MAX);
        mutator.collect(Young);
        let second = mutator.allocate(&BYTES, length).unwrap();
        assert_eq!((second, read(second.address() + 8 + length as usize)), (first, 0));
    }
}

#[test]
fn exhaustion_is_an_error_that_the_heap_recovers_from() {
    let mut mutator = Mutator::with(HeapOptions { stress: false, limit: Some(1 << 20) });
    assert_eq!(mutator.allocate(&OBJECTS, u32::MAX), None);
    mutator.rooted(&BYTES, 600_000);
    assert_eq!(mutator.allocate(&BYTES, 600_000), None);
    mutator.roots.clear();
    assert!(mutator.allocate(&BYTES, 600_000).is_some());
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_collection_returns_spare_memory() {
    let mut mutator = Mutator::new();
    let array = mutator.allocate(&BYTES, 100 << 20).unwrap();
    let last_word = 8 + (100 << 20);
    write(array, last_word, 1);
    mutator.collect(Full);
    assert_eq!(read(array.address() + last_word), 0);
}

#[test]
fn weak_handles_are_cleared_before_finalization_and_tracking_ones_after() {
    let mut mutator = Mutator::new();
    let (object, suppressed) = (mutator.node(), mutator.node());
    mutator.heap.register_finalizer(object);
    mutator.heap.register_finalizer(suppressed);
    mutator.heap.suppress_finalizer(suppressed);
    let weak = mutator.heap.new_handle(HandleKind::Weak, Some(object));
    let tracking = mutator.heap.new_handle(HandleKind::WeakTrackingResurrection, Some(object));

    assert!(mutator.collect(Young).finalizers_ready);
    assert_eq!((mutator.heap.handle_target(weak), mutator.heap.handle_target(tracking)), (None, Some(object)));
    assert_eq!((mutator.heap.next_finalizable(), mutator.heap.next_finalizable()), (Some(object), None));
    assert!(!mutator.collect(Full).finalizers_ready);
    assert_eq!(mutator.heap.handle_target(tracking), None);
}

#[test]
fn a_dependent_value_lives_exactly_as_long_as_its_key() {
    let mut mutator = Mutator::new();
    let (key, middle, value) = (mutator.node(), mutator.node(), mutator.node());
    mutator.store(value, 8, key);
    let second = mutator.heap.new_dependent_handle(Some(middle), Some(value));
    mutator.heap.new_dependent_handle(Some(key), Some(middle));
    let strong = mutator.heap.new_handle(HandleKind::Strong, Some(key));
    mutator.collect(Full);
    assert_eq!(mutator.heap.dependent_value(second), Some(value));
    mutator.heap.free_handle(strong);
    assert_eq!(mutator.collect(Full).live_bytes, 0);
    assert_eq!(mutator.heap.dependent_value(second), None);
}

#[test]
fn a_table_under_random_replacement_keeps_its_contents() {
    const SLOTS: usize = 3000;
    for (stress, steps) in [(true, 1500), (false, 40_000)] {
        let mut mutator = Mutator::with(HeapOptions { stress, limit: Some(64 << 20) });
        let table = mutator.rooted(&OBJECTS, SLOTS as u32);
        let mut expected = [0; SLOTS];
        let mut random = 1u64;
        for step in 1..=steps {
            random = random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let (slot, length) = ((random >> 33) as usize % SLOTS, 8 << ((random >> 20) % 14));
            let entry = mutator.allocate(&BYTES, length).unwrap();
            write(entry, 16, step);
            mutator.store(table, 16 + 8 * slot, entry);
            expected[slot] = step;
        }
        for (slot, &step) in expected.iter().enumerate().filter(|&(_, &step)| step != 0) {
            assert_eq!(read(read(table.address() + 16 + 8 * slot) + 16), step);
        }
        let statistics = mutator.heap.statistics();
        assert!(statistics.young_collections > 0 && statistics.full_collections > 0);
    }
}
