//! Project files and config that the CLI or the runtime misreads.

use crate::rules::{Context, Report};

pub fn check(_context: &Context, _report: &mut Report) {}
