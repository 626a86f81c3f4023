//! Puts the VM and the class library together, and loads a program into them.

use rclr_vm::{Assembly, Config, Image, Vm};

use crate::failure::Result;
use crate::program::Program;

pub fn config() -> Config {
    Config::new(rclr_corlib_image::IMAGE, rclr_corlib::LIBRARY)
}

pub fn load(config: Config, program: &Program) -> Result<(&'static Vm, Assembly)> {
    let (bytes, pdb, path) = (program.image.into(), program.pdb.map(Vec::from), Some(program.path.clone()));
    let image = Image { bytes, pdb, path, is_trusted: program.is_csharp() };
    let load = || {
        let vm = Vm::new(config)?;
        vm.load(image).map(|assembly| (vm, assembly))
    };
    load().map_err(|error| program.unloadable(error))
}
