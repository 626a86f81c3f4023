//! Compiling, interpreting and compiled code, each on the same programs and in the same run, so that they can be compared.

use std::fs;
use std::path::Path;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use rclr_emit::{Configuration, Sources, compile, console_options};
use rclr_loader::Module;

/// Each program, and a size at which the interpreter takes a fraction of a second.
const PROGRAMS: [(&str, &str); 4] = [("fib", "4"), ("nbody", "20000"), ("quicksort", "5"), ("sieve", "5")];

fn path(name: &str) -> String {
    format!("{}/benches/programs/{name}.cs", env!("CARGO_MANIFEST_DIR"))
}

fn compiling(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("compile");
    // A compilation lasts as long as its process, so this many of them is about what memory allows.
    group
        .sample_size(10)
        .warm_up_time(std::time::Duration::from_millis(200))
        .measurement_time(std::time::Duration::from_secs(1));
    for (name, _) in PROGRAMS {
        let source = fs::read_to_string(Path::new(&path(name))).unwrap();
        group.throughput(Throughput::Elements(source.lines().count() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let mut sources = Sources::new(console_options(name));
                sources.add(name, source.as_bytes());
                let corlib = Module::parse_trusted(rclr_corlib_image::IMAGE).unwrap();
                compile(sources, vec![corlib], Configuration::Release).result.unwrap()
            });
        });
    }
}

/// A VM runs one program and is never freed, so each run is a process, timed as a user would see it.
fn run(criterion: &mut Criterion, group: &str, runs: &[(String, Vec<String>)]) {
    let mut group = criterion.benchmark_group(group);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (name, arguments) in runs {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_rclr"));
        command.args(arguments);
        group.bench_function(name, |bencher| bencher.iter(|| assert!(command.output().unwrap().status.success())));
    }
}

fn running(criterion: &mut Criterion) {
    for (name, size) in PROGRAMS {
        let tier = |tier: &str| (tier.into(), ["run", "--tier", tier, &path(name), size].map(String::from).into());
        run(criterion, name, &["interp", "jit", "auto"].map(tier));
    }
}

/// The trace is the plain interpreter's peer here: the ratio is what watching costs.
fn recording(criterion: &mut Criterion) {
    let page = tempfile::Builder::new().suffix(".html").tempfile().unwrap();
    let (program, page) = (path("fib"), page.path().to_str().unwrap());
    let runs = [
        ("unwatched".into(), ["run", "--tier", "interp", &program, "1"].map(String::from).into()),
        (
            "a million steps".into(),
            ["explain", "--limit", "1000000", "-o", page, &program, "1"].map(String::from).into(),
        ),
    ];
    run(criterion, "record", &runs);
}

criterion_group!(benches, compiling, running, recording);
criterion_main!(benches);
