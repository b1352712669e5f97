//! The settings' `house-rules`. A fault in one rule costs only that rule.

mod inputs;
mod names;

pub use names::against_schemas;

use super::settings::level;
use crate::base::Span;
use crate::diagnostics::house::{HOUSE, HouseRule, HouseRules, Pattern};
use crate::diagnostics::{Rule, Severity};
use crate::schema::request::is_package_name;
use crate::syntax::json_schema::UserSchema;
use crate::syntax::validation::{self, Violation};
use crate::syntax::{Entry, Mapping, Node, NodeKind};

pub const SECTION: &str = "house-rules";
const LONGEST_NAME: usize = 64;

pub fn read(section: &Entry) -> (HouseRules, Vec<Violation>) {
    let mut rules = HouseRules::default();
    if section.value.mapping().is_none() {
        rules.is_unreadable = !section.value.is_null();
        return (rules, validation::SETTINGS.violations(&mapping_of(section.clone())));
    }

    let mut all_faults = Vec::new();
    for entry in section.value.entries() {
        let name = format!("{HOUSE}/{}", entry.name());
        let mut faults = faults_of_shape(section, entry);
        let rule = read_rule(&name, entry, &mut faults);
        match rule {
            Some(rule) => rules.usable.push(rule),
            None => rules.faulty.push(name),
        }
        all_faults.append(&mut faults);
    }
    (rules, all_faults)
}

fn faults_of_shape(section: &Entry, rule: &Entry) -> Vec<Violation> {
    let name = rule.name();
    let is_plain = |found: char| found.is_ascii_alphanumeric() || "-_.".contains(found);
    if name.is_empty() || name.len() > LONGEST_NAME || !name.chars().all(is_plain) {
        let message = format!("a house rule's name must be 1 to {LONGEST_NAME} letters, digits, `-`, `_` and `.`");
        return vec![Violation::new(rule.key.span, message)];
    }

    let alone = Entry { key: section.key.clone(), value: mapping_of(rule.clone()) };
    validation::SETTINGS.violations(&mapping_of(alone))
}

fn mapping_of(entry: Entry) -> Node {
    Node::new(entry.key.span, NodeKind::Map(Mapping { entries: vec![entry], ..Mapping::default() }))
}

/// `None` if there are `faults`, earlier or of its own.
fn read_rule(name: &str, entry: &Entry, faults: &mut Vec<Violation>) -> Option<HouseRule> {
    let body = &entry.value;
    let types = body.get("types").map(|types| patterns(types, faults)).unwrap_or_default();
    faults.extend(types.iter().filter(|pattern| !is_type(pattern)).map(|pattern| malformed_type(pattern.span)));
    let stacks = body.get("stacks").map(|stacks| patterns(stacks, faults));
    let inputs = schema(body.get("inputs"), faults);
    let options = schema(body.get("options"), faults);
    faults.extend(options.iter().flat_map(names::unknown_options));
    if faults.is_empty() && inputs.iter().chain(&options).all(|schema| schema.keywords(UserSchema::ROOT).is_empty()) {
        let message = format!("`{}` needs a condition under `inputs` or `options`, or it checks nothing", entry.name());
        faults.push(Violation::new(entry.key.span, message));
    }
    if !faults.is_empty() {
        return None;
    }

    let words = body.get_string("message").into_iter().flat_map(|message| message.split_whitespace());
    let message = words.collect::<Vec<_>>().join(" ");
    let severity = body.get("level").and_then(level).unwrap_or(Severity::Warning);
    let rule = Rule::of_house(name, severity, &message);
    Some(HouseRule { rule, message, types, stacks, inputs, options, span: entry.span() })
}

fn patterns(list: &Node, faults: &mut Vec<Violation>) -> Vec<Pattern> {
    let mut patterns = Vec::new();
    for item in list.items() {
        match item.string().map(|text| Pattern::new(text, item.span)) {
            Some(Some(pattern)) => patterns.push(pattern),
            Some(None) => faults.push(Violation::new(item.span, "this pattern is too long".into())),
            // The settings' schema has reported it.
            None => {}
        }
    }
    patterns
}

fn is_type(pattern: &Pattern) -> bool {
    let parts: Vec<&str> = pattern.text.split(':').collect();
    let is_plain = |found: char| found.is_alphanumeric() || "-_./*".contains(found);
    parts.len() <= 3
        && (parts.len() > 1 || !pattern.is_exact())
        && parts.iter().all(|part| part.chars().all(is_plain))
        && !pattern.text.ends_with(':')
        && (parts[0].contains('*') || is_package_name(parts[0]))
}

fn malformed_type(span: Span) -> Violation {
    Violation::new(span, "a type must be a token such as `aws:s3:Bucket`, in which `*` may stand for any text".into())
}

fn schema(node: Option<&Node>, faults: &mut Vec<Violation>) -> Option<UserSchema> {
    // The settings' schema has reported any other shape.
    let node = node.filter(|node| node.mapping().is_some() || node.boolean().is_some())?;
    UserSchema::read(node).map_err(|found| faults.extend(found)).ok()
}
