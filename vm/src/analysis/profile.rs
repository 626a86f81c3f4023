//! What a dynamic call site has been calling, noted by the interpreter for the JIT to guess from.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use crate::types::{Method, MethodTable, Ty};

/// Finds the commonest sample in constant space, by Boyer and Moore's majority vote: a sample that agrees with the
/// candidate adds to its lead, any other takes from it, and a candidate without a lead is replaced.
///
/// Threads may lose each other's votes, which only makes the guess a little worse.
#[derive(Debug, Default)]
pub struct SiteProfile {
    receiver: Vote,
    code: Vote,
}

#[derive(Debug, Default)]
struct Vote {
    candidate: AtomicUsize,
    lead: AtomicU32,
    samples: AtomicU32,
}

/// The likeliest receiver or delegate code at a site.
#[derive(Clone, Copy, Debug)]
pub struct Guess<T> {
    pub likeliest: T,
    pub samples: u32,
    /// By how many samples it outnumbers all the others together, roughly. Equal to `samples` if there were no others.
    pub lead: u32,
}

impl Vote {
    const ENOUGH: u32 = 1024;

    #[inline(always)]
    fn cast(&self, sample: usize) {
        let samples = self.samples.load(Relaxed);
        if samples >= Self::ENOUGH {
            return;
        }
        self.samples.store(samples + 1, Relaxed);
        let lead = self.lead.load(Relaxed);
        if lead == 0 {
            self.candidate.store(sample, Relaxed);
        }
        let agrees = self.candidate.load(Relaxed) == sample;
        self.lead.store(if agrees { lead + 1 } else { lead.saturating_sub(1) }, Relaxed);
    }

    fn result<T>(&self, decode: impl FnOnce(usize) -> T) -> Option<Guess<T>> {
        let candidate = self.candidate.load(Relaxed);
        std::sync::atomic::fence(std::sync::atomic::Ordering::Acquire);
        let (samples, lead) = (self.samples.load(Relaxed), self.lead.load(Relaxed));
        (candidate != 0).then(|| Guess { likeliest: decode(candidate), samples, lead })
    }
}

impl SiteProfile {
    pub(super) fn new() -> &'static SiteProfile {
        Box::leak(Box::default())
    }

    #[inline(always)]
    pub(crate) fn note_receiver(&self, table: &'static MethodTable) {
        self.receiver.cast(table.address());
    }

    #[inline(always)]
    pub(crate) fn note_code(&self, code: Method) {
        self.code.cast(code.address());
    }

    /// The likeliest type of receiver, if a virtual or interface call here has run.
    pub fn receiver(&self) -> Option<Guess<Ty>> {
        // SAFETY: only `note_receiver` votes here, and method tables are never freed.
        self.receiver.result(|address| unsafe { &*(address as *const MethodTable) }.ty)
    }

    /// The likeliest code, if a delegate call here has run.
    pub fn code(&self) -> Option<Guess<Method>> {
        // SAFETY: only `note_code` votes here.
        self.code.result(|address| unsafe { Method::from_address(address) })
    }
}
