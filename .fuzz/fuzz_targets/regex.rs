//! Regular expressions: parsing, matching with a timeout, and replacement patterns.

#![no_main]

use std::sync::LazyLock;

use rclr_fuzz::Driver;

static DRIVER: LazyLock<&Driver> = LazyLock::new(|| Driver::start(include_str!("../drivers/Regex.cs")));

libfuzzer_sys::fuzz_target!(|input: &[u8]| DRIVER.feed(input));
