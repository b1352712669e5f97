//! `pulint explain`.

use super::{Outcome, Status, args, terminal};
use crate::diagnostics::Rule;
use crate::rules;

const INTRODUCTION: &str = "# Rules

An **error** stops the deployment, or makes it do what no author could mean. A **warning** is probably a mistake.
A **note** is worth knowing, and never fails a run. `pulint explain RULE` prints a rule's section. In the examples,
a comment marks each line that draws a finding.

`pulint explain --all` generates this page from the rules' own files.
";

pub fn run(name: Option<&str>, all: bool) -> Outcome {
    let rules = rules::by_name().into_iter();
    let text = match name.map(args::rule_name).transpose()?.and_then(|name| rules::find(&name)) {
        Some(rule) => format!("{} ({})\n\n{}", terminal::bold(rule.name), rule.severity, docs(rule)),
        None if all => {
            let row = |rule: &Rule| {
                format!("| [`{0}`](#{0}) | {1} | {2} |\n", rule.name, rule.severity, first_sentence(rule))
            };
            let sections: String = rules.clone().map(|rule| format!("\n## {}\n\n{}", rule.name, docs(rule))).collect();
            format!(
                "{INTRODUCTION}\n| Rule | Level | Finds |\n| --- | --- | --- |\n{}{sections}",
                rules.map(row).collect::<String>()
            )
        }
        None => rules
            .map(|rule| format!("{:24} {:8} {}\n", rule.name, rule.severity.to_string(), first_sentence(rule)))
            .collect(),
    };
    terminal::print(&text).map(|()| Status::Clean)
}

fn first_sentence(rule: &Rule) -> String {
    let summary = rule.summary();
    summary.split_once(". ").map_or(summary.clone(), |(first, _)| format!("{first}."))
}

/// The docs for reading: a file's name above its example, and marks without the words that the tests look for.
fn docs(rule: &Rule) -> String {
    let line = |line: &str| match line.strip_prefix("```").and_then(|rest| rest.split_once(' ')) {
        Some((language, file)) => format!("\n`{file}`:\n\n```{language}\n"),
        None => {
            let mark = line.find(&format!(": {} \"", rule.name)).map_or(line.len(), |at| at + rule.name.len() + 2);
            format!("{}\n", &line[..mark])
        }
    };
    rule.docs.lines().map(line).collect()
}
