//! Where each key takes the playhead.

use rustc_hash::FxHashSet;

use crate::record::Event;
use crate::timeline::{Playhead, Timeline};
use crate::trace::SourceLines;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forwards,
    Backwards,
}

#[derive(Clone, Copy)]
pub(super) enum Stride {
    Instruction,
    /// To another line, in whichever method.
    Line,
    /// To another line, without stopping in a callee.
    Over,
    /// To the caller.
    Out,
    Breakpoint,
    All,
}

#[derive(Default)]
pub(super) struct Navigator {
    pub playhead: Playhead,
    /// By path and line.
    breakpoints: FxHashSet<(String, u32)>,
    /// The line that the user has moved to, to set a breakpoint away from the one that is running.
    cursor: Option<u32>,
}

impl Navigator {
    /// Takes the first step once it has been recorded.
    pub fn catch_up(&mut self, timeline: &Timeline) {
        self.playhead.seek(timeline, self.playhead.step().unwrap_or(0));
    }

    pub fn is_at_end(&self, timeline: &Timeline) -> bool {
        self.playhead.step() == timeline.steps.len().checked_sub(1)
    }

    pub fn go(&mut self, timeline: &Timeline, direction: Direction, stride: Stride) {
        let Some(here) = self.playhead.step() else { return };
        let (thread, depth) = (timeline.frame(here).thread, timeline.frame(here).depth);
        let is_stop = |&step: &usize| {
            let frame = timeline.frame(step);
            let is_new_line = || starts_line(timeline, step);
            let is_breakpoint =
                || is_new_line() && timeline.line(step).is_some_and(|line| self.has_breakpoint(timeline, step, line));
            match stride {
                Stride::Instruction => true,
                Stride::Line => is_new_line(),
                Stride::Over => {
                    is_breakpoint()
                        || (frame.thread == thread
                            && frame.depth <= depth
                            && is_new_line()
                            && !resumes(timeline, step, depth))
                }
                Stride::Out => is_breakpoint() || (frame.thread == thread && frame.depth < depth),
                Stride::Breakpoint => is_breakpoint(),
                Stride::All => false,
            }
        };
        let destination = match direction {
            Direction::Forwards => (here + 1..timeline.steps.len()).find(is_stop).unwrap_or(usize::MAX),
            Direction::Backwards => (0..here).rfind(is_stop).unwrap_or(0),
        };
        self.playhead.seek(timeline, destination);
        self.cursor = None;
    }

    pub fn has_breakpoint(&self, timeline: &Timeline, step: usize, line: u32) -> bool {
        let path = timeline.code(timeline.frame(step)).path.as_ref();
        self.breakpoints.iter().any(|(file, at)| *at == line && Some(file) == path)
    }

    pub fn cursor(&self, timeline: &Timeline) -> Option<u32> {
        self.cursor.or_else(|| timeline.line(self.playhead.step()?))
    }

    pub fn move_cursor(&mut self, timeline: &Timeline, sources: &SourceLines, lines: i32) {
        let count = self.path(timeline).and_then(|path| sources.get(path)).map_or(1, Vec::len).max(1);
        self.cursor = self.cursor(timeline).map(|line| line.saturating_add_signed(lines).clamp(1, count as u32));
    }

    pub fn toggle_breakpoint(&mut self, timeline: &Timeline) {
        if let Some(place) = self.path(timeline).cloned().zip(self.cursor(timeline))
            && !self.breakpoints.remove(&place)
        {
            self.breakpoints.insert(place);
        }
    }

    pub fn path<'t>(&self, timeline: &'t Timeline) -> Option<&'t String> {
        timeline.code(timeline.frame(self.playhead.step()?)).path.as_ref()
    }
}

/// Whether a step is on another line than the one before it, or comes round to the same line again.
fn starts_line(timeline: &Timeline, step: usize) -> bool {
    let Some(before) = step.checked_sub(1) else { return true };
    let (earlier, this) = (timeline.steps[before], timeline.steps[step]);
    earlier.frame != this.frame || timeline.line(before) != timeline.line(step) || this.offset < earlier.offset
}

/// Whether a step only finishes a call that was made at this depth, on a line that had already begun.
fn resumes(timeline: &Timeline, step: usize, depth: u32) -> bool {
    timeline.steps[step].event == Event::Step
        && step > 0
        && timeline.frame(step).depth == depth
        && timeline.frame(step - 1).depth > depth
}
