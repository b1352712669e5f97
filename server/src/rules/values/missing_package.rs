//! The part of `missing-file` that is about local packages.

use crate::files;
use crate::program::LoadProblem;
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report) {
    for problem in &context.project.problems {
        let LoadProblem::MissingPackage { span, path, near } = problem else { continue };
        let shown = files::relative(path, files::parent(&context.source(*span).path));
        let finding = report.add(*span, format!("there is no folder `{shown}`"));
        match near {
            Some(near) => finding.suggest(Some(near)),
            None => finding.help("if a build makes it, list it in `.gitignore`"),
        };
    }
}
