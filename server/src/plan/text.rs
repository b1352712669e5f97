//! A plan, and the difference of two, for reading.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde_json::Value as Json;

use super::diff::{Action, Difference, Origin, PathChange, ResourceChange, Uncertain};
use super::line::{Line, Owner, Paint, PartKind, Subject, render};
use super::page::Page;
use super::{Plan, PlannedResource, WITHHELD, marker};
use crate::base::wording::{count, printable};
use crate::schema::token;

/// Deeper children are indented no further.
const DEEPEST: usize = 16;

pub fn plain(_: char, line: &str) -> String {
    line.to_owned()
}

pub fn plan(plan: &Plan, project: &str, paint: Paint) -> String {
    render(&plan_lines(plan, project), paint)
}

pub fn plan_lines(plan: &Plan, project: &str) -> Vec<Line> {
    let mut page = Page::default();
    page.lines.push(Line::new(0, PartKind::Title, format!("Dry run of {}", subject(plan, project))));

    for node in tree(plan) {
        page.resource(node.depth.min(DEEPEST), node.resource);
    }

    if !plan.invokes.is_empty() {
        page.paragraph(Line::new(0, PartKind::Title, "Invokes:"));
        for call in &plan.invokes {
            let name = format!("{} ({})", token::short(&call.function), call.node);
            page.field(1, &name, &call.arguments, Subject::new(Owner::Invoke(call.node.clone())));
        }
    }
    if !plan.outputs.is_empty() {
        page.paragraph(Line::new(0, PartKind::Title, "Outputs:"));
        for (name, value) in &plan.outputs {
            page.field(1, name, value, Subject::new(Owner::Output(name.clone())));
        }
    }

    let totals = format!("{}, {}", count(plan.resources.len(), "resource"), count(plan.outputs.len(), "output"));
    page.paragraph(Line::new(0, PartKind::Title, totals));
    page.lines
}

/// The project and its stack, in words.
pub fn subject(plan: &Plan, project: &str) -> String {
    let stack = plan.stack.as_ref().map_or("with no stack".into(), |stack| format!("in stack {stack}"));
    format!("{} {}", printable(project), printable(&stack))
}

pub fn difference(difference: &Difference, against: &str, origin: Origin, paint: Paint) -> String {
    let against = printable(against);
    let scope = scope(origin);
    let changes = changes(difference, paint);
    let tally = tally(difference);
    format!("Changes against {against}. {scope}\n{changes}\n{tally}\n")
}

/// What a comparison can see.
pub fn scope(origin: Origin) -> &'static str {
    match origin {
        Origin::State => "This compares the program with what was last deployed, not with the cloud.",
        Origin::Program | Origin::SavedPlan => "This compares two programs, not the cloud's state.",
    }
}

/// One stack's changes, each after a blank line.
pub fn changes(difference: &Difference, paint: Paint) -> String {
    render(&change_lines(difference), paint)
}

pub fn change_lines(difference: &Difference) -> Vec<Line> {
    let mut page = Page::default();
    if !difference.warnings.is_empty() {
        page.lines.push(Line::default());
        page.warnings(0, &difference.warnings);
    }

    for change in &difference.resources {
        page.resource_change(change);
    }
    page.section_of_changes("Settings:", &difference.settings, None);
    for (reason, keys) in uncertain_by_reason(difference) {
        page.paragraph(Line::new(0, PartKind::Update, printable(&format!("? May change, since {reason}:"))));
        page.lines.push(Line::new(1, PartKind::Plain, printable(&keys.join(", "))));
    }
    page.section_of_changes("Reads:", &difference.reads, Some(Owner::Resource));
    page.section_of_changes("Invokes:", &difference.invokes, Some(Owner::Invoke));
    page.section_of_changes("Outputs:", &difference.outputs, Some(Owner::Output));
    page.lines
}

/// The keys of the resources that may change, for each reason.
pub fn uncertain_by_reason(difference: &Difference) -> BTreeMap<&str, Vec<&str>> {
    let mut by_reason = BTreeMap::<&str, Vec<&str>>::new();
    for Uncertain { key, reason, .. } in &difference.uncertain {
        by_reason.entry(reason).or_default().push(key);
    }
    by_reason
}

