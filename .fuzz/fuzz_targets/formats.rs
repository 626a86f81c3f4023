//! Format strings for numbers, dates and `string.Format`, and the parsers that read their results back.

#![no_main]

use std::sync::LazyLock;

use rclr_fuzz::Driver;

static DRIVER: LazyLock<&Driver> = LazyLock::new(|| Driver::start(include_str!("../drivers/Formats.cs")));

libfuzzer_sys::fuzz_target!(|input: &[u8]| DRIVER.feed(input));
