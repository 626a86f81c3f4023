//! C# through to emit: there must be an error to show, or else IL that passes the VM's analysis.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use rclr_emit::Configuration;

fuzz_target!(|source: &[u8]| {
    let configuration = if source.len().is_multiple_of(2) { Configuration::Release } else { Configuration::Debug };
    match rclr_fuzz::compile(&[source], configuration) {
        Ok(assembly) => {
            let invalid = rclr_fuzz::analyse(&assembly.image).into_iter().find(|error| error.invalid_il.is_some());
            assert!(invalid.is_none(), "the compiler made invalid IL: {invalid:?}");
        }
        Err(messages) => assert!(messages.contains("error"), "there is neither an assembly nor an error"),
    }
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    rclr_fuzz::mutate_text(buffer, size, max_size, seed)
});
