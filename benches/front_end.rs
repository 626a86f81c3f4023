//! How many lines a second the front end compiles, at two sizes. If the rates agree, its time is linear.

use std::fs;
use std::process::Command;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};

const SIZES: [usize; 2] = [5_000, 50_000];

/// Loops, arrays and classes, a statement to a line.
const PLAIN: &[&str] =
    &["ast_interpreter", "fannkuch", "graph_search", "lru_cache", "nbody", "ray_tracer", "word_count"];
/// Records, queries, patterns and async methods, where one line can mean a dozen methods.
const DENSE: &[&str] = &["long_program"];

/// Copies of the programs, each in a namespace of its own, until there are so many lines.
fn source(programs: &[&str], lines: usize) -> String {
    let read = |name| fs::read_to_string(format!("{}/benches/programs/{name}.cs", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut whole = String::from("class Entry { static void Main() { } }\n");
    let mut written = 0;
    for (number, name) in programs.iter().cycle().enumerate() {
        let copy = format!("namespace Copy{number} {{\n{}}}\n", read(name).replace(" Main(", " Start("));
        whole += &copy;
        written += copy.lines().count();
        if written >= lines {
            break;
        }
    }
    whole
}

/// A compilation lasts as long as its process, so each one here is a whole `rclr build`.
fn throughput(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_rclr"));
    command.current_dir(&folder).args(["build", "-o", "large.dll", "large.cs"]);
    let mut group = criterion.benchmark_group("front end");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    for (kind, programs) in [("plain", PLAIN), ("dense", DENSE)] {
        for lines in SIZES {
            let source = source(programs, lines);
            fs::write(folder.path().join("large.cs"), &source).unwrap();
            group.throughput(Throughput::Elements(source.lines().count() as u64));
            group.bench_function(BenchmarkId::new(kind, lines), |bencher| {
                bencher.iter(|| assert!(command.output().unwrap().status.success()));
            });
        }
    }
}

criterion_group!(benches, throughput);
criterion_main!(benches);
