//! The cases, each with one seeded mistake in it. The compiler must report errors, or make IL that the VM accepts.

mod mistakes;

use std::path::Path;
use std::{env, fs};

use fastrand::Rng;
use libtest_mimic::{Failed, Trial};

use self::mistakes::mangle;
use crate::case::{Case, command};
use crate::modes::RCLR;

const DEFAULT_BATCHES: u64 = 4;
const MISTAKES_PER_BATCH: u64 = 50;

pub fn trials() -> Vec<Trial> {
    let batches = env::var("RCLR_MANGLED").map_or(DEFAULT_BATCHES, |count| count.parse().expect("a number of batches"));
    (0..batches).map(|batch| Trial::test(format!("mangled::batch_{batch}"), move || check_batch(batch))).collect()
}

fn check_batch(batch: u64) -> Result<(), Failed> {
    let mut cases = Case::all(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
    cases.retain(|case| case.path.extension() == Some("cs".as_ref()));
    cases.retain(|case| ["core/", "language/", "lowering/"].iter().any(|folder| case.name.starts_with(folder)));
    let mut random = Rng::with_seed(batch);
    for _ in 0..MISTAKES_PER_BATCH {
        let case = &cases[random.usize(..cases.len())];
        let source = mangle(&fs::read_to_string(&case.path)?, &mut random);
        if let Some(fault) = fault_in_compiling(&source)? {
            return Err(format!("{fault}\nin this variation of {}:\n{source}", case.name).into());
        }
    }
    Ok(())
}

fn fault_in_compiling(source: &str) -> Result<Option<String>, Failed> {
    let output = command(RCLR).args(["il", "--release", "--stack", "-"]).write_stdin(source).output()?;
    let (listing, messages) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    // The listing shows the stack only for a method that has passed the VM's analysis.
    let is_unanalysed = |method: &str| method.contains("IL_0000:") && !method.contains("// [");
    Ok(match output.status.code() {
        Some(0) => listing.split(".method ").any(is_unanalysed).then(|| format!("some IL is invalid:\n{listing}")),
        Some(1) if messages.contains("error") => None,
        _ => Some(format!("{}:\n{messages}", output.status)),
    })
}
