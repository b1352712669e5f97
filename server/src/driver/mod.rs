//! Check, the fix loop and the dry run, as both front ends call them.

pub mod check;
pub mod dry_run;
pub mod fix;
