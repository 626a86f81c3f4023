//! Compiles the C# half of the class library with rclr's own front end.

mod templates;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use rclr_emit::{Configuration, Sources, compile};
use rclr_semantics::Options;
use rclr_syntax::{Format, render};

const SOURCE_FOLDER: &str = "cs";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SOURCE_FOLDER}");
    let options = Options { assembly_name: "System.Private.CoreLib".into(), is_library: true, ..Options::default() };
    let mut sources = Sources::new(options);
    for (path, text) in templates::sources(Path::new(SOURCE_FOLDER))? {
        sources.add(&path.to_string_lossy(), text.as_bytes());
    }
    let mut outcome = compile(sources, Vec::new(), Configuration::Release);
    // Warnings about fields that only the VM uses would bury the errors.
    outcome.diagnostics.retain(|diagnostic| diagnostic.is_error());
    eprint!("{}", render(&outcome.sources, &outcome.diagnostics, Format::Short));
    let image = outcome.result.ok_or("the class library does not compile")?.image;
    rclr_loader::Module::parse(&image)?;
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("corlib.dll"), image)?)
}
