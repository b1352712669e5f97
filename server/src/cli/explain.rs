//! `pulint explain`.

use anyhow::Result;

use super::args::{self, ExplainArguments};
use super::{Status, house, terminal, working_folder};
use crate::diagnostics::Rule;
use crate::diagnostics::house::is_house_name;
use crate::rules;

const INTRODUCTION: &str = "# Rules

An **error** stops the deployment, or makes it do what no author could mean. A **warning** is probably a mistake.
A **note** is worth knowing, and never fails a run. `pulint explain RULE` prints a rule's section. In the examples,
a comment marks each line that draws a finding. A repository can add [house rules](house-rules.md) of its own.

`pulint explain --all` generates this page from the rules' own files.
";

pub fn run(arguments: &ExplainArguments) -> Result<Status> {
    let text = match &arguments.rule {
        Some(name) if is_house_name(name) => house::explain(name, &working_folder()?)?,
        Some(name) => section(args::find_rule(name)?),
        None if arguments.all => page(),
        None => list(),
    };
    terminal::print(&text)?;
    Ok(Status::Clean)
}

fn section(rule: &Rule) -> String {
    format!("{} ({})\n\n{}", terminal::bold(rule.name), rule.severity, docs(rule))
}

/// `docs/rules.md`.
fn page() -> String {
    let mut page = format!("{INTRODUCTION}\n| Rule | Level | Finds |\n| --- | --- | --- |\n");
    for rule in rules::by_name() {
        page += &format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.name, rule.severity, first_sentence(rule));
    }
    for rule in rules::by_name() {
        page += &format!("\n## {}\n\n{}", rule.name, docs(rule));
    }
    page
}

fn list() -> String {
    let mut list = String::new();
    for rule in rules::by_name() {
        list += &format!("{:24} {:8} {}\n", rule.name, rule.severity.to_string(), first_sentence(rule));
    }
    list
}

fn first_sentence(rule: &Rule) -> String {
    let summary = rule.summary();
    match summary.split_once(". ") {
        Some((first, _)) => format!("{first}."),
        None => summary,
    }
}

/// The docs for reading: a file's name above its example, and marks without the words that the tests look for.
fn docs(rule: &Rule) -> String {
    let mark = format!(": {}", rule.name);
    let mark_with_words = format!("{mark} \"");

    let mut docs = String::new();
    for line in rule.docs.lines() {
        if let Some(fence) = line.strip_prefix("```")
            && let Some((language, file)) = fence.split_once(' ')
        {
            docs += &format!("\n`{file}`:\n\n```{language}\n");
        } else if let Some((example, _)) = line.split_once(&mark_with_words) {
            docs += &format!("{example}{mark}\n");
        } else {
            docs += &format!("{line}\n");
        }
    }
    docs
}