/// How many resources there are of each kind.
pub fn tally(difference: &Difference) -> String {
    let [create, update, replace, delete, import] =
        [Action::Create, Action::Update, Action::Replace, Action::Delete, Action::Import]
            .map(|action| difference.count(action));

    let mut tally = format!("{create} to create, {update} to update, {replace} to replace, {delete} to delete");
    if import > 0 {
        tally += &format!(", {import} to import");
    }
    if !difference.uncertain.is_empty() {
        tally += &format!(", {} that may change", difference.uncertain.len());
    }
    format!("{tally}, {} unchanged", difference.unchanged)
}

/// The sign of a resource's change, and its action in words.
pub fn verdict(change: &ResourceChange) -> (char, &'static str) {
    match change.action {
        Action::Create => ('+', "create"),
        Action::Import => ('+', "import"),
        Action::Delete => ('-', "delete"),
        Action::Replace => ('!', "probably replace"),
        Action::Update if change.is_of_state_alone() && change.warnings.is_empty() => {
            ('~', "update, in the state only")
        }
        Action::Update => ('~', "update"),
    }
}

/// The sign of a value's change, and the line that starts with it.
pub fn change_line(change: &PathChange) -> (char, String) {
    let (sign, values) = match (&change.old, &change.new) {
        (old, new) if old == new && change.note.is_some() => ('~', inline(new)),
        (Json::Null, new) => ('+', inline(new)),
        (old, Json::Null) => ('-', inline(old)),
        (old, new) => ('~', format!("{} => {}", inline(old), inline(new))),
    };

    let mut line = format!("{sign} {}: {values}", printable(&change.path));
    if let Some(note) = &change.note {
        line += &format!(" ({})", printable(note));
    }
    if change.replaces {
        line += " (replaces)";
    }
    (sign, line)
}

/// A value on one line.
pub fn inline(value: &Json) -> String {
    let text = match marker(value) {
        Some(("$secret", _)) => "[secret]".to_owned(),
        Some(("$unknown", _)) if value["text"].is_string() => format!("{} [partly unknown]", value["text"]),
        Some(("$unknown", content)) if content == WITHHELD => format!("[{WITHHELD}]"),
        Some((marker, Json::String(content))) => format!("[{}: {content}]", marker.trim_start_matches('$')),
        Some((marker, content)) => format!("[{} {}]", marker.trim_start_matches('$'), inline(content)),
        None => inline_unmarked(value),
    };
    printable(&text).into_owned()
}

fn inline_unmarked(value: &Json) -> String {
    match value {
        Json::Array(items) => {
            let items: Vec<String> = items.iter().map(inline).collect();
            format!("[{}]", items.join(", "))
        }
        Json::Object(fields) => {
            let fields: Vec<String> = fields.iter().map(|(name, field)| format!("{name}: {}", inline(field))).collect();
            format!("{{{}}}", fields.join(", "))
        }
        scalar => scalar.to_string(),
    }
}

struct TreeNode<'a> {
    depth: usize,
    resource: &'a PlannedResource,
}

/// The resources, each followed by its children. It does not recurse, since a chain of parents can be very long.
fn tree(plan: &Plan) -> Vec<TreeNode<'_>> {
    let places = plan.places();

    // Both are filled backwards, since `pending` is taken from its end.
    let mut pending = Vec::new();
    let mut children: HashMap<&str, Vec<&PlannedResource>> = HashMap::default();
    for resource in plan.resources.iter().rev() {
        match resource.parent.as_deref() {
            Some(parent) if places.contains_key(parent) => children.entry(parent).or_default().push(resource),
            _ => pending.push(TreeNode { depth: 0, resource }),
        }
    }

    let mut nodes = Vec::with_capacity(plan.resources.len());
    while let Some(node) = pending.pop() {
        for child in children.remove(node.resource.key.as_str()).unwrap_or_default() {
            pending.push(TreeNode { depth: node.depth + 1, resource: child });
        }
        nodes.push(node);
    }
    nodes
}
