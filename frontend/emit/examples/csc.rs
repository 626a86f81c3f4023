//! Compiles C# against .NET's reference assemblies: `csc [--debug] [--corlib] [--check] [-r LIB.dll] -o OUT.dll FILES`.

use std::path::{Path, PathBuf};
use std::{env, fs, process};

use rclr_emit::{Configuration, Sources, compile, console_options};
use rclr_loader::Module;
use rclr_syntax::{Format, Name, render};

fn main() {
    std::thread::Builder::new().stack_size(256 << 20).spawn(run).unwrap().join().unwrap_or_else(|_| process::exit(70));
}

fn run() {
    let (mut files, mut references, mut out) = (Vec::new(), Vec::new(), PathBuf::from("out.dll"));
    let (mut configuration, mut is_corlib) = (Configuration::Release, false);
    let mut args = env::args().skip(1);
    while let Some(arg) = args.next() {
        match arg.as_str() {
            "--debug" => configuration = Configuration::Debug,
            "--corlib" => is_corlib = true,
            "-r" => references.push(PathBuf::from(args.next().unwrap())),
            "-o" => out = args.next().unwrap().into(),
            _ => find(Path::new(&arg), "cs", &mut files),
        }
    }
    let mut options = console_options(&out.file_stem().unwrap().to_string_lossy());
    options.symbols.extend((configuration == Configuration::Debug).then(|| Name::new("DEBUG")));
    if is_corlib {
        (options.is_library, options.implicit_usings) = (true, Vec::new());
    } else if references.is_empty() {
        let packs = env::home_dir().unwrap().join(".cache/rclr-reference/lib/dotnet/packs/Microsoft.NETCore.App.Ref");
        find(&packs, "dll", &mut references);
        references.retain(|path| path.parent().unwrap().ends_with("ref/net10.0"));
    }
    let mut sources = Sources::new(options);
    for file in &files {
        sources.add(&file.to_string_lossy(), &fs::read(file).unwrap());
    }
    let references = references.iter().map(|path| Module::parse_trusted(fs::read(path).unwrap().leak()).unwrap());
    let outcome = compile(sources, references.collect(), configuration);
    eprint!("{}", render(&outcome.sources, &outcome.diagnostics, Format::Short));
    let Some(assembly) = outcome.result else { process::exit(1) };
    fs::write(&out, assembly.image).unwrap();
    fs::write(out.with_extension("pdb"), assembly.pdb).unwrap();
    let config =
        r#"{"runtimeOptions":{"tfm":"net10.0","framework":{"name":"Microsoft.NETCore.App","version":"10.0.0"}}}"#;
    fs::write(out.with_extension("runtimeconfig.json"), config).unwrap();
    process::exit(0);
}

fn find(path: &Path, extension: &str, found: &mut Vec<PathBuf>) {
    let Ok(entries) = fs::read_dir(path) else { return found.push(path.into()) };
    let mut entries: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    for entry in entries.iter().filter(|entry| entry.is_dir() || entry.extension().is_some_and(|e| e == extension)) {
        find(entry, extension, found);
    }
}
