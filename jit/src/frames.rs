//! Walking compiled frames.
//!
//! Every compiled function keeps a frame pointer, and on both CPUs that points at the caller's frame pointer, with the
//! return address next to it. Each call has a return address of its own, which says what method it is in, at what IL
//! offset, and what that method was inlined into. So nothing is recorded while code runs.
//!
//! ```text
//!   thread.exit_frame ──► thunk ──► Swap ──► Sort ──► entrance (not a method: the walk ends)
//! ```

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::{PoisonError, RwLock};

use rclr_vm::Slot;
use rclr_vm::runtime::ActiveFrame;

use crate::graph::{Frame, Graph, Site, SiteId};

#[derive(Clone, Copy, Debug)]
pub struct CallSite {
    pub return_offset: u32,
    pub site: SiteId,
}

/// What a walk needs to know about one compiled function.
pub struct CodeInfo {
    pub addresses: Range<usize>,
    /// In order of offset.
    calls: Vec<CallSite>,
    sites: Vec<Site>,
    frames: Vec<Frame>,
    /// How far below the frame pointer lies the address of the variables that filters use.
    filter_variables: Option<usize>,
}

impl CodeInfo {
    pub fn new(
        addresses: Range<usize>,
        calls: Vec<CallSite>,
        filter_variables: Option<usize>,
        graph: &Graph,
    ) -> CodeInfo {
        CodeInfo { addresses, calls, sites: graph.sites.clone(), frames: graph.frames.clone(), filter_variables }
    }

    /// The methods that are active in a frame, innermost first.
    ///
    /// # Safety
    /// `frame` must be the frame pointer of a call of this function that is still running.
    unsafe fn active_frames(&self, return_address: usize, frame: usize) -> impl Iterator<Item = ActiveFrame> {
        let offset = (return_address - self.addresses.start) as u32;
        let call = self.calls.binary_search_by_key(&offset, |call| call.return_offset);
        // SAFETY: the function stores this pointer before it does anything that can throw.
        let variables = self.filter_variables.map(|below| unsafe { ((frame - below) as *const *mut Slot).read() });
        let frame_of = |site: SiteId| self.frames[self.sites[site.index()].frame.index()];
        let innermost = call.map_or(SiteId::default(), |index| self.calls[index].site);
        std::iter::successors(Some(innermost), move |&site| frame_of(site).caller).map(move |site| ActiveFrame {
            method: frame_of(site).method,
            offset: self.sites[site.index()].il_offset,
            address: frame,
            first_handler: frame_of(site).first_handler,
            variables: variables.unwrap_or(std::ptr::null_mut()),
        })
    }
}

/// All compiled methods, by address.
#[derive(Default)]
pub struct CodeMap(RwLock<BTreeMap<usize, &'static CodeInfo>>);

impl CodeMap {
    pub fn add(&self, info: CodeInfo) {
        let info = &*Box::leak(Box::new(info));
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(info.addresses.start, info);
    }

    fn find(&self, return_address: usize) -> Option<&'static CodeInfo> {
        let map = self.0.read().unwrap_or_else(PoisonError::into_inner);
        map.range(..return_address)
            .next_back()
            .map(|(_, &info)| info)
            .filter(|info| return_address <= info.addresses.end)
    }

    /// Visits the methods from the caller of a bridge up to the nearest entrance.
    ///
    /// # Safety
    /// `exit_frame` must be the frame pointer of a bridge that is still running.
    pub unsafe fn walk(
        &self,
        exit_frame: usize,
        visit: &mut dyn FnMut(ActiveFrame) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut callee_frame = exit_frame;
        loop {
            // SAFETY: this is a bridge's frame or a compiled method's, so it begins with these two words.
            let [frame, return_address] = unsafe { (callee_frame as *const [usize; 2]).read() };
            let Some(info) = self.find(return_address) else { return ControlFlow::Continue(()) };
            // SAFETY: the return address is in that function, so the saved frame pointer is its own.
            unsafe { info.active_frames(return_address, frame) }.try_for_each(&mut *visit)?;
            callee_frame = frame;
        }
    }
}
