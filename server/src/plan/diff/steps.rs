//! What changes in a resource that both plans have, and whether that replaces it.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::{Map, Value as Json};

use super::{Action, PathChange, ResourceChange, values};
use crate::plan::PlannedResource;
use crate::schema::{Package, Schemas, Type};
use crate::syntax::interpolation::{Accessor, parse_path};

pub struct UpdateFinder<'a> {
    schemas: &'a dyn Schemas,
    /// Whether each package marks replacements, since finding out scans its whole schema.
    marks_replacements: HashMap<*const Package, bool>,
}

impl<'a> UpdateFinder<'a> {
    pub fn new(schemas: &'a dyn Schemas) -> Self {
        Self { schemas, marks_replacements: HashMap::default() }
    }

    /// `None` if nothing changes.
    pub fn between(&mut self, old: &PlannedResource, new: &PlannedResource) -> Option<ResourceChange> {
        let mut changes = self.input_changes(old, new);
        let changes_inputs = !changes.is_empty() && new.read.is_none();

        let options = option_changes(old, new);
        let changes_provider = options.iter().any(|change| change.path == "options.provider");

        changes.extend(options);
        changes.extend(values::changes_under("resource", &name_and_id(old), &name_and_id(new)));
        if changes.is_empty() {
            return None;
        }

        if changes.iter().any(|change| change.replaces) {
            let mut replacement = ResourceChange::new(Action::Replace, new, changes);
            if old.bool_option("protect") == Some(true) {
                replacement.warnings.push("it is protected, so a replacement fails".to_owned());
            }
            return Some(replacement);
        }

        let mut update = ResourceChange::new(Action::Update, new, changes);
        update.replacement_unknown = changes_provider || (changes_inputs && !self.schema_marks_replacements(new));
        Some(update)
    }

    fn input_changes(&self, old: &PlannedResource, new: &PlannedResource) -> Vec<PathChange> {
        let mut changes = values::changes(&old.inputs, &new.inputs);
        changes.retain(|change| !Pattern::all_in(new, "ignoreChanges").any(|pattern| pattern.holds(&change.steps)));
        if new.read.is_some() {
            return changes;
        }

        for change in &mut changes {
            change.replaces = self.schema_replaces(new, &change.steps)
                || Pattern::all_in(new, "replaceOnChanges").any(|pattern| pattern.overlaps(&change.steps));
        }
        changes
    }

    fn schema_replaces(&self, resource: &PlannedResource, steps: &[Accessor]) -> bool {
        let Some((_, member)) = &resource.schema else { return false };
        self.replaces_within(&Type::Object(member.inputs.clone()), steps)
    }

    /// Whether `steps` pass a property of `ty` that is marked as replacing its resource.
    fn replaces_within(&self, ty: &Type, steps: &[Accessor]) -> bool {
        let Some((step, rest)) = steps.split_first() else { return false };
        ty.alternatives(self.schemas).iter().any(|alternative| match alternative {
            Type::List(item) | Type::Map(item) => self.replaces_within(item, rest),
            Type::Object(object) => {
                let Some(property) = step.name().and_then(|name| object.property(name)) else { return false };
                property.replaces || self.replaces_within(&property.ty, rest)
            }
            _ => false,
        })
    }

    fn schema_marks_replacements(&mut self, resource: &PlannedResource) -> bool {
        let Some((package, _)) = &resource.schema else { return false };
        *self.marks_replacements.entry(Arc::as_ptr(package)).or_insert_with(|| package.marks_replacements())
    }
}

fn option_changes(old: &PlannedResource, new: &PlannedResource) -> Vec<PathChange> {
    let mut changes = values::changes_under("options", &old.options, &new.options);
    for change in &mut changes {
        let is_trigger = change.steps[1] == Accessor::of("replacementTrigger");
        // Adding or removing a trigger replaces nothing.
        change.replaces = is_trigger && !change.old.is_null() && !change.new.is_null();
    }
    changes
}

fn name_and_id(resource: &PlannedResource) -> Map<String, Json> {
    let mut fields = Map::new();
    fields.insert("name".to_owned(), resource.name.as_str().into());
    fields.insert("id".to_owned(), resource.read.clone().into());
    fields
}

/// A path in `ignoreChanges` or `replaceOnChanges`, where `*` stands for any one step.
struct Pattern {
    steps: Vec<Accessor>,
}

impl Pattern {
    fn all_in<'r>(resource: &'r PlannedResource, option: &str) -> impl Iterator<Item = Self> + use<'r> {
        resource.list_option(option).iter().filter_map(Json::as_str).filter_map(Self::parse)
    }

    fn parse(text: &str) -> Option<Self> {
        let path = parse_path(&text.replace("[*]", ".*")).ok()?;
        Some(Self { steps: path.into_iter().map(|(step, _)| step).collect() })
    }

    /// Whether `path` is what the pattern names, or lies inside it.
    fn holds(&self, path: &[Accessor]) -> bool {
        self.steps.len() <= path.len() && self.overlaps(path)
    }

    /// Whether either of the two holds the other.
    fn overlaps(&self, path: &[Accessor]) -> bool {
        self.steps.iter().zip(path).all(|(wanted, step)| match wanted.name() {
            Some(name) => &**name == "*" || Some(name) == step.name(),
            None => wanted == step,
        })
    }
}
