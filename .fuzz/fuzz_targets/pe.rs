//! An assembly's bytes through the loader, the listing and the VM's analysis.

#![no_main]

libfuzzer_sys::fuzz_target!(|image: &[u8]| rclr_fuzz::examine(image));
