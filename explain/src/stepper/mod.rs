//! `rclr step`: a full-screen stepper.
//!
//! The program runs ahead on its own thread and is recorded; the stepper only moves a playhead along the recording.
//! That is why going backwards is as easy as going forwards. Where the program wants input, the recording waits.

mod navigation;
mod panels;
mod view;

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::Duration;

use parking_lot::Mutex;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use self::navigation::{Direction, Navigator, Stride};
use crate::timeline::{Progress, Timeline};
use crate::trace::SourceLines;

/// How often the screen is redrawn while the program is still being recorded.
const REFRESH: Duration = Duration::from_millis(100);

struct Stepper {
    navigator: Navigator,
    sources: SourceLines,
    /// The line of input being typed.
    typed: String,
    /// Closed by Ctrl-D, which the program sees as the end of its input.
    input: Option<Sender<String>>,
    shows_help: bool,
}

/// Runs until the user quits. Lines that they type for the program go to `input`.
pub fn run(timeline: &Arc<Mutex<Timeline>>, sources: SourceLines, input: Sender<String>) -> io::Result<()> {
    let mut stepper = Stepper {
        navigator: Navigator::default(),
        sources,
        typed: String::new(),
        input: Some(input),
        shows_help: false,
    };
    // This also restores the terminal if rclr itself should panic.
    let mut terminal = ratatui::try_init()?;
    let outcome = stepper.interact(&mut terminal, timeline);
    ratatui::try_restore().and(outcome)
}

impl Stepper {
    fn interact(&mut self, terminal: &mut ratatui::DefaultTerminal, timeline: &Mutex<Timeline>) -> io::Result<()> {
        loop {
            terminal.draw(|frame| {
                let timeline = timeline.lock();
                self.navigator.catch_up(&timeline);
                view::draw(frame, self, &timeline);
            })?;
            if event::poll(REFRESH)?
                && let Event::Key(key) = event::read()?
                && key.kind != KeyEventKind::Release
                && !self.press(key, &mut timeline.lock())
            {
                return Ok(());
            }
        }
    }

    fn is_prompting(&self, timeline: &Timeline) -> bool {
        timeline.progress == Progress::WaitingForInput && self.navigator.is_at_end(timeline)
    }

    /// Gives false to quit.
    fn press(&mut self, key: KeyEvent, timeline: &mut Timeline) -> bool {
        use Direction::{Backwards, Forwards};
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        if is_control && key.code == KeyCode::Char('c') {
            return false;
        }
        if std::mem::take(&mut self.shows_help)
            || (self.is_prompting(timeline) && self.type_key(key.code, is_control, timeline))
        {
            return true;
        }
        let mut go = |direction, stride| self.navigator.go(timeline, direction, stride);
        match key.code {
            KeyCode::Right | KeyCode::Char(' ') => go(Forwards, Stride::Instruction),
            KeyCode::Left | KeyCode::Backspace => go(Backwards, Stride::Instruction),
            KeyCode::Down | KeyCode::Enter => go(Forwards, Stride::Line),
            KeyCode::Up => go(Backwards, Stride::Line),
            KeyCode::Char('n') => go(Forwards, Stride::Over),
            KeyCode::Char('N') => go(Backwards, Stride::Over),
            KeyCode::Char('o') => go(Forwards, Stride::Out),
            KeyCode::Char('O') => go(Backwards, Stride::Out),
            KeyCode::Char('c') => go(Forwards, Stride::Breakpoint),
            KeyCode::Char('C') => go(Backwards, Stride::Breakpoint),
            KeyCode::End | KeyCode::Char('G') => go(Forwards, Stride::All),
            KeyCode::Home | KeyCode::Char('g') => go(Backwards, Stride::All),
            KeyCode::Char('j') => self.navigator.move_cursor(timeline, &self.sources, 1),
            KeyCode::Char('k') => self.navigator.move_cursor(timeline, &self.sources, -1),
            KeyCode::Char('b') => self.navigator.toggle_breakpoint(timeline),
            KeyCode::Char('?' | 'h') => self.shows_help = true,
            KeyCode::Char('q') | KeyCode::Esc => return false,
            _ => {}
        }
        true
    }

    /// Gives whether the key was part of typing a line. The arrows still step, so that the user can look back first.
    fn type_key(&mut self, key: KeyCode, is_control: bool, timeline: &mut Timeline) -> bool {
        match key {
            KeyCode::Char('d') if is_control => (self.input, timeline.progress) = (None, Progress::Running),
            KeyCode::Char(character) => self.typed.push(character),
            KeyCode::Backspace => _ = self.typed.pop(),
            KeyCode::Enter => {
                let line = std::mem::take(&mut self.typed) + "\n";
                timeline.output += &line;
                timeline.progress = Progress::Running;
                self.input.take_if(|input| input.send(line).is_err());
            }
            _ => return false,
        }
        true
    }
}
