//! Which of a resource's recorded inputs its provider has added to those that the program sent.

use foldhash::HashSet;

use super::datum::field;
use super::{Datum, Fields, Record};

/// Where a bridged provider lists the keys that it has filled in, at any depth.
const DEFAULTS: &str = "__defaults";
/// The bookkeeping of the engine and of providers.
const BOOKKEEPING: [&str; 5] = [DEFAULTS, "__internal", "__meta", "__inputs", "__pulumi_raw_state_delta"];
/// Kubernetes' annotation on an object that it has named, and its label on any.
const AUTONAMED: &str = "pulumi.com/autonamed";
const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

/// `sent` holds the names of all the inputs that the program sent, if the state tells them.
pub(super) fn mark(record: &mut Record, sent: Option<&HashSet<String>>) {
    mark_defaults(&mut record.inputs);
    record.outputs.retain(|(name, _)| !BOOKKEEPING.contains(&name.as_str()));

    let is_kubernetes = record.token.starts_with("kubernetes:");
    for (name, input) in &mut record.inputs {
        let is_added = match sent {
            Some(sent) => !sent.contains(name),
            None => name == "tagsAll" || input.as_str().is_some_and(|text| is_made_from(text, &record.name)),
        };
        if is_added {
            input.wrap(Datum::Added);
        } else if let (true, "metadata", Datum::Map(metadata)) = (is_kubernetes, name.as_str(), &mut *input) {
            mark_metadata(metadata);
            mark_if_all_added(input);
        }
    }
}

fn mark_defaults(fields: &mut Fields) {
    let mut listed = HashSet::default();
    if let Some(Datum::List(names)) = field(fields, DEFAULTS).map(Datum::content) {
        listed.extend(names.iter().filter_map(Datum::as_str).map(str::to_owned));
    }

    fields.retain(|(name, _)| !BOOKKEEPING.contains(&name.as_str()));
    for (name, input) in fields {
        mark_defaults_below(input);
        if listed.contains(name) {
            input.wrap(Datum::Added);
        }
    }
}

fn mark_defaults_below(input: &mut Datum) {
    match input {
        Datum::Map(fields) => mark_defaults(fields),
        other => other.children_mut().into_iter().for_each(mark_defaults_below),
    }
}

/// Whether it is a name as providers make one up: the resource's, and random hex digits.
fn is_made_from(text: &str, name: &str) -> bool {
    let suffix = text.strip_prefix(name).map(|rest| rest.strip_prefix('-').unwrap_or(rest));
    suffix.is_some_and(|suffix| matches!(suffix.len(), 7 | 8) && suffix.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

fn mark_metadata(metadata: &mut Fields) {
    let is_autonamed = field(metadata, "annotations").is_some_and(|all| field(all.fields(), AUTONAMED).is_some());
    for (name, part) in metadata {
        match (name.as_str(), &mut *part) {
            ("name", _) if is_autonamed => part.wrap(Datum::Added),
            ("annotations" | "labels", Datum::Map(entries)) => {
                for (key, entry) in entries {
                    if key == AUTONAMED || (key == MANAGED_BY && entry.as_str() == Some("pulumi")) {
                        entry.wrap(Datum::Added);
                    }
                }
                mark_if_all_added(part);
            }
            _ => {}
        }
    }
}

fn mark_if_all_added(holder: &mut Datum) {
    if holder.fields().iter().all(|(_, field)| matches!(field, Datum::Added(_))) {
        holder.wrap(Datum::Added);
    }
}
