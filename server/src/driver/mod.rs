//! Check, the fix loop and the dry run, as both front ends call them.
//!
//! [`check`], [`fix`] and [`dry_run`] know one project and its schemas. [`sift`] and [`evaluate`] put it in its
//! surroundings, and [`batch`] takes many. [`diff`] holds projects against a git revision.

pub mod batch;
pub mod check;
mod coverage;
pub mod diff;
pub mod dry_run;
pub mod evaluate;
mod findings;
pub mod fix;
mod older;
pub mod preview;
pub mod sift;
pub mod state;
pub mod totals;
