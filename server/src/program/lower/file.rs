//! The top level of a program, of a plugin's file, and of a component.

use super::{KnownField, Lowering, literal};
use crate::base::Span;
use crate::program::language::{COMPONENT, TOP_LEVEL};
use crate::program::{Area, LoadProblem, manifest};
use crate::syntax::{Entry, Node, NodeKind};

impl Lowering<'_> {
    /// A program that shares its file with the project. [`Self::project_config`] has declared its `config`.
    pub fn program_in_project_file(&mut self, root: &Node) {
        if root.mapping().is_none() {
            return;
        }

        let config = root.entry("config");
        if let Some(config) = config {
            self.parse_project_config(config);
        }

        let mut fields = self.program_fields(root);
        // The CLI minds case, so a `Config` alone is left for the runtime.
        if config.is_some() {
            fields.retain(|field| field.keyword.name != "config");
        }
        self.sections(&fields);
    }

    pub fn program_in_own_file(&mut self, root: &Node) {
        if let Some(name) = root.entry("name").filter(|name| name.value.string().is_none()) {
            self.misshapen(name, Area::Structure, "a string");
        }
        let fields = self.program_fields(root);
        self.sections(&fields);
    }

    /// Reports what has no effect in a project file whose program is in the file at `program`.
    pub fn project_file_beside_program(&mut self, root: &Node, program: &str) {
        for entry in root.entries() {
            let key = literal(&entry.key);
            if TOP_LEVEL.find(entry.name()).is_none() {
                self.problems.push(LoadProblem::UnknownField { field: key, record: &TOP_LEVEL });
            } else if manifest::PROGRAM_SECTIONS.contains(&entry.name()) && has_entries(entry) {
                self.problems.push(LoadProblem::IgnoredSection { section: key, program: program.to_owned() });
            }
        }
    }

    /// The components that a file of a plugin declares.
    pub fn plugin_file<'n>(&mut self, root: &'n Node) -> Vec<&'n Entry> {
        let mut components = Vec::new();
        for KnownField { keyword, entry } in self.top_level(root) {
            match keyword.name {
                "components" => components = self.mapping(entry, Area::Structure),
                "config" | "configuration" | "variables" | "resources" | "outputs" if has_entries(entry) => {
                    self.misplaced(entry, "inside a component, under `components`");
                }
                _ => {}
            }
        }
        components
    }

    pub fn component(&mut self, entry: &Entry) {
        let fields = self.record(entry, &COMPONENT, Area::Structure);
        self.sections(&fields);
    }

    /// The top level of a program, with the fields that declare nothing checked.
    fn program_fields<'n>(&mut self, root: &'n Node) -> Vec<KnownField<'n>> {
        let fields = self.top_level(root);
        for &KnownField { keyword, entry } in &fields {
            match keyword.name {
                "components" if !has_entries(entry) => {}
                "components" | "namespace" => {
                    self.misplaced(entry, "in a plugin's `PulumiPlugin.yaml`, not in a program");
                }
                "description" => self.check_description(entry),
                "version" => {
                    self.literal_string(entry, Area::Structure);
                    self.mentions.references.clear();
                }
                _ => {}
            }
        }
        fields
    }

    fn top_level<'n>(&mut self, root: &'n Node) -> Vec<KnownField<'n>> {
        if !matches!(root.kind, NodeKind::Map(_) | NodeKind::Broken) {
            let start = Span { end: root.span.start, ..root.span };
            self.problems.push(LoadProblem::shape(start, Area::Structure, "this file", "a mapping of sections"));
        }
        self.known_fields(root, &TOP_LEVEL)
    }

    fn check_description(&mut self, entry: &Entry) {
        if entry.value.is_null() {
            self.misshapen(entry, Area::Structure, "a string, or left out");
        } else if entry.value.string().is_some_and(|text| manifest::without_placeholders(text).contains("${")) {
            self.literal_string(entry, Area::Structure);
            // What it mentions belongs to no declaration.
            self.mentions.references.clear();
        }
    }

    fn misplaced(&mut self, entry: &Entry, expected: &'static str) {
        self.problems.push(LoadProblem::shape_of_key(entry.key.span, Area::Structure, entry.name(), expected));
    }
}

fn has_entries(section: &Entry) -> bool {
    !section.value.entries().is_empty()
}
