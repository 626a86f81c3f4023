//! What the fuzz targets share. Each target gives one parser arbitrary bytes, and a panic is a finding.
//!
//! `docs/robustness.md` tells how to run them.

#![forbid(unsafe_code)]

mod driver;
#[path = "../../tests/suite/mangled/mistakes.rs"]
mod mistakes;

use fastrand::Rng;
use rclr_emit::{Assembly, Configuration, Sources, console_options};
use rclr_loader::Module;
use rclr_syntax::Format;
use rclr_vm::analysis::Exit;
use rclr_vm::types::LoadError;
use rclr_vm::{Config, Image, Vm};

pub use driver::Driver;

/// Compiles files against the class library. An error is the diagnostics, as a user would see them.
pub fn compile(files: &[&[u8]], configuration: Configuration) -> Result<Assembly, String> {
    let mut sources = Sources::new(console_options("program"));
    for file in files {
        sources.add("program.cs", file);
    }
    let library = Module::parse_trusted(rclr_corlib_image::IMAGE).expect("the class library loads");
    let outcome = rclr_emit::compile(sources, vec![library], configuration);
    let messages = rclr_syntax::render(&outcome.sources, &outcome.diagnostics, Format::Human { colour: false });
    outcome.result.ok_or(messages)
}

/// Does all that rclr can do with an assembly short of running it: loads it, lists it and analyses it.
pub fn examine(image: &[u8]) {
    if let Ok(module) = Module::parse(image) {
        let _ = rclr_assembler::text::list(&module, &|_, _| None);
        analyse(image);
    }
}

/// Has a fresh VM analyse every method of a well-formed image, and gives what it finds wrong.
pub fn analyse(image: &[u8]) -> Vec<LoadError> {
    let assembly = new_vm(16 << 20).load(Image { bytes: image.into(), ..Image::default() }).expect("the image loads");
    let mut errors = Vec::new();
    for method in assembly.methods_with_il() {
        match method.body() {
            Ok(body) => errors.extend(body.blocks.iter().filter_map(|block| match &block.exit {
                Exit::Fail(error) => Some(error.clone()),
                _ => None,
            })),
            Err(error) => errors.push(error),
        }
    }
    errors
}

fn new_vm(heap_limit: usize) -> &'static Vm {
    let config = Config { heap_limit: Some(heap_limit), ..Config::new(rclr_corlib_image::IMAGE, rclr_corlib::LIBRARY) };
    Vm::new(config).expect("the VM starts")
}

/// Mostly changes whole tokens and lines, since few changes of single bytes get past a parser.
pub fn mutate_text(buffer: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    match str::from_utf8(&buffer[..size]) {
        Ok(text) if random.u8(..4) != 0 => {
            let changed = mistakes::mangle(text, &mut random);
            let size = changed.len().min(max_size);
            buffer[..size].copy_from_slice(&changed.as_bytes()[..size]);
            size
        }
        _ => libfuzzer_sys::fuzzer_mutate(buffer, size, max_size),
    }
}
