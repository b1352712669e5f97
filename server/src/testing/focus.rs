//! A check of one declaration says of it just what the whole check says, but for the rules that need the whole program.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use super::inputs::{at, check_alone, real_programs, schemas_in};
use crate::analysis::{Focus, Reach};
use crate::base::Span;
use crate::diagnostics::{Diagnostic, Policy, Severity};
use crate::files::{Disk, Files, Overlay};
use crate::rules;
use crate::store::Resolver;

#[test]
fn in_the_cases_and_the_rules_examples() {
    let schemas = schemas_in(&["tests/schemas"]);
    let cases = fs::read_dir(at("tests/cases")).unwrap().map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    let pages: Vec<String> = cases.chain(rules::by_name().iter().map(|rule| rule.docs.to_owned())).collect();
    let folder = tempfile::tempdir().unwrap();

    let mut tally = Tally::default();
    for case in pages.iter().flat_map(|page| page.split("\n## ")) {
        let texts = files_of(case).map(|(name, text)| (folder.path().join(name), text.into_bytes().into())).collect();
        tally.add(&folder.path().join("Pulumi.yaml"), &Overlay { base: &Disk, texts }, &schemas);
    }
    tally.assert_alike(500);
}

#[test]
#[ignore = "needs the real programs and schemas in ../shared"]
fn in_real_programs() {
    let (manifests, schemas) = real_programs();
    let mut tally = Tally::default();
    for manifest in manifests {
        tally.add(&manifest, &Disk, &schemas);
    }
    tally.assert_alike(200);
}

/// By the format in `tests/cases/README.md`.
fn files_of(case: &str) -> impl Iterator<Item = (&str, String)> {
    case.split("```").skip(1).step_by(2).filter_map(|block| {
        let (opening, text) = block.split_once('\n')?;
        let name = opening.split(' ').nth(1).unwrap_or("Pulumi.yaml");
        let head = if name == "Pulumi.yaml" && !text.contains("runtime:") { "name: demo\nruntime: yaml\n" } else { "" };
        Some((name, format!("{head}{text}")))
    })
}

#[derive(Default)]
struct Tally {
    findings: usize,
    differences: Vec<String>,
}

impl Tally {
    fn add(&mut self, manifest: &Path, files: &dyn Files, schemas: &Resolver) {
        let check = |policy| check_alone(manifest, files, schemas, &policy);
        let Some(whole) = check(Policy::default()) else { return };
        let secrets = Arc::new(whole.verdict.redactor.known().clone());

        for declaration in whole.project.program.iter().flat_map(|program| &program.declarations) {
            let Some(focus) = Focus::around(declaration.key, &whole.project).map(Arc::new) else { continue };
            let policy = Policy { reach: Reach::Only(focus.clone()), secrets: secrets.clone(), ..Policy::default() };
            let found = check(policy).unwrap().verdict.diagnostics;

            let is_due = |each: &&Diagnostic| !each.finding.rule.needs_whole_program && focus.holds(each.finding.span);
            let due: Vec<_> = whole.verdict.diagnostics.iter().filter(is_due).map(as_shown).collect();
            let found: Vec<_> = found.iter().map(as_shown).collect();
            self.findings += due.len();
            if found != due {
                let text = whole.project.sources.text(focus.place);
                self.differences.push(format!("{}\n{text}found {found:?}\nbut due {due:?}", manifest.display()));
            }
        }
    }

    fn assert_alike(&self, fewest_findings: usize) {
        assert!(self.differences.is_empty(), "{}", self.differences.join("\n\n"));
        assert!(self.findings >= fewest_findings, "only {} findings were compared", self.findings);
    }
}

fn as_shown(Diagnostic { finding, .. }: &Diagnostic) -> (Span, &str, Severity, &str) {
    (finding.span, finding.rule.name, finding.severity, &finding.message)
}
