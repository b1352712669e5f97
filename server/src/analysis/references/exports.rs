//! What one stack shows to those that refer to it. Every span here is of that stack's own project.

use std::path::PathBuf;
use std::sync::Arc;

use crate::analysis::{Derivation, Extent, FieldValue, Handle, Run, Secrecy, Value, ValueKind};
use crate::base::{Span, Text, names};
use crate::program::{Area, Body, LoadProblem, Project};
use crate::syntax::source::Source;

pub struct Exports {
    pub manifest: PathBuf,
    pub project: Text,
    /// `None` if the reference does not tell which stack it reads.
    pub stack: Option<Text>,
    /// The file that declares the outputs.
    pub source: Arc<Source>,
    /// An object, which is open if a fault in the program may hide an output.
    pub outputs: Value,
    pub resources: Vec<ExportedResource>,
    /// The secrets that its project holds in clear, which an earlier version may have exported openly.
    pub secret_texts: Vec<Text>,
}

/// A resource that the stack makes.
pub struct ExportedResource {
    pub handle: Arc<Handle>,
    pub inputs: Value,
    pub is_imported: bool,
}

/// What a value is in the stack that it is read from.
pub struct Export {
    pub stack: Arc<Exports>,
    pub content: Value,
}

impl Exports {
    /// `is_hidden` says whether the project's own reports would hide a scalar that is not marked as secret.
    pub fn of(project: &Project, run: &Run, is_hidden: &dyn Fn(&Value) -> bool) -> Self {
        let source = project.sources.get(run.template.file).clone();
        let is_sound = source.is_sound() && !project.problems.iter().any(may_hide_output);

        let mut fields = Vec::new();
        for (declaration, result) in run.template.declarations.iter().zip(&run.results) {
            if matches!(declaration.body, Body::Output(_)) && !declaration.is_shadowed {
                let known = result.as_ref().filter(|_| is_sound).map(|result| guarded(&result.value, is_hidden));
                let value = known.unwrap_or_else(|| Value::faulty(declaration.key));
                fields.push(FieldValue { name: declaration.name.clone(), key: declaration.key, value });
            }
        }

        let instances = run.instances().into_iter().filter(|instance| is_sound && !instance.handle.is_read);
        let resources = instances.map(|instance| ExportedResource {
            handle: instance.handle.clone(),
            inputs: instance.inputs.clone(),
            is_imported: instance.option("import").is_some(),
        });

        let extent = if is_sound { Extent::Complete } else { Extent::Open };
        Self {
            manifest: project.manifest.clone(),
            project: project.name.clone(),
            stack: run.stack.map(|stack| project.stacks[stack].name.clone()),
            source,
            outputs: Value::new(ValueKind::object(fields, extent), Span::default(), Derivation::External),
            resources: resources.collect(),
            secret_texts: Vec::new(),
        }
    }

    /// As `project/stack`.
    pub fn title(&self) -> String {
        self.stack.as_ref().map_or(self.project.to_string(), |stack| format!("{}/{stack}", self.project))
    }
}

/// Whether the program may have been meant to export more, or something else, than can be seen.
fn may_hide_output(problem: &LoadProblem) -> bool {
    match problem {
        LoadProblem::UnknownField { field, .. } => names::nearest(&field.text, ["outputs"]).is_some(),
        LoadProblem::Shape { area, .. } => *area == Area::Structure,
        LoadProblem::Alias(_)
        | LoadProblem::KeyNotString(_)
        | LoadProblem::UnknownBuiltin(_)
        | LoadProblem::CrowdedBuiltin { .. }
        | LoadProblem::IgnoredSection { .. } => true,
        _ => false,
    }
}

fn guarded(value: &Value, is_hidden: &dyn Fn(&Value) -> bool) -> Value {
    if value.is_collection() {
        value.clone().map_children(|child| guarded(child, is_hidden))
    } else if is_hidden(value) {
        value.clone().with_secrecy(Secrecy::Withheld)
    } else {
        value.clone()
    }
}
