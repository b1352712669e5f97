//! A plan, and the difference of two, for reading.

use std::fmt::Write;

use foldhash::HashMap;
use serde_json::Value as Json;

use super::diff::{Action, Difference, PathChange};
use super::{Plan, Resource, marker};
use crate::base::wording::{count, printable};
use crate::schema::token;

/// Deeper children are indented no further.
const DEEPEST: usize = 16;

/// Colours a line by its sign: `+`, `-`, `~` or `!`.
pub type Paint = fn(char, &str) -> String;

pub fn plain(_: char, line: &str) -> String {
    line.to_owned()
}

pub fn plan(plan: &Plan, project: &str, paint: Paint) -> String {
    let stack = plan.stack.as_ref().map_or("with no stack".into(), |stack| format!("in stack {stack}"));
    let mut out = format!("Dry run of {} {}\n", printable(project), printable(&stack));
    let keys: foldhash::HashSet<&str> = plan.resources.iter().map(|resource| resource.key.as_str()).collect();
    let mut children = HashMap::<Option<&str>, Vec<&Resource>>::default();
    for resource in plan.resources.iter().rev() {
        children.entry(resource.parent.as_deref().filter(|parent| keys.contains(parent))).or_default().push(resource);
    }
    let mut pending: Vec<(usize, &Resource)> =
        children.remove(&None).into_iter().flatten().map(|resource| (0, resource)).collect();
    while let Some((depth, resource)) = pending.pop() {
        let (indent, sign) = ("    ".repeat(depth.min(DEEPEST)), if resource.read.is_some() { '>' } else { '+' });
        let _ =
            writeln!(out, "\n{indent}{}", paint(sign, &heading(sign, &resource.token, &resource.name, &resource.key)));
        let inner = indent.len() + 4;
        resource.read.iter().for_each(|id| field(&mut out, inner, "[read by id]", id));
        resource
            .options
            .iter()
            .filter(|(name, _)| *name != "parent")
            .for_each(|(name, value)| field(&mut out, inner, &format!("[{name}]"), value));
        resource.inputs.iter().for_each(|(name, value)| field(&mut out, inner, name, value));
        pending.extend(children.remove(&Some(&resource.key)).into_iter().flatten().map(|child| (depth + 1, child)));
    }
    if !plan.invokes.is_empty() {
        out.push_str("\nInvokes:\n");
        plan.invokes.iter().for_each(|call| {
            field(&mut out, 4, &format!("{} ({})", token::short(&call.function), call.node), &call.arguments)
        });
    }
    if !plan.outputs.is_empty() {
        out.push_str("\nOutputs:\n");
        plan.outputs.iter().for_each(|(name, value)| field(&mut out, 4, name, value));
    }
    let _ = writeln!(out, "\n{}, {}", count(plan.resources.len(), "resource"), count(plan.outputs.len(), "output"));
    out
}

fn heading(sign: char, token: &str, name: &str, key: &str) -> String {
    let key = if key == name { String::new() } else { format!(" ({key})") };
    printable(&format!("{sign} {} {name}{key}", token::short(token))).into_owned()
}

fn field(out: &mut String, indent: usize, name: &str, value: &Json) {
    let _ = write!(out, "{:indent$}{}:", "", printable(name));
    match value {
        Json::Object(fields) if !fields.is_empty() && marker(value).is_none() => {
            out.push('\n');
            fields.iter().for_each(|(name, value)| field(out, indent + 4, name, value));
        }
        Json::Array(items) if !items.is_empty() => {
            out.push('\n');
            items.iter().enumerate().for_each(|(index, item)| field(out, indent + 4, &format!("[{index}]"), item));
        }
        _ => out.extend([" ", &inline(value), "\n"]),
    }
}

/// A value on one line.
pub fn inline(value: &Json) -> String {
    let text = match (marker(value), value) {
        (Some(("$secret", _)), _) => "[secret]".to_owned(),
        (Some(("$unknown", _)), _) if value["text"].is_string() => format!("{} [partly unknown]", value["text"]),
        (Some(("$unknown", Json::String(what))), _) if what.starts_with("withheld,") => format!("[{what}]"),
        (Some((marker, Json::String(what))), _) => format!("[{}: {what}]", &marker[1..]),
        (Some((marker, content)), _) => format!("[{} {}]", &marker[1..], inline(content)),
        (None, Json::Array(items)) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        (None, Json::Object(fields)) => format!(
            "{{{}}}",
            fields.iter().map(|(name, value)| format!("{name}: {}", inline(value))).collect::<Vec<_>>().join(", ")
        ),
        (None, scalar) => scalar.to_string(),
    };
    printable(&text).into_owned()
}

pub fn difference(difference: &Difference, against: &str, paint: Paint) -> String {
    let mut out =
        format!("Changes against {}. This compares two programs, not the cloud's state.\n", printable(against));
    for change in &difference.resources {
        let (sign, note) = match change.action {
            Action::Create => ('+', "create"),
            Action::Delete => ('-', "delete"),
            Action::Replace => ('!', "probably replace"),
            Action::Update if change.replacement_unknown => ('~', "update; whether that replaces it is unknown"),
            Action::Update => ('~', "update"),
        };
        let _ = writeln!(
            out,
            "\n{}",
            paint(sign, &format!("{}: {note}", heading(sign, &change.token, &change.name, &change.key)))
        );
        for warning in &change.warnings {
            let _ = writeln!(out, "    {}", paint('!', &format!("warning: {}", printable(warning))));
        }
        paths(&mut out, &change.changes, paint);
    }
    for (title, changes) in [("Invokes", &difference.invokes), ("Outputs", &difference.outputs)] {
        if !changes.is_empty() {
            let _ = writeln!(out, "\n{title}:");
            paths(&mut out, changes, paint);
        }
    }
    let tally = |action| difference.resources.iter().filter(|change| change.action == action).count();
    let [create, update, replace, delete] =
        [Action::Create, Action::Update, Action::Replace, Action::Delete].map(tally);
    let _ = writeln!(
        out,
        "\n{create} to create, {update} to update, {replace} to replace, {delete} to delete, {} unchanged",
        difference.unchanged
    );
    out
}

fn paths(out: &mut String, changes: &[PathChange], paint: Paint) {
    for PathChange { path, old, new, replaces, .. } in changes {
        let (sign, values) = match (old, new) {
            (Json::Null, _) => ('+', inline(new)),
            (_, Json::Null) => ('-', inline(old)),
            _ => ('~', format!("{} => {}", inline(old), inline(new))),
        };
        let note = if *replaces { " (replaces)" } else { "" };
        let _ = writeln!(out, "    {}", paint(sign, &format!("{sign} {}: {values}{note}", printable(path))));
    }
}
