//! What built-ins cannot take.

use crate::rules::{Context, Report};

pub fn check(_context: &Context, _report: &mut Report) {}
