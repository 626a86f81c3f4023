//! Random programs must give the same result interpreted, compiled, and changing tiers under stress.
//!
//! `RCLR_SEEDS=1000..1200` picks other programs than the usual few. `RCLR_KEEP=FOLDER` saves their source, which also
//! runs on .NET: each program folds all that it computes into one number, and returns that.

mod expressions;
mod generator;
mod statements;
#[path = "../support/mod.rs"]
mod support;

use std::env;
use std::ops::Range;
use std::path::Path;

use rclr_vm::Tier;

fn seeds() -> Range<u64> {
    let Ok(range) = env::var("RCLR_SEEDS") else { return 0..3 };
    let (start, end) = range.split_once("..").expect("RCLR_SEEDS looks like 10..20");
    start.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn all_tiers_agree_on_generated_programs() {
    for seed in seeds() {
        let source = generator::program(seed);
        if let Ok(folder) = env::var("RCLR_KEEP") {
            std::fs::write(Path::new(&folder).join(format!("{seed}.cs")), &source).unwrap();
        }
        let image = support::compile(&source);
        let [interpreted, compiled, stressed] = [(Tier::Interpreter, false), (Tier::Jit, false), (Tier::Auto, true)]
            .map(|(tier, stress)| {
                let program = support::load(image.clone(), tier, stress);
                program.vm.run(program, &[]).unwrap()
            });
        assert!(interpreted >= generator::LEAST_RESULT, "program {seed} ended with status {interpreted}");
        assert_eq!((compiled, stressed), (interpreted, interpreted), "program {seed}");
    }
}
