//! A review as a comment on a pull request: a table, then what must not be missed, with the details folded.

use std::path::Path;

use super::budget::{self, Block, Kind, Section};
use super::groups::{self, Group, PLACEHOLDER};
use super::inert::{self, cell, code, prose};
use super::{ACTIONS, CAVEAT, Report, outline, remarks, summary, troubles, why};
use crate::base::wording::count;
use crate::cli::output::{Location, locate, repository_top, sentence};
use crate::diagnostics::{Diagnostic, Severity};
use crate::files;
use crate::plan::diff::{Action, ResourceChange};
use crate::plan::text::{changes, plain, uncertain_by_reason, verdict};
use crate::schema::token;

const TABLE_HEAD: &str = "
| Project | Stacks | Delete | Replace | Update | Create | Also |
| --- | --- | ---: | ---: | ---: | ---: | --- |
";
/// A heading names this many projects, and a replacement this many causes. The table and the details have them all.
const MOST_NAMED: usize = 4;

pub fn markdown(report: &Report) -> String {
    let Report { review, against, cwd } = *report;
    let top = repository_top(cwd);
    let groups = groups::of(&review.stacks);

    let mut rows: Vec<String> = groups.iter().flat_map(|group| rows(group, &top)).collect();
    let mut notes = Vec::new();
    for skipped in &review.skipped {
        let project = project(&skipped.project, &skipped.folder, &top);
        rows.push(format!("| {} | | | | | | not compared |", cell(&project)));
        notes.push(format!("- ⚠️ {project} is not compared: {}.", why(skipped.reason)));
    }
    for link in &review.skipped_links {
        notes.push(format!("- ⚠️ A project behind the link {} is not compared.", code(&files::relative(link, &top))));
    }

    let mut errors: Vec<String> = troubles(review).iter().map(|trouble| format!("- ❌ {}", prose(trouble))).collect();
    for diagnostic in &review.diagnostics {
        match diagnostic.finding.severity {
            Severity::Error => errors.push(format!("- ❌ {}", finding(diagnostic, &top))),
            _ => notes.push(format!("- ⚠️ {}", finding(diagnostic, &top))),
        }
    }

    let table = Block { kind: Kind::Row, opening: TABLE_HEAD.into(), lines: rows, closing: String::new() };
    let mut sections = vec![
        Section { heading: String::new(), blocks: vec![table] },
        Section { heading: "\n### Errors\n".into(), blocks: vec![list(Kind::Error, errors)] },
    ];
    sections.extend(groups.iter().map(|group| section(group, &top)));
    sections.push(Section { heading: "\n### Blind spots\n".into(), blocks: vec![list(Kind::Warning, notes)] });

    let title = format!("## Pulumi changes against {}\n\n**{}** {CAVEAT}\n", code(against), summary(review));
    budget::fit(&title, &sections)
}

fn rows(group: &Group, top: &Path) -> Vec<String> {
    let counts = ACTIONS.map(|(action, _)| match (group.tally(action), action) {
        (0, _) => String::new(),
        (number, Action::Delete | Action::Replace) => format!("**{number}**"),
        (number, _) => number.to_string(),
    });
    let rest = format!("{} | {}", counts.join(" | "), remarks(group).join(", "));

    let mut rows = Vec::new();
    for (member, stacks) in group.projects() {
        let project = project(&member.project, &member.folder, top);
        rows.push(format!("| {} | {} | {rest} |", cell(&project), cell(&stack_list(&stacks))));
    }
    rows
}

/// Its folder, and its name unless that is the folder's.
fn project(name: &str, folder: &Path, top: &Path) -> String {
    match files::relative(folder, top).as_str() {
        "." => code(name),
        path if files::file_name(folder) == name => code(path),
        path => format!("{} in {}", code(name), code(path)),
    }
}

fn stack_list(stacks: &[&str]) -> String {
    let names: Vec<String> = stacks.iter().map(|name| code(name)).collect();
    if names.is_empty() { "no stack".into() } else { names.join(", ") }
}

