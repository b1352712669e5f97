//! `pulint diff`.

use anyhow::Result;

use super::args::{DiffArguments, DiffFormat, FailOn};
use super::output::review::{self, Report};
use super::{Status, report_troubles, terminal, working_folder};
use crate::diagnostics::Severity;
use crate::driver::diff::{self, Review};
use crate::files;
use crate::plan::diff::Gravity;

pub fn run(arguments: &DiffArguments) -> Result<Status> {
    let cwd = working_folder()?;
    let workspace = arguments.sources.workspace()?;

    let review = diff::review(&arguments.paths, &arguments.against, &arguments.stack, &workspace);
    if review.projects > 0 || review.troubles.is_empty() {
        let report = Report { review: &review, against: &arguments.against, cwd: &cwd };
        terminal::print(&match arguments.format {
            DiffFormat::Text => review::text(&report),
            DiffFormat::Markdown => review::markdown(&report),
            DiffFormat::Json => review::json(&report),
        })?;
    }

    if review.projects == 0 && review.skipped.is_empty() && review.troubles.is_empty() {
        terminal::complain(Severity::Note, "the paths stand for no project; name a folder that holds those to compare");
    }
    for link in &review.skipped_links {
        let link = files::relative(link, &cwd);
        let warning = format!("a project behind the link {link} is not compared; name the link to compare it");
        terminal::complain(Severity::Warning, warning);
    }
    let status = status(&review, arguments.fail_on);
    let troubles: Vec<anyhow::Error> = review.troubles.into_iter().map(Into::into).collect();
    report_troubles(&workspace.store, &troubles);
    Ok(status)
}

fn status(review: &Review, fail_on: Option<FailOn>) -> Status {
    let gravest = review.stacks.iter().filter_map(|stack| stack.difference.gravity()).max();
    let limit = fail_on.map(|level| match level {
        FailOn::Change => Gravity::Change,
        FailOn::Replace => Gravity::Replace,
        FailOn::Delete => Gravity::Delete,
    });

    if !review.troubles.is_empty() {
        Status::Trouble
    } else if review.errors() > 0 || (limit.is_some() && gravest >= limit) {
        Status::Faults
    } else {
        Status::Clean
    }
}
