//! What the engine's type checker refuses, though it would run.

use crate::rules::{Context, Report};

pub fn check(_context: &Context, _report: &mut Report) {}
