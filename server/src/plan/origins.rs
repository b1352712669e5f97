//! Where in a project's files each thing of a plan is written.

use foldhash::HashMap;

use super::build::call_of;
use super::line::{Owner, Subject};
use crate::analysis::{Run, SinkKind};
use crate::base::Span;
use crate::program::{Body, Project};
use crate::syntax::{Entry, Node};

pub struct Origins<'a> {
    project: &'a Project,
    keys: HashMap<Owner, Span>,
    /// The entries of each mapping that has been looked into, since one may have very many.
    entries: HashMap<Span, HashMap<&'a str, &'a Entry>>,
}

impl<'a> Origins<'a> {
    pub fn new(project: &'a Project, run: Option<&Run>) -> Self {
        let mut origins = Self { project, keys: HashMap::default(), entries: HashMap::default() };
        let Some(run) = run else { return origins };

        origins.add_resources(run);
        for (declaration, result) in run.template.declarations.iter().zip(&run.results) {
            if matches!(declaration.body, Body::Output(_)) {
                origins.keys.insert(Owner::Output(declaration.name.to_string()), declaration.key);
            }
            for sink in result.iter().flat_map(|result| &result.sinks) {
                if let (SinkKind::Invoke(invoke), Some((node, _))) = (&sink.kind, call_of(sink, project)) {
                    origins.keys.insert(Owner::Invoke(node), invoke.key);
                }
            }
        }
        origins
    }

    fn add_resources(&mut self, run: &Run) {
        for (index, declaration) in run.template.declarations.iter().enumerate() {
            let Some(instance) = run.instance(index) else { continue };
            self.keys.insert(Owner::Resource(instance.handle.key.to_string()), declaration.key);
            if let Some(expansion) = &instance.expansion {
                self.add_resources(&expansion.run);
            }
        }
    }

    /// The subject's key or item. If that is computed, the nearest one around it that is written.
    pub fn of(&mut self, subject: &Subject) -> Option<Span> {
        let mut span = *self.keys.get(&subject.owner)?;
        let mut node = self.project.sources.get(span.file).steps_to(span).last()?.node();
        if let Owner::Invoke(_) = subject.owner
            && let Some((_, arguments)) = self.child(node, "arguments")
        {
            node = arguments;
        }

        for step in &subject.path {
            let Some(child) = self.child(node, step) else { break };
            (span, node) = child;
        }
        Some(span)
    }

    fn child(&mut self, node: &'a Node, step: &str) -> Option<(Span, &'a Node)> {
        let Some(mapping) = node.mapping() else {
            let item = node.items().get(step.parse::<usize>().ok()?)?;
            return Some((item.span, item));
        };
        let by_name = || mapping.entries.iter().map(|entry| (entry.name(), entry)).collect();
        let entry = *self.entries.entry(node.span).or_insert_with(by_name).get(step)?;
        Some((entry.key.span, &entry.value))
    }
}
