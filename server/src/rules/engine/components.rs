//! What a plugin written in YAML cannot hold.

use crate::rules::{Context, Report};

pub fn check(_context: &Context, _report: &mut Report) {}
