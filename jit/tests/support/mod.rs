//! Compiles C# and loads it into a VM of its own.

use rclr_emit::{Configuration, Sources, console_options};
use rclr_loader::Module;
use rclr_vm::{Assembly, Config, Image, Vm};

pub fn compile(source: &str) -> Vec<u8> {
    let mut sources = Sources::new(console_options("test"));
    sources.add("test.cs", source.as_bytes());
    let corlib = Module::parse_trusted(rclr_corlib_image::IMAGE).unwrap();
    let outcome = rclr_emit::compile(sources, vec![corlib], Configuration::Release);
    let first_error = || outcome.diagnostics.iter().find(|diagnostic| diagnostic.is_error());
    outcome.result.unwrap_or_else(|| panic!("{:?} in\n{source}", first_error())).image
}

pub fn load(bytes: Vec<u8>) -> Assembly {
    let config = Config::new(rclr_corlib_image::IMAGE, rclr_corlib::LIBRARY);
    let vm = Vm::new(Config { heap_limit: Some(64 << 20), jit: Some(rclr_jit::new()), ..config }).unwrap();
    vm.load(Image { bytes, ..Image::default() }).unwrap()
}
