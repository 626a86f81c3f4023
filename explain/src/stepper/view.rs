//! Lays out the screen, which must do at 80 by 24.
//!
//! ```text
//! ┌ source ──────────────┐┌ IL ──────────────┐
//! what the instruction did, in a sentence
//! ┌ stack ─┐┌ variables ─┐┌ heap ────────────┐
//! ┌ calls ───────────────┐┌ output ──────────┐
//! keys
//! ```

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Clear, Paragraph, Wrap};

use super::Stepper;
use super::panels::Panels;
use crate::printable;
use crate::timeline::{Progress, Timeline};

const KEYS: [(&str, &str); 8] = [
    ("←→", "step"),
    ("↑↓", "line"),
    ("n", "over"),
    ("o", "out"),
    ("b", "break"),
    ("c", "continue"),
    ("?", "help"),
    ("q", "quit"),
];
const TYPING_KEYS: [(&str, &str); 4] =
    [("Enter", "send the line"), ("Ctrl-D", "end the input"), ("←↑", "look back"), ("Ctrl-C", "quit")];
const HELP: [(&str, &str); 10] = [
    ("→  Space", "one instruction on"),
    ("←", "one instruction back"),
    ("↓  ↑", "one line on, or back"),
    ("n  N", "one line on or back, over any calls"),
    ("o  O", "out to the caller: after the call, or before"),
    ("c  C", "on to the next breakpoint, or back to the last"),
    ("Home  End", "the start, or the end"),
    ("j  k", "move the cursor in the source"),
    ("b", "set or clear a breakpoint at the cursor"),
    ("q", "quit"),
];

pub(super) fn draw(frame: &mut Frame<'_>, stepper: &Stepper, timeline: &Timeline) {
    let [code, sentence, state, context, keys] =
        Layout::vertical([Fill(9), Length(2), Fill(8), Fill(4), Length(1)]).areas(frame.area());
    let [source, il] = Layout::horizontal([Fill(1), Fill(1)]).areas(code);
    let [stack, variables, heap] = Layout::horizontal([Fill(1), Fill(1), Fill(1)]).areas(state);
    let [calls, output] = Layout::horizontal([Fill(1), Fill(2)]).areas(context);
    let is_prompting = stepper.is_prompting(timeline);
    frame.render_widget(key_line(if is_prompting { &TYPING_KEYS } else { &KEYS }), keys);
    let Some(step) = stepper.navigator.playhead.step() else {
        return frame.render_widget(Paragraph::new(ending(timeline).unwrap_or_else(|| "Starting…".into())), sentence);
    };

    let panels = Panels { stepper, timeline, step };
    let method = timeline.code(timeline.frame(step));
    let file = method.path.as_deref().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or("no source");
    let position = format!(" step {} of {} ", step + 1, timeline.steps.len());
    panel(frame, source, block(file), |rows, _| panels.source(rows));
    panel(frame, il, block(&method.name).title_bottom(Line::from(position).right_aligned()), |rows, _| {
        panels.instructions(rows)
    });
    panel(frame, stack, block("Stack"), |rows, columns| panels.stack(rows, columns));
    panel(frame, variables, block("Variables"), |rows, _| panels.variables(rows));
    panel(frame, heap, block("Heap"), |rows, _| panels.heap(rows));
    panel(frame, calls, block("Calls"), |rows, _| panels.calls(rows));
    panel(frame, output, block(if is_prompting { "Output: type the program's input" } else { "Output" }), |rows, _| {
        panels.output(rows)
    });

    let last_word = ending(timeline).filter(|_| stepper.navigator.is_at_end(timeline)).unwrap_or_default();
    let words = Line::from(vec![
        Span::from(format!("{}. ", capitalized(&printable(&timeline.sentence(step))))).bold(),
        last_word.yellow(),
    ]);
    frame.render_widget(
        Paragraph::new(words).wrap(Wrap { trim: true }),
        sentence.inner(ratatui::layout::Margin::new(1, 0)),
    );
    if stepper.shows_help {
        help(frame);
    }
}

fn ending(timeline: &Timeline) -> Option<String> {
    match timeline.progress {
        Progress::Running => None,
        Progress::WaitingForInput => Some("The program is waiting for input.".into()),
        Progress::Cut => Some("The recording was cut here; --limit allows more steps.".into()),
        Progress::Exited(status) => Some(format!("The program has ended, with status {status}.")),
    }
}

fn capitalized(sentence: &str) -> String {
    let mut characters = sentence.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

fn block(title: &str) -> Block<'static> {
    Block::bordered()
        .border_type(BorderType::Rounded)
        .border_style(ratatui::style::Style::new().dim())
        .title(format!(" {} ", printable(title)).bold().not_dim())
}

fn panel(
    frame: &mut Frame<'_>,
    area: Rect,
    block: Block<'_>,
    content: impl FnOnce(usize, usize) -> Vec<Line<'static>>,
) {
    let inner = block.inner(area);
    frame.render_widget(Paragraph::new(content(inner.height.into(), inner.width.into())).block(block), area);
}

fn key_line(keys: &[(&'static str, &'static str)]) -> Line<'static> {
    keys.iter().flat_map(|(key, action)| [format!(" {key}").bold().cyan(), format!(" {action} ").into()]).collect()
}

fn help(frame: &mut Frame<'_>) {
    let area = frame.area().centered(Length(64), Length(HELP.len() as u16 + 2));
    frame.render_widget(Clear, area);
    let line =
        |(keys, action): (&str, &'static str)| Line::from(vec![format!(" {keys:12}").bold().cyan(), action.into()]);
    panel(frame, area, block("Keys"), |_, _| HELP.map(line).into());
}
