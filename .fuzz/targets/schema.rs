#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pulint::testing::fuzz::schema(bytes));
