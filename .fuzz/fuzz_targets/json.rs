//! JSON: the reader, the document, the nodes and the serializer.

#![no_main]

use std::sync::LazyLock;

use rclr_fuzz::Driver;

static DRIVER: LazyLock<&Driver> = LazyLock::new(|| Driver::start(include_str!("../drivers/Json.cs")));

libfuzzer_sys::fuzz_target!(|input: &[u8]| DRIVER.feed(input));
