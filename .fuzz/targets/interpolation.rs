#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| pulint::exercise::interpolation(bytes));
