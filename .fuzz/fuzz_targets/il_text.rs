//! IL text through the assembler, and whatever that makes through the loader, the listing and the VM's analysis.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match rclr_assembler::text::assemble("program.il", "program", &text) {
        Ok((image, _)) => rclr_fuzz::examine(&image),
        Err(error) => assert!(error.place.end <= text.len(), "{error:?} is outside the text"),
    }
});

fuzz_mutator!(|buffer: &mut [u8], size: usize, max_size: usize, seed: u32| {
    rclr_fuzz::mutate_text(buffer, size, max_size, seed)
});
