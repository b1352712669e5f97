//! For people: one line for each finding or rule, and the summary.

use super::{Location, Results, RuleCount, locate, sentence};
use crate::base::wording::{count, printable};
use crate::driver::totals::{Totals, UsedPackage};

pub fn concise(results: &Results) -> String {
    let mut text = String::new();
    for diagnostic in results.diagnostics {
        let finding = &diagnostic.finding;
        let Location { path, range } = locate(diagnostic, finding.span, results.cwd);
        let place = format!("{path}:{}:{}", range.start.line, range.start.column);
        let line = format!("{place}: {}[{}]: {}", finding.severity, finding.rule.name, sentence(diagnostic));
        text += &format!("{}\n", printable(&line));
    }
    text
}

pub fn statistics(results: &Results) -> String {
    let mut text = String::new();
    for RuleCount { rule, highest, count } in results.rule_counts() {
        text += &format!("{count:6}  {:8} {rule}\n", highest.to_string());
    }
    text
}

pub fn summary(results: &Results) -> String {
    let totals = results.totals;
    let mut text = format!("Checked {}: {}.", count(totals.projects, "project"), findings_by_level(totals));

    let fixable = results.diagnostics.iter().filter(|each| each.has_safe_fix()).count();
    let remarks =
        [(totals.fixed, "fixed"), (fixable, "can be fixed with --fix"), (totals.baselined, "in the baseline")];
    for (number, remark) in remarks {
        if number > 0 {
            text += &format!(" {number} {remark}.");
        }
    }

    if totals.unchecked > 0 {
        text += &format!("\nUnchecked, for want of a schema: {} of the resources and invokes.", totals.unchecked);
    }
    if !totals.packages.is_empty() {
        let mut titles: Vec<String> = totals.packages.iter().map(title).collect();
        titles.dedup();
        text += &format!("\nSchemas: {}.", printable(&titles.join(", ")));
    }
    text + "\n"
}

fn findings_by_level(totals: &Totals) -> String {
    let mut found = Vec::new();
    for (number, noun) in [(totals.errors, "error"), (totals.warnings, "warning"), (totals.notes, "note")] {
        if number > 0 {
            found.push(count(number, noun));
        }
    }
    if found.is_empty() { "no findings".into() } else { found.join(", ") }
}

fn title(package: &UsedPackage) -> String {
    match &package.version {
        Some(version) => format!("{} {version}", package.name),
        None => format!("{} (local)", package.name),
    }
}
