//! The methods that are waiting for the compiler, and which goes next.
//!
//! A program with many hot methods asks for them faster than they can be compiled. The most pressing is the one on which
//! the interpreter has spent most since it was asked for. That puts a caller before the small methods that it will
//! inline, and whatever belongs to a phase that is over comes last.

use std::time::Instant;

use parking_lot::{Condvar, Mutex};

use super::Request;

#[derive(Default)]
pub(super) struct Queue {
    waiting: Mutex<Vec<Waiting>>,
    has_grown: Condvar,
}

struct Waiting {
    request: Request,
    since: Instant,
    work_before: f32,
}

impl Waiting {
    /// Operations interpreted in a second.
    fn urgency(&self, now: Instant) -> f32 {
        (self.request.method.interpreted_work() - self.work_before) / ((now - self.since).as_secs_f32() + 1e-3)
    }
}

impl Queue {
    pub fn push(&self, request: Request) {
        let work_before = request.method.interpreted_work();
        self.waiting.lock().push(Waiting { request, since: Instant::now(), work_before });
        self.has_grown.notify_one();
    }

    /// Waits until there is a request.
    pub fn take_most_pressing(&self) -> Request {
        // Weighing takes time too, so a very long queue is served in parts.
        const MOST_WEIGHED: usize = 256;
        let mut waiting = self.waiting.lock();
        self.has_grown.wait_while(&mut waiting, |waiting| waiting.is_empty());
        let now = Instant::now();
        let urgencies = waiting.iter().map(|each| each.urgency(now)).enumerate().take(MOST_WEIGHED);
        let index = urgencies.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index);
        waiting.swap_remove(index).request
    }
}
