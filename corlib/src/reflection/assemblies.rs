//! The facts behind `System.Reflection.Assembly`, and loading one while the program runs.

use rclr_loader::{Table, Token};
use rclr_vm::{Array, Assembly, Fault, Image, Result, Thread};

/// The version of the assembly itself, or of one that it refers to.
pub fn version(assembly: Assembly, token: u32) -> String {
    let (module, token) = (assembly.module(), Token(token));
    let (own, other) = (module.assembly(token), module.assembly_ref(token));
    let [major, minor, build, revision] = match token.table() {
        Some(Table::AssemblyRef) => [other.major, other.minor, other.build, other.revision],
        _ if assembly.is_corlib() => [10, 0, 0, 0],
        _ => [own.major, own.minor, own.build, own.revision],
    };
    format!("{major}.{minor}.{build}.{revision}")
}

/// Empty for an assembly that was never a file.
pub fn location(assembly: Assembly) -> String {
    let path = assembly.path.as_ref().and_then(|path| std::path::absolute(path).ok());
    path.map(|path| path.to_string_lossy().into_owned()).unwrap_or_default()
}

pub fn load(t: &Thread, image: Array<u8>) -> Result<Assembly> {
    let image = Image { bytes: image.as_slice().to_vec(), ..Image::default() };
    t.vm().load(image).map_err(|_| t.throw(Fault::BadImageFormat, "Bad IL format."))
}