fn finding(diagnostic: &Diagnostic, top: &Path) -> String {
    let Location { path, range } = locate(diagnostic, diagnostic.finding.span, top);
    let place = code(&format!("{path}:{}", range.start.line));
    format!("{place}: {} ({})", prose(&sentence(diagnostic)), code(diagnostic.finding.rule.name))
}

fn section(group: &Group, top: &Path) -> Section {
    let projects = group.projects();
    let mut titles = Vec::new();
    for (member, stacks) in projects.iter().take(MOST_NAMED) {
        titles.push(format!("{}: {}", project(&member.project, &member.folder, top), stack_list(stacks)));
    }
    if projects.len() > MOST_NAMED {
        titles.push(format!("and {} more", projects.len() - MOST_NAMED));
    }
    let mut heading = format!("\n### {}\n", titles.join("; "));
    if group.has_placeholder() {
        heading += &format!("\n{} stands for each stack's own name.\n", code(PLACEHOLDER));
    }

    let difference = group.difference();
    let mut general: Vec<String> =
        difference.warnings.iter().map(|warning| format!("* ⚠️ {}", prose(&group.tell(warning)))).collect();
    for (reason, keys) in uncertain_by_reason(difference) {
        general.push(format!(
            "* ⚠️ {} may change, since {}",
            count(keys.len(), "resource"),
            prose(&group.tell(reason))
        ));
    }

    // A list ends where its bullet changes.
    let mut destructions = Vec::new();
    let mut warnings = Vec::new();
    for change in &difference.resources {
        match change.action {
            Action::Delete => destructions.push(resource("- 🔴", change, group)),
            Action::Replace => destructions.push(resource("- 🟠", change, group)),
            _ if !change.warnings.is_empty() => warnings.push(resource("+", change, group)),
            _ => {}
        }
    }

    let mut blocks =
        vec![list(Kind::Warning, general), list(Kind::Destruction, destructions), list(Kind::Warning, warnings)];
    if !difference.is_empty() || !difference.uncertain.is_empty() {
        blocks.push(details(group));
    }
    Section { heading, blocks }
}

/// An item of a list, with its warnings below it.
fn resource(bullet: &str, change: &ResourceChange, group: &Group) -> String {
    let (_, verdict) = verdict(change);
    let (name, token) = (code(&group.tell(&change.name)), code(&group.tell(&token::short(&change.token))));
    let mut item = format!("{bullet} **{verdict}** {name} ({token})");

    let causes = change.changes.iter().filter(|each| each.replaces).map(|each| code(&group.tell(&each.path)));
    let mut causes: Vec<String> = causes.collect();
    if causes.len() > MOST_NAMED {
        let more = causes.split_off(MOST_NAMED).len();
        causes.push(format!("and {more} more"));
    }
    if !causes.is_empty() {
        item += &format!(", for a change of {}", causes.join(", "));
    }
    for warning in &change.warnings {
        item += &format!("\n  - ⚠️ {}", prose(&group.tell(warning)));
    }
    item
}

fn list(kind: Kind, lines: Vec<String>) -> Block {
    Block { kind, opening: "\n".into(), lines, closing: String::new() }
}

fn details(group: &Group) -> Block {
    let text = group.tell(&changes(group.difference(), plain));
    let lines: Vec<String> = text.trim_matches('\n').lines().map(|line| inert::line(&sign_first(line))).collect();
    let fence = inert::fence(&lines);
    Block {
        kind: Kind::Detail,
        opening: format!("\n<details><summary>{}</summary>\n\n{fence}diff\n", outline(group).join(", ")),
        lines,
        closing: format!("{fence}\n\n</details>\n"),
    }
}

/// A diff is coloured by its first column.
fn sign_first(line: &str) -> String {
    let text = line.trim_start_matches(' ');
    let indent = &line[..line.len() - text.len()];
    match text.split_at_checked(1) {
        Some((sign @ ("+" | "-" | "~" | "!"), rest)) if rest.starts_with(' ') => format!("{sign}{indent}{rest}"),
        _ => line.to_owned(),
    }
}
