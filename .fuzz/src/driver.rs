//! Fuzzes the class library from the outside, as a program sees it, since much of it is written in C#.
//!
//! A program from `drivers/` runs in a VM in this process, and reads one input after another from its console. It
//! catches the exceptions that bad input should cause. Any other ends the program, and that is a finding.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::sync::{Condvar, Mutex};
use std::thread;

use rclr_corlib::ConsoleStreams;
use rclr_emit::Configuration;
use rclr_vm::Image;

const MAIN: &str = include_str!("../drivers/Main.cs");

#[derive(Default)]
pub struct Driver {
    mailbox: Mutex<Mailbox>,
    changed: Condvar,
}

#[derive(Default)]
struct Mailbox {
    unread: VecDeque<u8>,
    /// The program has asked for more than there is, so it has finished with all that came before.
    is_idle: bool,
}

impl Driver {
    /// Starts a program whose class `Target` has this source.
    pub fn start(target: &str) -> &'static Driver {
        let program = crate::compile(&[MAIN.as_bytes(), target.as_bytes()], Configuration::Release);
        let program = program.unwrap_or_else(|errors| panic!("{errors}"));
        let driver: &'static Driver = Box::leak(Box::default());
        rclr_corlib::redirect_console(Box::new(driver));
        thread::spawn(|| {
            let vm = crate::new_vm(256 << 20);
            let image = Image { bytes: program.image, pdb: Some(program.pdb), ..Image::default() };
            let status = vm.load(image).and_then(|assembly| vm.run(assembly, &[]));
            panic!("the driver ended: {status:?}");
        });
        driver
    }

    /// Returns once the program has dealt with the input.
    pub fn feed(&self, input: &[u8]) {
        let mut mailbox = self.mailbox.lock().unwrap();
        mailbox.unread.extend((input.len() as i32).to_le_bytes().iter().chain(input));
        mailbox.is_idle = false;
        self.changed.notify_all();
        drop(self.changed.wait_while(mailbox, |mailbox| !mailbox.is_idle));
    }
}

impl ConsoleStreams for &'static Driver {
    fn write(&self, bytes: &[u8], _to_error: bool) {
        let _ = io::stderr().write_all(bytes);
    }

    fn read(&self, buffer: &mut [u8]) -> usize {
        let mut mailbox = self.mailbox.lock().unwrap();
        while mailbox.unread.is_empty() {
            mailbox.is_idle = true;
            self.changed.notify_all();
            mailbox = self.changed.wait(mailbox).unwrap();
        }
        mailbox.unread.read(buffer).unwrap_or(0)
    }
}
