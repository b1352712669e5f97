//! What `pulint diff` prints.

mod budget;
mod groups;
mod inert;
mod markdown;

use std::collections::BTreeSet;
use std::path::Path;

use groups::{Group, PLACEHOLDER};
pub use markdown::markdown;
use serde::Serialize;

use super::json::{DiagnosticJson, pretty};
use super::{Results, text::concise};
use crate::base::wording::{count, printable};
use crate::cli::terminal;
use crate::driver::diff::{Review, Skip, Standing};
use crate::driver::totals::Totals;
use crate::files;
use crate::plan::diff::{Action, Difference};
use crate::plan::text::changes;

const CAVEAT: &str = "This compares two programs, not the cloud's state.";

pub struct Report<'a> {
    pub review: &'a Review,
    pub against: &'a str,
    pub cwd: &'a Path,
}

pub fn text(report: &Report) -> String {
    let Report { review, against, cwd } = *report;
    let mut paragraphs = vec![format!("Changes against {}. {CAVEAT}", printable(against))];

    for group in groups::of(&review.stacks) {
        let mut heading = Vec::new();
        for (member, stacks) in group.projects() {
            let stacks = if stacks.is_empty() { "no stack".into() } else { stacks.join(", ") };
            let title = format!("== {} ({}): {stacks}", member.project, files::relative(&member.folder, cwd));
            heading.push(terminal::bold(&printable(&title)));
        }
        heading.push(outline(&group).join(", "));
        if group.has_placeholder() {
            heading.push(format!("{PLACEHOLDER} stands for each stack's own name."));
        }
        paragraphs.push(heading.join("\n"));
        paragraphs.push(group.tell(&changes(group.difference(), terminal::paint)));
    }

    for skipped in &review.skipped {
        let title = format!("== {} ({})", skipped.project, files::relative(&skipped.folder, cwd));
        paragraphs.push(format!("{}\nnot compared: {}", terminal::bold(&printable(&title)), why(skipped.reason)));
    }
    paragraphs.push(concise(&Results { diagnostics: &review.diagnostics, totals: &Totals::default(), cwd }));
    paragraphs.push(summary(review));

    let paragraphs = paragraphs.iter().map(|paragraph| paragraph.trim_matches('\n'));
    paragraphs.filter(|paragraph| !paragraph.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn why(skip: Skip) -> &'static str {
    match skip {
        Skip::NotYaml => "its files have changed, but its program is not YAML",
        Skip::Excluded => "its files have changed, but the settings exclude it",
    }
}

/// One stack's changes in a few words each, the gravest first.
fn outline(group: &Group) -> Vec<String> {
    let mut parts = Vec::new();
    for (action, verb) in ACTIONS {
        if let number @ 1.. = group.tally(action) {
            parts.push(format!("{number} to {verb}"));
        }
    }
    parts.extend(remarks(group));
    parts
}

const ACTIONS: [(Action, &str); 4] =
    [(Action::Delete, "delete"), (Action::Replace, "replace"), (Action::Update, "update"), (Action::Create, "create")];

/// What [`ACTIONS`] do not count.
fn remarks(group: &Group) -> Vec<String> {
    let difference = group.difference();
    let mut remarks = Vec::new();
    match group.standing() {
        Standing::New => remarks.push("new stack".into()),
        Standing::Removed => remarks.push("removed stack".into()),
        Standing::NotCompared => remarks.push("not compared".into()),
        Standing::Kept if difference.is_empty() => remarks.push("no known change".into()),
        Standing::Kept => {}
    }

    let Difference { settings, reads, invokes, outputs, uncertain, .. } = difference;
    if let imports @ 1.. = group.tally(Action::Import) {
        remarks.push(format!("{imports} to import"));
    }
    if !uncertain.is_empty() {
        remarks.push(format!("{} that may change", uncertain.len()));
    }
    if group.standing() == Standing::Kept {
        let others = [(settings, "settings"), (reads, "reads"), (invokes, "invokes"), (outputs, "outputs")];
        let changed = others.iter().filter(|(changes, _)| !changes.is_empty());
        remarks.extend(changed.map(|(_, noun)| format!("changed {noun}")));
    }
    remarks
}

fn summary(review: &Review) -> String {
    let not_compared = review.stacks.iter().filter(|stack| stack.standing == Standing::NotCompared).count();
    let changed = review.stacks.iter().filter(|stack| !stack.difference.is_empty()).count();
    let doubtful = review.stacks.len().saturating_sub(changed + not_compared);

    let mut parts = vec![format!("{changed} changed")];
    for (number, state) in [(doubtful, "perhaps changed"), (not_compared, "not compared")] {
        if number > 0 {
            parts.push(format!("{number} {state}"));
        }
    }
    parts.push(format!("{} unchanged", review.unchanged));

    let mut text = format!("{}: {}.", count(review.stacks.len() + review.unchanged, "stack"), parts.join(", "));
    for (reason, kind) in [(Skip::NotYaml, "in another language"), (Skip::Excluded, "that the settings exclude")] {
        if let number @ 1.. = review.skipped.iter().filter(|each| each.reason == reason).count() {
            text += &format!(" Skipped: {} {kind}.", count(number, "changed project"));
        }
    }
    if review.errors() > 0 {
        text += &format!(" {}.", count(review.errors(), "error"));
    }
    if !review.troubles.is_empty() {
        text += " This is incomplete, since pulint could not do all of its job.";
    }
    text
}

/// What kept pulint from doing all of its job, each once.
fn troubles(review: &Review) -> BTreeSet<String> {
    review.troubles.iter().map(ToString::to_string).collect()
}

pub fn json(report: &Report) -> String {
    let Report { review, against, cwd } = *report;
    let stacks = review.stacks.iter().map(|each| StackJson {
        project: &each.project,
        path: files::relative(&each.folder, cwd),
        stack: each.stack.as_deref(),
        status: each.standing,
        changes: &each.difference,
        warnings: &each.difference.warnings,
    });
    let skipped = review.skipped.iter().map(|each| SkippedJson {
        project: &each.project,
        path: files::relative(&each.folder, cwd),
        reason: why(each.reason),
    });

    pretty(&ReviewJson {
        version: 1,
        against,
        stacks: stacks.collect(),
        unchanged: review.unchanged,
        skipped: skipped.collect(),
        diagnostics: review.diagnostics.iter().map(|each| DiagnosticJson::new(each, cwd)).collect(),
    })
}

#[derive(Serialize)]
struct ReviewJson<'a> {
    version: u32,
    against: &'a str,
    stacks: Vec<StackJson<'a>>,
    unchanged: usize,
    skipped: Vec<SkippedJson<'a>>,
    diagnostics: Vec<DiagnosticJson<'a>>,
}

#[derive(Serialize)]
struct StackJson<'a> {
    project: &'a str,
    path: String,
    stack: Option<&'a str>,
    status: Standing,
    changes: &'a Difference,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct SkippedJson<'a> {
    project: &'a str,
    path: String,
    reason: &'static str,
}
