//! Whatever the host, the back end must be able to make code for both CPUs.

mod support;

use rclr_jit::Target;

const EVERY_KIND_OF_OPERATION: &str = include_str!("operations.cs");

#[test]
fn every_operation_lowers_for_both_cpus() {
    let program = support::load(support::compile(EVERY_KIND_OF_OPERATION));
    for method in program.find_type("", "Operations").unwrap().methods() {
        for target in [Target::X86_64, Target::Aarch64] {
            let listing = rclr_jit::listing(method, None, target)
                .unwrap_or_else(|error| panic!("{method} for {target:?}: {error}"));
            assert!(!listing.code.is_empty());
        }
    }
}
