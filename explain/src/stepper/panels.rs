//! The lines of each panel, given how many there is room for.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::Stepper;
use crate::record::{Code, Event};
use crate::timeline::{Frame, Timeline};
use crate::{printable, style};

const CURRENT: Style = Style::new().reversed();
const FRESH: Style = Style::new().yellow().bold();

pub(super) struct Panels<'a> {
    pub stepper: &'a Stepper,
    pub timeline: &'a Timeline,
    pub step: usize,
}

/// The stretch of a list that keeps one item near the middle.
fn around(focus: usize, count: usize, rows: usize) -> std::ops::Range<usize> {
    let start = focus.saturating_sub(rows / 2).min(count.saturating_sub(rows));
    start..count.min(start + rows)
}

fn text(content: &str) -> Span<'static> {
    printable(content).into_owned().into()
}

impl Panels<'_> {
    fn frame(&self) -> &Frame {
        self.timeline.frame(self.step)
    }

    fn code(&self) -> &Code {
        self.timeline.code(self.frame())
    }

    pub fn source(&self, rows: usize) -> Vec<Line<'static>> {
        let navigator = &self.stepper.navigator;
        let Some(lines) = navigator.path(self.timeline).and_then(|path| self.stepper.sources.get(path)) else {
            return Vec::new();
        };
        let (running, cursor) = (self.timeline.line(self.step), navigator.cursor(self.timeline).unwrap_or(1));
        let shown = around(cursor as usize - 1, lines.len(), rows);
        // What all the lines in view are indented by is room wasted.
        let texts: Vec<_> = lines[shown.clone()].iter().map(|line| printable(line)).collect();
        let indents = texts
            .iter()
            .filter(|line| !line.trim().is_empty())
            .map(|line| line.len() - line.trim_start_matches(' ').len());
        let indent = indents.min().unwrap_or(0);
        let line = |(content, number): (&std::borrow::Cow<'_, str>, u32)| {
            let mark =
                if navigator.has_breakpoint(self.timeline, self.step, number) { "●".red() } else { " ".into() };
            let gutter = if number == cursor && running != Some(number) {
                format!("{number:3}›").cyan()
            } else {
                format!("{number:3} ").dim()
            };
            let content = text(content.get(indent..).unwrap_or_default());
            Line::from(vec![mark, gutter, if running == Some(number) { content.style(CURRENT) } else { content }])
        };
        texts.iter().zip(shown.start as u32 + 1..).map(line).collect()
    }

    pub fn instructions(&self, rows: usize) -> Vec<Line<'static>> {
        let (step, lines) = (self.timeline.steps[self.step], &self.code().lines);
        let current = lines.iter().position(|line| line.offset == Some(step.offset)).unwrap_or(0);
        let has_run = !matches!(step.event, Event::Enter | Event::Handle);
        let line = |index: usize| match text(&lines[index].text) {
            content if index == current && has_run => content.style(CURRENT).into(),
            content if index == current => content.underlined().into(),
            content if lines[index].offset.is_none() => content.magenta().into(),
            content => Line::from(content),
        };
        around(current, lines.len(), rows).map(line).collect()
    }

    /// A pile that stands on the floor of the panel, with what was just pushed lit up.
    pub fn stack(&self, rows: usize, columns: usize) -> Vec<Line<'static>> {
        let values: Vec<_> = self.timeline.stack(self.timeline.steps[self.step].after).collect();
        let (pushed, width) = (self.timeline.traffic(self.step).1, columns.saturating_sub(4));
        let room = rows.saturating_sub(1);
        let mut lines = vec![Line::default(); room.saturating_sub(values.len())];
        lines.extend(values.iter().take(room).enumerate().map(|(index, value)| {
            let is_last_shown = index + 1 == room && values.len() > room;
            let content = if is_last_shown { format!("{} more", values.len() - index) } else { value.text.clone() };
            let padding = " ".repeat(width.saturating_sub(style::width(&content)));
            let content: String = (content + &padding).chars().take(width).collect();
            Line::from(vec![
                "│ ".cyan(),
                text(&content).style(if index < pushed { FRESH } else { Style::new() }),
                " │".cyan(),
            ])
        }));
        lines.push(format!("└{}┘", "─".repeat(width + 2)).cyan().into());
        lines
    }

    pub fn variables(&self, rows: usize) -> Vec<Line<'static>> {
        let (frame, names) = (self.frame(), &self.code().variables);
        let is_new = self.timeline.steps[self.step].event == Event::Enter;
        let changes = self.timeline.changes_of(self.step);
        let has_changed =
            |index: usize| !is_new && changes.iter().any(|change| change.cell == frame.first_cell + index as u32);
        let line = |index: usize| {
            let value = text(&self.stepper.navigator.playhead.variable(self.timeline, frame, index).text);
            Line::from(vec![
                text(&names[index]),
                " = ".dim(),
                if has_changed(index) { value.style(FRESH) } else { value },
            ])
        };
        around(self.last_used_variable().unwrap_or(0), names.len(), rows).map(line).collect()
    }

    /// When not all the variables fit, the view follows the one most recently stored to.
    fn last_used_variable(&self) -> Option<usize> {
        let frame = self.timeline.steps[self.step].frame;
        let mut recent = self.timeline.steps[..=self.step].iter().rev().take(500).filter(|step| step.frame == frame);
        recent.find_map(|step| self.code().instruction(step.offset).assigns)
    }

    pub fn heap(&self, rows: usize) -> Vec<Line<'static>> {
        let value = |id| text(&self.timeline.value(id).text);
        let objects = self.stepper.navigator.playhead.objects(self.timeline, rows);
        let mut lines = Vec::new();
        for object in objects {
            let is_array = object.parts.first().is_some_and(|&[name, _]| self.timeline.value(name).text == "[0]");
            let mut title = Line::from(value(object.title).bold());
            if is_array {
                title.extend(object.parts.iter().flat_map(|&[_, element]| [" ".into(), value(element)]));
            }
            lines.push(title);
            let parts = object.parts.iter().filter(|_| !is_array);
            lines
                .extend(parts.map(|&[name, part]| Line::from(vec![" ".into(), value(name), " = ".dim(), value(part)])));
        }
        lines
    }

    pub fn calls(&self, rows: usize) -> Vec<Line<'static>> {
        let current = (self.timeline.steps[self.step].frame, self.timeline.steps[self.step].offset);
        let calls = std::iter::successors(Some(current), |&(frame, _)| self.timeline.frames[frame as usize].caller);
        let line = |(frame, offset): (u32, u32)| {
            let code = self.timeline.code(&self.timeline.frames[frame as usize]);
            let number = code.instruction(offset).line.map(|line| format!(":{line}")).unwrap_or_default();
            Line::from(vec![text(&code.name), number.dim()])
        };
        calls.take(rows).map(line).collect()
    }

    pub fn output(&self, rows: usize) -> Vec<Line<'static>> {
        let is_at_end = self.stepper.navigator.is_at_end(self.timeline);
        let end =
            if is_at_end { self.timeline.output.len() } else { self.timeline.steps[self.step].output_end as usize };
        let is_prompting = self.stepper.is_prompting(self.timeline);
        let printed = &self.timeline.output[..end];
        let printed = if is_prompting { printed } else { printed.strip_suffix('\n').unwrap_or(printed) };
        let mut lines: Vec<Line<'_>> = printed.rsplit('\n').take(rows).map(|line| text(line).into()).collect();
        if let Some(last) = lines.first_mut().filter(|_| is_prompting) {
            last.extend([text(&self.stepper.typed).style(FRESH), " ".reversed()]);
        }
        lines.reverse();
        lines
    }
}
