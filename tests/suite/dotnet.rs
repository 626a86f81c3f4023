//! Microsoft's compiler and runtime, where a .NET 10 SDK is on the `PATH`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use libtest_mimic::Failed;

use crate::process::{command, step};

pub struct Sdk {
    root: PathBuf,
    compiler: PathBuf,
    pub references: Vec<PathBuf>,
}

pub fn installed() -> Option<&'static Sdk> {
    static SDK: OnceLock<Option<Sdk>> = OnceLock::new();
    SDK.get_or_init(find).as_ref()
}

fn find() -> Option<Sdk> {
    // Each line reads `10.0.100 [/usr/lib/dotnet/sdk]`.
    let listing = String::from_utf8(Command::new("dotnet").arg("--list-sdks").output().ok()?.stdout).ok()?;
    let (version, folder) = listing.lines().find(|line| line.starts_with("10."))?.split_once(" [")?;
    let sdks = Path::new(folder.strip_suffix(']')?);
    let root = sdks.parent()?.to_owned();
    let pattern = root.join("packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0");
    let pack = glob::glob(pattern.to_str()?).ok()?.flatten().next()?;
    let references = glob::glob(pack.join("*.dll").to_str()?).ok()?.flatten().collect();
    Some(Sdk { compiler: sdks.join(version).join("Roslyn/bincore/csc.dll"), root, references })
}

impl Sdk {
    pub fn host(&self) -> PathBuf {
        self.root.join("dotnet")
    }

    /// Writes the file that tells the host which runtime an assembly needs.
    pub fn configure(&self, assembly: &Path) -> std::io::Result<()> {
        let config = r#"{"runtimeOptions":{"framework":{"name":"Microsoft.NETCore.App","version":"10.0.0"}}}"#;
        fs::write(assembly.with_extension("runtimeconfig.json"), config)
    }

    /// Compiles with Roslyn, under the defaults of a console project.
    pub fn compile(&self, sources: impl Iterator<Item = PathBuf>, assembly: &Path) -> Result<(), Failed> {
        let options = rclr_emit::console_options("");
        let usings = assembly.with_extension("usings.cs");
        fs::write(
            &usings,
            options.implicit_usings.iter().map(|name| format!("global using {name};\n")).collect::<String>(),
        )?;
        let mut csc = command(self.host());
        csc.env("DOTNET_ROOT", &self.root).arg(&self.compiler);
        csc.args("-shared -nologo -noconfig -nostdlib -unsafe -optimize -warn:0 -nullable:enable".split(' '));
        csc.args(["-langversion:14", "-features:FileBasedProgram", "-debug:portable"]);
        csc.args(options.symbols.iter().map(|symbol| format!("-define:{symbol}")));
        csc.args(self.references.iter().map(|reference| format!("-reference:{}", reference.display())));
        step(csc.arg(format!("-out:{}", assembly.display())).arg(usings).args(sources)).map(drop)
    }
}
