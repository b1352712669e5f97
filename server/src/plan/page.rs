//! Lays out resources, values and changes as lines.

use serde_json::Value as Json;

use super::diff::{PathChange, ResourceChange};
use super::line::{Line, Owner, PartKind, Subject};
use super::text::{change_line, inline, verdict};
use super::{PlannedResource, WITHHELD, marker};
use crate::base::wording::printable;
use crate::schema::token;

/// The lines that have been written so far.
#[derive(Default)]
pub(super) struct Page {
    pub lines: Vec<Line>,
}

impl Page {
    pub fn resource(&mut self, depth: usize, resource: &PlannedResource) {
        let sign = if resource.read.is_some() { '>' } else { '+' };
        let subject = Subject::new(Owner::Resource(resource.key.clone()));
        let heading = heading(sign, &resource.token, &resource.name, &resource.key);
        self.paragraph(Line::new(depth, PartKind::of_sign(sign), heading).about(Some(subject.clone())));

        if let Some(id) = &resource.read {
            self.field(depth + 1, "[read by id]", id, subject.then("get").then("id"));
        }
        for (name, value) in &resource.options {
            // The indentation shows the parent.
            if name != "parent" {
                self.field(depth + 1, &format!("[{name}]"), value, subject.then("options").then(name));
            }
        }
        let inputs =
            if resource.read.is_some() { subject.then("get").then("state") } else { subject.then("properties") };
        for (name, value) in &resource.inputs {
            self.field(depth + 1, name, value, inputs.then(name));
        }
    }

    pub fn field(&mut self, depth: usize, name: &str, value: &Json, subject: Subject) {
        let line = Line::new(depth, PartKind::Name, format!("{}:", printable(name)));
        match value {
            Json::Object(fields) if !fields.is_empty() && marker(value).is_none() => {
                self.lines.push(line.about(Some(subject.clone())));
                for (name, field) in fields {
                    self.field(depth + 1, name, field, subject.then(name));
                }
            }
            Json::Array(items) if !items.is_empty() => {
                self.lines.push(line.about(Some(subject.clone())));
                for (index, item) in items.iter().enumerate() {
                    self.field(depth + 1, &format!("[{index}]"), item, subject.then(index.to_string()));
                }
            }
            _ => self.lines.push(line.and(kind_of(value), format!(" {}", inline(value))).about(Some(subject))),
        }
    }

    pub fn resource_change(&mut self, change: &ResourceChange) {
        let (sign, action) = verdict(change);
        let subject = Subject::new(Owner::Resource(change.key.clone()));
        let heading = format!("{}: {action}", heading(sign, &change.token, &change.name, &change.key));
        self.paragraph(Line::new(0, PartKind::of_sign(sign), heading).about(Some(subject.clone())));

        self.warnings(1, &change.warnings);
        for each in &change.changes {
            let is_of_option = !each.is_of_input && each.name_at(0) == Some("options");
            let mut subject = if is_of_option { subject.clone() } else { subject.then("properties") };
            subject.path.extend((0..).map_while(|depth| each.name_at(depth)).map(str::to_owned));
            self.path_change(each, Some(subject));
        }
    }

    pub fn warnings(&mut self, depth: usize, warnings: &[String]) {
        for warning in warnings {
            self.lines.push(Line::new(depth, PartKind::Warning, format!("warning: {}", printable(warning))));
        }
    }

    /// `owner` says what the first name of each path stands for.
    pub fn section_of_changes(&mut self, title: &str, changes: &[PathChange], owner: Option<fn(String) -> Owner>) {
        if !changes.is_empty() {
            self.paragraph(Line::new(0, PartKind::Title, title));
        }
        for change in changes {
            let owner = owner.zip(change.name_at(0)).map(|(owner, name)| owner(name.to_owned()));
            self.path_change(change, owner.map(Subject::new));
        }
    }

    fn path_change(&mut self, change: &PathChange, subject: Option<Subject>) {
        let (sign, text) = change_line(change);
        self.lines.push(Line::new(1, PartKind::of_sign(sign), text).about(subject));
    }

    pub fn paragraph(&mut self, first: Line) {
        self.lines.extend([Line::default(), first]);
    }
}

fn kind_of(value: &Json) -> PartKind {
    match marker(value) {
        Some(("$secret", _)) => PartKind::Secret,
        Some(("$unknown", content)) if content == WITHHELD => PartKind::Secret,
        Some(("$unknown", _)) => PartKind::Unknown,
        _ => PartKind::Value,
    }
}

fn heading(sign: char, token: &str, name: &str, key: &str) -> String {
    let mut heading = format!("{sign} {} {name}", token::short(token));
    if key != name {
        heading += &format!(" ({key})");
    }
    printable(&heading).into_owned()
}
