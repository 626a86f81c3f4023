//! The stepper on a real pseudo-terminal of 80 by 24, which tmux provides and reads back.

use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use libtest_mimic::Trial;

use crate::folder::Folder;
use crate::modes::RCLR;
use crate::trials_of;

const PATIENCE: Duration = Duration::from_secs(60);

pub fn trials() -> Vec<Trial> {
    let has_tmux = Command::new("tmux").arg("-V").output().is_ok();
    let trials = trials_of!("stepper": it_steps_both_ways_and_restores_the_terminal, it_stops_at_breakpoints_and_steps_out, it_takes_typed_input);
    trials.into_iter().map(|trial| trial.with_ignored_flag(!has_tmux)).collect()
}

struct Terminal(Folder);

impl Terminal {
    fn stepping(source: &str) -> Self {
        let script = "echo before; \"$1\" step a.cs; echo \"status $?\"; stty -a | grep -o ' -\\?icanon'; read -r line";
        let terminal = Self(Folder::with(&[("a.cs", source), ("session.sh", script)]));
        terminal.tmux(&["new-session", "-d", "-x", "80", "-y", "24", "sh", "session.sh", RCLR]);
        terminal.shows(&["step 1 of"]);
        terminal
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-f", "/dev/null", "-S", "socket"])
            .args(arguments)
            .current_dir(self.0.path())
            .env("LC_ALL", "C.UTF-8");
        String::from_utf8(tmux.output().unwrap().stdout).unwrap()
    }

    fn press(&self, keys: &str) -> &Self {
        self.tmux(&["send-keys"].into_iter().chain(keys.split(' ')).collect::<Vec<_>>());
        self
    }

    #[track_caller]
    fn shows(&self, parts: &[&str]) -> String {
        let start = Instant::now();
        loop {
            let screen = self.tmux(&["capture-pane", "-p"]);
            if parts.iter().all(|part| screen.contains(part)) {
                return screen;
            }
            assert!(start.elapsed() < PATIENCE, "the screen lacks one of {parts:?}:\n{screen}");
            sleep(Duration::from_millis(30));
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

fn it_steps_both_ways_and_restores_the_terminal() {
    let terminal = Terminal::stepping("int a = 5;\nint b = 6;\nint c = a + b;\nConsole.WriteLine(c * 2);");
    terminal.shows(&["step 1 of 14"]);
    terminal.press("Right Right Right Right Right Right Right").shows(&[
        "Pops 5 and 6, pushes their sum 11.",
        "│ 11 ",
        "c = 0",
    ]);
    terminal.press("End").shows(&["c = 11", "│22 ", "ended, with status 0"]);
    let screen = terminal.press("Up Up Up").shows(&["Pushes the constant 6.", "b = 0", "c = 0"]);
    assert!(!screen.contains("│22 "), "{screen}");
    let screen = terminal.press("q").shows(&["before", "status 0", " icanon"]);
    assert!(!screen.contains("Stack"), "{screen}");
}

fn it_stops_at_breakpoints_and_steps_out() {
    let terminal = Terminal::stepping(
        "int sum = 0;\nfor (int i = 1; i < 4; i++)\nsum += Twice(i);\nstatic int Twice(int n) =>\nn * 2;",
    );
    terminal.shows(&["step 1 of 6"]);
    terminal.press("j j b c c").shows(&["●", "sum = 0", "i = 1"]);
    terminal.press("c").shows(&["sum = 2", "i = 2"]);
    terminal.press("Down").shows(&["n = 2"]);
    terminal.press("o").shows(&["pushes the result 4"]);
}

fn it_takes_typed_input() {
    let terminal = Terminal::stepping(
        "Console.Write(\"Name? \");\nstring name = Console.ReadLine();\nConsole.WriteLine(\"Hi \" + name);",
    );
    terminal.shows(&["step 1 of 3"]);
    terminal.press("End").shows(&["waiting for input"]);
    terminal.press("q u i n Enter").shows(&["of 10"]);
    terminal.press("End").shows(&["Name? quin", "Hi quin", "name = \"quin\""]);
}
