//! Project files and config that the CLI or the runtime misreads.

mod files;
mod integers;
mod project_keys;
mod runtime_keys;

use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report) {
    integers::check(context, report);
    let Some(program) = &context.project.program else { return };
    files::check(context, report, program);
    project_keys::check(context, report, program);
    runtime_keys::check(context, report, program);
}
