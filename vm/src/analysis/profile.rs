//! What a dynamic call site has been calling, noted by the interpreter for the JIT to guess from.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use crate::types::{Method, MethodTable, Ty};

/// Counts the first few different receivers, or delegate targets, that a site meets.
///
/// Threads may lose each other's counts, which only makes the guess a little worse.
#[derive(Debug, Default)]
pub struct SiteProfile {
    /// Method tables or methods, as `holds_code` says; 0 where there is none yet.
    seen: [AtomicUsize; Self::ROOM],
    counts: [AtomicU32; Self::ROOM],
    samples: AtomicU32,
    holds_code: bool,
}

/// Something that a site has met.
#[derive(Clone, Copy, Debug)]
pub struct Guess<T> {
    pub target: T,
    /// In what fraction of the calls.
    pub share: f32,
}

impl SiteProfile {
    const ROOM: usize = 4;
    const ENOUGH: u32 = 1024;

    /// For a virtual or an interface call.
    pub(super) fn of_receivers() -> &'static SiteProfile {
        Box::leak(Box::default())
    }

    /// For a delegate call.
    pub(super) fn of_code() -> &'static SiteProfile {
        Box::leak(Box::new(SiteProfile { holds_code: true, ..SiteProfile::default() }))
    }

    #[inline(always)]
    pub(crate) fn note_receiver(&self, table: &'static MethodTable) {
        if self.samples.load(Relaxed) < Self::ENOUGH && !self.holds_code {
            self.count(table.address());
        }
    }

    #[inline(always)]
    pub(crate) fn note_code(&self, code: Method) {
        if self.samples.load(Relaxed) < Self::ENOUGH && self.holds_code {
            self.count(code.address());
        }
    }

    #[inline(never)]
    fn count(&self, sample: usize) {
        self.samples.store(self.samples.load(Relaxed) + 1, Relaxed);
        if let Some(index) = self.seen.iter().position(|seen| [0, sample].contains(&seen.load(Relaxed))) {
            self.seen[index].store(sample, Release);
            self.counts[index].store(self.counts[index].load(Relaxed) + 1, Relaxed);
        }
    }

    fn guesses<T>(&self, of_code: bool, decode: impl Fn(usize) -> T) -> Vec<Guess<T>> {
        let samples = self.samples.load(Relaxed).max(1) as f32;
        let entries = self.seen.iter().zip(&self.counts).map(|(seen, count)| (seen.load(Acquire), count.load(Relaxed)));
        let mut guesses: Vec<_> = (entries.filter(|&(address, _)| address != 0 && of_code == self.holds_code))
            .map(|(address, count)| Guess { target: decode(address), share: count as f32 / samples })
            .collect();
        guesses.sort_by(|a, b| b.share.total_cmp(&a.share));
        guesses
    }

    /// The types of receiver that a virtual or interface call has met, commonest first.
    pub fn receivers(&self) -> Vec<Guess<Ty>> {
        // SAFETY: a profile of receivers holds only method tables, which are never freed.
        self.guesses(false, |address| unsafe { &*(address as *const MethodTable) }.ty)
    }

    /// The methods that a delegate call has reached, commonest first.
    pub fn code(&self) -> Vec<Guess<Method>> {
        // SAFETY: a profile of code holds only methods.
        self.guesses(true, |address| unsafe { Method::from_address(address) })
    }
}
