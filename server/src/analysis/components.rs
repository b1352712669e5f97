//! Finding what a token names, and components written in YAML: their schema, and their expansion into children.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::evaluator::{Caller, Evaluator};
use super::{Derivation, Fact, Failure, FieldValue, Handle, Run, Subject, Value, ValueKind};
use crate::base::{Span, limits};
use crate::program::{Body, DeclaredType, PackageUse, Plugin, Project, Template, TokenUse};
use crate::schema::{Binding, Index, Lookup, Package, Schemas, token};

/// What one child counts for against the limit on a program's size.
const CHILD_WEIGHT: usize = 1024;

/// The schemas of a project's own plugins, in front of all others.
pub struct Catalog(Vec<Option<Arc<Binding>>>);

impl Catalog {
    pub fn new(project: &Project) -> Self {
        let binding = |plugin| {
            let index = Index::build(schema_of(plugin).to_string().into_bytes(), None).ok()?;
            Some(Arc::new(Binding::exact(Package::new(index, None), "YAML components")))
        };
        Self(project.plugins.iter().map(binding).collect())
    }

    pub fn binding(&self, used: &PackageUse, schemas: &dyn Schemas) -> Arc<Binding> {
        used.plugin.and_then(|plugin| self.0[plugin].clone()).unwrap_or_else(|| schemas.obtain(&used.request))
    }

    pub fn subject(&self, template: &Template, node: TokenUse, schemas: &dyn Schemas) -> Subject {
        let mut subject =
            Subject { token: node.token.clone(), kind: node.kind, binding: None, lookup: None, plugin: None };
        if !token::is_well_formed(&node.token.text) {
            return subject;
        }
        let used = template.package_for(node);
        let look = |binding: Arc<Binding>| {
            (binding.package().map(|package| package.member(&node.token.text, node.kind)), binding)
        };
        let mut found = look(self.binding(&used, schemas));
        for extension in &used.extensions {
            if !matches!(found.0, Some(Lookup::Found(_))) {
                found = Some(look(schemas.obtain(extension)))
                    .filter(|(lookup, _)| !matches!(lookup, Some(Lookup::Missing)))
                    .unwrap_or(found);
            }
        }
        (subject.lookup, subject.binding, subject.plugin) = (found.0, Some(found.1), used.plugin);
        subject
    }
}

/// The schema that the runtime generates for a plugin.
fn schema_of(plugin: &Plugin) -> Json {
    let resource = |component: &Arc<Template>| {
        let input = |(declaration, key): (&crate::program::Declaration, &crate::program::ConfigKey)| {
            let mut spec = type_spec(key.declared.as_ref());
            (spec["secret"], spec["description"]) = (key.is_secret.into(), json!(key.description));
            (declaration.name.to_string(), spec)
        };
        let required: Vec<_> =
            component.config_keys().filter(|(_, key)| !key.has_default()).map(|(input, _)| &input.name).collect();
        let outputs = component.declarations.iter().filter(|declaration| matches!(declaration.body, Body::Output(_)));
        let spec = json!({
            "isComponent": true,
            "description": component.description,
            "inputProperties": component.config_keys().map(input).collect::<Json>(),
            "requiredInputs": required,
            "properties": outputs.map(|output| (&*output.name, type_spec(None))).collect::<Json>(),
        });
        (format!("{}:index:{}", plugin.name, component.component.as_ref().map_or("", |name| &name.text)), spec)
    };
    json!({"name": plugin.name, "resources": plugin.components.iter().map(resource).collect::<Json>()})
}

fn type_spec(declared: Option<&DeclaredType>) -> Json {
    match declared {
        None | Some(DeclaredType::Object) => json!({"$ref": "pulumi.json#/Any"}),
        Some(DeclaredType::List(item)) => json!({"type": "array", "items": type_spec(item.as_deref())}),
        Some(scalar) => json!({"type": scalar.to_string()}),
    }
}

impl Evaluator<'_> {
    /// Evaluates a component with the inputs of one use of it.
    pub fn expand(&mut self, plugin: usize, handle: &Handle, inputs: &Value, span: Span) -> Option<(Run, Value)> {
        let is_it = |component: &&Arc<Template>| {
            component.component.as_ref().is_some_and(|name| *name.text == *token::name(&handle.token))
        };
        let template = self.inputs.project.plugins[plugin].components.iter().find(is_it)?;
        let depth = self.caller.map_or(1, |caller| caller.depth + 1);
        if depth > limits::COMPONENT_NESTING {
            self.fail(span, Failure::ComponentsTooDeep);
            return None;
        }
        if !self.spend(template.declarations.len() * CHILD_WEIGHT, span) {
            return None;
        }
        let mut inner = Evaluator::new(self.inputs, self.catalog, template, self.stack);
        (inner.caller, inner.spent) = (Some(Caller { handle, inputs, depth }), self.spent);
        inner.run(None);
        self.spent = inner.spent;
        let (mut outputs, mut passed_on) = (Vec::new(), foldhash::HashSet::default());
        for (declaration, result) in template.declarations.iter().zip(inner.results.iter()) {
            let Some(result) = result else { continue };
            // The component's other faults are found when it is checked on its own.
            for fact in &result.facts {
                let (span, copy) = match fact {
                    Fact::Failed { span, failure } => (*span, Fact::Failed { span: *span, failure: failure.clone() }),
                    &Fact::MissingFile { span, ref path, is_chart, has_folder } => {
                        (span, Fact::MissingFile { span, path: path.clone(), is_chart, has_folder })
                    }
                    _ => continue,
                };
                if passed_on.insert(span) {
                    self.facts.push(copy);
                }
            }
            if matches!(declaration.body, Body::Output(_)) {
                outputs.push(FieldValue {
                    name: declaration.name.clone(),
                    key: declaration.key,
                    value: result.value.clone(),
                });
            }
        }
        let run = Run { template: template.clone(), stack: None, results: inner.results, is_first: true };
        Some((run, Value::new(ValueKind::object(outputs, false), span, Derivation::External)))
    }
}
