//! Adding a declaration to a section, which may not be there yet.

use serde_json::{Value as Json, json};

use crate::program::{Project, Template};
use crate::syntax::Node;
use crate::syntax::edit::{self, Edit};
use crate::syntax::source::Source;

pub struct Section<'a> {
    pub source: &'a Source,
    /// The mapping that has the section, or would.
    pub owner: &'a Node,
    pub name: &'static str,
}

impl<'a> Section<'a> {
    /// The project file's `config`, or a component's `inputs`.
    pub fn of_config(project: &'a Project, template: &Template) -> Option<Self> {
        if template.component.is_some() {
            return Some(Self { name: "inputs", ..Self::of_variables(project, template)? });
        }
        let source = project.sources.get(project.sources.find(&project.manifest)?);
        Some(Self { source, owner: source.root()?, name: "config" })
    }

    pub fn of_variables(project: &'a Project, template: &Template) -> Option<Self> {
        let source = project.sources.get(template.file);
        let owner = match &template.component {
            Some(component) => source.steps_to(component.span).last()?.node(),
            None => source.root()?,
        };
        Some(Self { source, owner, name: "variables" })
    }

    /// A section that is missing goes before the program's own sections.
    pub fn add(&self, fields: Json) -> Option<Edit> {
        let Self { source, owner, name } = *self;
        if let Some(entry) = owner.entry(name) {
            return edit::add_fields(source, Some(entry), &entry.value, &fields);
        }

        let entries = owner.entries();
        let heading = entries.iter().take_while(|entry| !matches!(entry.name(), "variables" | "resources" | "outputs"));
        let previous = heading.last().or(entries.last())?;
        Some(edit::add_fields_after(source, owner, previous, &json!({ name: fields })))
    }
}
