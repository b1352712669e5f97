//! Code that only tests and fuzzers use.

mod fix_promises;
pub mod fuzz;
#[cfg(test)]
mod mutations;
#[cfg(test)]
mod properties;
mod secrets;
