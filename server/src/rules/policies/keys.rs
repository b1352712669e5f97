//! Keys that a policy does not have.

use super::{Node, meaning, policies};
use crate::base::{names, wording};
use crate::diagnostics::{Safety, Severity};
use crate::knowledge::iam::{DOCUMENT_KEYS, PRINCIPAL_KEYS, STATEMENT_KEYS};
use crate::rules::{Context, Report};

/// An object with a fixed set of keys.
struct Record<'a> {
    node: Node<'a>,
    noun: &'static str,
    keys: &'static [&'static str],
}

/// Reports the keys that are more than miscased.
pub fn check(context: &Context, report: &mut Report, root: &Node) {
    for record in records(root) {
        for key in record.node.fields().iter().filter_map(Node::key) {
            if record.twin(key.text).is_some() {
                continue;
            }

            let message = format!("{} is not a key of {}", key.shown(context, "this"), record.noun);
            let finding = key.report(report, message);
            let named = record.keys.iter().copied().filter(|name| *name != "*");
            finding.help(format!("its keys are {}", wording::list(named.clone(), "and")));
            if let Some(right) = meaning::meant(key.text, named).filter(|right| record.lacks(right)) {
                key.suggest(context, finding, right);
            }
        }
    }
}

/// Reports the keys that are right but for their case.
pub fn check_casing(context: &Context, report: &mut Report) {
    for policy in policies(context) {
        for record in policy.root().iter().flat_map(records) {
            check_casing_in(context, report, &record);
        }
    }
}

fn check_casing_in(context: &Context, report: &mut Report, record: &Record) {
    for key in record.node.fields().iter().filter_map(Node::key) {
        let Some(right) = record.twin(key.text).filter(|right| *right != key.text) else { continue };

        let finding = key.report(report, format!("{} is spelt `{right}`", key.shown(context, "this key")));
        finding.help(format!("write `{right}`"));
        if record.lacks(right) {
            finding.fix(key.rewrite(context, right, Safety::Safe));
        }
        // A provider may respell the keys of an object as it encodes it.
        if record.node.is_unencoded() {
            finding.level(Severity::Warning);
        }
    }
}

/// Whether an object's keys are all seen and right, so that what it lacks is not merely misspelt.
pub fn are_plain(object: &Node, keys: &[&str]) -> bool {
    object.is_judged()
        && !object.value.is_open_object()
        && object.value.fields().iter().all(|field| keys.contains(&&*field.name))
}

fn records<'a>(root: &Node<'a>) -> Vec<Record<'a>> {
    let mut records = vec![Record { node: root.clone(), noun: "a policy", keys: DOCUMENT_KEYS }];
    for statement in root.get("Statement").iter().flat_map(Node::each) {
        for node in ["Principal", "NotPrincipal"].into_iter().filter_map(|name| statement.get(name)) {
            records.push(Record { node, noun: "a principal", keys: PRINCIPAL_KEYS });
        }
        records.push(Record { node: statement, noun: "a statement", keys: STATEMENT_KEYS });
    }
    records
}

impl Record<'_> {
    fn twin(&self, written: &str) -> Option<&'static str> {
        self.keys.iter().copied().find(|right| names::same_but_for_casing(right, written))
    }

    fn lacks(&self, key: &str) -> bool {
        self.node.value.field(key).is_none()
    }
}
