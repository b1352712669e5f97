//! A plan, and the difference of two, for reading.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde_json::Value as Json;

use super::diff::{Action, Difference, Origin, PathChange, ResourceChange, Uncertain};
use super::{Plan, PlannedResource, WITHHELD, marker};
use crate::base::wording::{count, printable};
use crate::schema::token;

const INDENT: &str = "    ";
/// Deeper children are indented no further.
const DEEPEST: usize = 16;

/// Colours a line by its sign: `+`, `-`, `~` or `!`.
pub type Paint = fn(char, &str) -> String;

pub fn plain(_: char, line: &str) -> String {
    line.to_owned()
}

pub fn plan(plan: &Plan, project: &str, paint: Paint) -> String {
    let mut page = Page { text: String::new(), paint };
    let stack = plan.stack.as_ref().map_or("with no stack".into(), |stack| format!("in stack {stack}"));
    page.line(0, &format!("Dry run of {} {}", printable(project), printable(&stack)));

    for node in tree(plan) {
        page.resource(node.depth.min(DEEPEST), node.resource);
    }

    if !plan.invokes.is_empty() {
        page.paragraph("Invokes:");
        for call in &plan.invokes {
            page.field(1, &format!("{} ({})", token::short(&call.function), call.node), &call.arguments);
        }
    }
    if !plan.outputs.is_empty() {
        page.paragraph("Outputs:");
        for (name, value) in &plan.outputs {
            page.field(1, name, value);
        }
    }

    page.paragraph(&format!("{}, {}", count(plan.resources.len(), "resource"), count(plan.outputs.len(), "output")));
    page.text
}

pub fn difference(difference: &Difference, against: &str, origin: Origin, paint: Paint) -> String {
    let against = printable(against);
    let scope = match origin {
        Origin::State => "This compares the program with what was last deployed, not with the cloud.",
        Origin::Program | Origin::SavedPlan => "This compares two programs, not the cloud's state.",
    };
    let changes = changes(difference, paint);
    let tally = tally(difference);
    format!("Changes against {against}. {scope}\n{changes}\n{tally}\n")
}

/// One stack's changes, each after a blank line.
pub fn changes(difference: &Difference, paint: Paint) -> String {
    let mut page = Page { text: String::new(), paint };
    if !difference.warnings.is_empty() {
        page.blank_line();
        page.warnings(0, &difference.warnings);
    }

    for change in &difference.resources {
        page.resource_change(change);
    }
    page.section_of_changes("Settings:", &difference.settings);
    for (reason, keys) in uncertain_by_reason(difference) {
        page.blank_line();
        page.painted_line(0, '~', &printable(&format!("? May change, since {reason}:")));
        page.line(1, &printable(&keys.join(", ")));
    }
    page.section_of_changes("Reads:", &difference.reads);
    page.section_of_changes("Invokes:", &difference.invokes);
    page.section_of_changes("Outputs:", &difference.outputs);
    page.text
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
        (Json::Null, new) => ('+', inline(new)),
        (old, Json::Null) => ('-', inline(old)),
        (old, new) if old == new && change.note.is_some() => ('~', inline(new)),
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

/// The text that has been written so far.
struct Page {
    text: String,
    paint: Paint,
}

impl Page {
    fn resource(&mut self, depth: usize, resource: &PlannedResource) {
        let sign = if resource.read.is_some() { '>' } else { '+' };
        self.blank_line();
        self.painted_line(depth, sign, &heading(sign, &resource.token, &resource.name, &resource.key));

        if let Some(id) = &resource.read {
            self.field(depth + 1, "[read by id]", id);
        }
        for (name, value) in &resource.options {
            // The indentation shows the parent.
            if name != "parent" {
                self.field(depth + 1, &format!("[{name}]"), value);
            }
        }
        for (name, value) in &resource.inputs {
            self.field(depth + 1, name, value);
        }
    }

    fn field(&mut self, depth: usize, name: &str, value: &Json) {
        let name = printable(name);
        match value {
            Json::Object(fields) if !fields.is_empty() && marker(value).is_none() => {
                self.line(depth, &format!("{name}:"));
                for (name, field) in fields {
                    self.field(depth + 1, name, field);
                }
            }
            Json::Array(items) if !items.is_empty() => {
                self.line(depth, &format!("{name}:"));
                for (index, item) in items.iter().enumerate() {
                    self.field(depth + 1, &format!("[{index}]"), item);
                }
            }
            _ => self.line(depth, &format!("{name}: {}", inline(value))),
        }
    }

    fn resource_change(&mut self, change: &ResourceChange) {
        let (sign, action) = verdict(change);
        self.blank_line();
        self.painted_line(0, sign, &format!("{}: {action}", heading(sign, &change.token, &change.name, &change.key)));

        self.warnings(1, &change.warnings);
        self.path_changes(&change.changes);
    }

    fn warnings(&mut self, depth: usize, warnings: &[String]) {
        for warning in warnings {
            self.painted_line(depth, '!', &format!("warning: {}", printable(warning)));
        }
    }

    fn section_of_changes(&mut self, title: &str, changes: &[PathChange]) {
        if !changes.is_empty() {
            self.paragraph(title);
            self.path_changes(changes);
        }
    }

    fn path_changes(&mut self, changes: &[PathChange]) {
        for change in changes {
            let (sign, line) = change_line(change);
            self.painted_line(1, sign, &line);
        }
    }

    fn paragraph(&mut self, first_line: &str) {
        self.blank_line();
        self.line(0, first_line);
    }

    fn painted_line(&mut self, depth: usize, sign: char, line: &str) {
        let painted = (self.paint)(sign, line);
        self.line(depth, &painted);
    }

    fn line(&mut self, depth: usize, line: &str) {
        self.text.extend(std::iter::repeat_n(INDENT, depth));
        self.text.push_str(line);
        self.text.push('\n');
    }

    fn blank_line(&mut self) {
        self.text.push('\n');
    }
}

fn heading(sign: char, token: &str, name: &str, key: &str) -> String {
    let mut heading = format!("{sign} {} {name}", token::short(token));
    if key != name {
        heading += &format!(" ({key})");
    }
    printable(&heading).into_owned()
}
