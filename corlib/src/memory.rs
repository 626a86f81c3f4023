//! What programs can ask of the collector, and memory outside its heap.

use rclr_vm::heap::{CollectionKind, Handle, HandleKind};
use rclr_vm::{Native, Obj, Thread, natives};

pub static NATIVES: &[Native] = natives! {
    // A call that the JIT cannot see into is all that it takes.
    "System.GC::KeepAlive" => |_: Option<Obj>| (),
    "System.GC::WaitForPendingFinalizers" => Thread::wait_for_finalizers,
    "System.GC::CollectNow" => |t: &Thread, full: bool| t.collect(if full { CollectionKind::Full } else { CollectionKind::Young }),
    "System.GC::BytesInUse" => |t: &Thread| t.vm().heap.statistics().used_bytes,
    "System.GC::BytesAllocated" => |t: &Thread| t.vm().heap.statistics().allocated_bytes,
    "System.GC::GetAllocatedBytesForCurrentThread" => Thread::allocated_bytes,
    "System.GC::NanosecondsPaused" => |t: &Thread| t.vm().heap.statistics().total_pause.as_nanos() as i64,
    "System.GC::Collections" => collections,
    "System.GC::IsOld" => |t: &Thread, object: Obj| t.vm().heap.is_old(object),
    "System.GC::SetFinalization" => set_finalization,
    "System.Runtime.InteropServices.Handles::New" => new_handle,
    "System.Runtime.InteropServices.Handles::NewDependent" => new_dependent_handle,
    "System.Runtime.InteropServices.Handles::Target" => |t: &Thread, bits: usize| t.vm().heap.handle_target(Handle::from_bits(bits)?),
    "System.Runtime.InteropServices.Handles::Dependent" => |t: &Thread, bits: usize| t.vm().heap.dependent_value(Handle::from_bits(bits)?),
    "System.Runtime.InteropServices.Handles::HoldsReferences" => holds_references,
    "System.Runtime.InteropServices.Handles::SetTarget" => set_target,
    "System.Runtime.InteropServices.Handles::Free" => free_handle,
    "System.Runtime.InteropServices.NativeMemory::Resize" => resize,
    "System.Runtime.InteropServices.NativeMemory::Free" => free,
};

fn collections(t: &Thread, only_full: bool) -> i32 {
    let statistics = t.vm().heap.statistics();
    (statistics.full_collections + if only_full { 0 } else { statistics.young_collections }) as i32
}

fn set_finalization(t: &Thread, object: Obj, is_wanted: bool) {
    match is_wanted {
        _ if !object.table().has_finalizer => {}
        true => t.vm().heap.register_finalizer(object),
        false => t.vm().heap.suppress_finalizer(object),
    }
}

/// `kind` is a `GCHandleType`. Objects never move, so a pinned handle is only a strong one.
fn new_handle(t: &Thread, target: Option<Obj>, kind: i32) -> usize {
    let kind = [HandleKind::Weak, HandleKind::WeakTrackingResurrection].get(kind as usize).copied();
    t.vm().heap.new_handle(kind.unwrap_or(HandleKind::Strong), target).to_bits()
}

fn holds_references(object: Obj) -> bool {
    let shape = object.descriptor();
    !(shape.references.is_empty() && shape.element_references.is_empty())
}

fn new_dependent_handle(t: &Thread, key: Obj, value: Option<Obj>) -> usize {
    t.vm().heap.new_dependent_handle(Some(key), value).to_bits()
}

fn set_target(t: &Thread, bits: usize, target: Option<Obj>) {
    Handle::from_bits(bits).inspect(|&handle| t.vm().heap.set_handle_target(handle, target));
}

fn free_handle(t: &Thread, bits: usize) {
    Handle::from_bits(bits).inspect(|&handle| t.vm().heap.free_handle(handle));
}

fn resize(block: *mut libc::c_void, size: usize) -> *mut libc::c_void {
    // SAFETY: only unsafe C# has pointers, and it vouches that this one is null or a live block.
    unsafe { libc::realloc(block, size.max(1)) }
}

fn free(block: *mut libc::c_void) {
    // SAFETY: as for `resize`.
    unsafe { libc::free(block) }
}
