//! Code that only tests and fuzzers use.

mod fix_promises;
#[cfg(test)]
mod focus;
pub mod fuzz;
#[cfg(test)]
mod inputs;
#[cfg(test)]
mod mutations;
#[cfg(test)]
mod properties;
mod secrets;
