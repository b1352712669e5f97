//! What a program's unknowns come to, if the outputs that a state records still hold.

use foldhash::HashMap;

use super::{Resource, Side};
use crate::plan::diff::node::{Fields, Node};

impl Side {
    /// `recalled` is the same program, evaluated with the state as its mocks.
    pub fn learn_from(&mut self, recalled: &Self) {
        let twins: HashMap<&str, &Resource> = recalled.resources.iter().map(|each| (each.key.as_str(), each)).collect();
        for resource in &mut self.resources {
            let Some(twin) = twins.get(resource.key.as_str()) else { continue };
            learn(&mut resource.inputs, &twin.inputs);
            learn(&mut resource.options, &twin.options);
            if let (Some(id), Some(known)) = (&mut resource.read, &twin.read) {
                learn(id, known);
            }
        }
        learn_fields(&mut self.outputs, &recalled.outputs);
    }
}

fn learn(node: &mut Node, twin: &Node) {
    match node {
        // A document's parts are compared one by one.
        Node::Unknown(unknown) => match (&mut unknown.document, twin.document()) {
            (Some(document), Some(known)) => learn(document, &known),
            _ if twin.is_null() || twin.holds(&|part| matches!(part, Node::Unknown(_))) => {}
            _ => unknown.recalled = Some(twin.clone()),
        },
        Node::Map(fields) => learn_fields(fields, twin.fields()),
        Node::List(items) => items.iter_mut().zip(twin.items()).for_each(|(item, known)| learn(item, known)),
        Node::Hidden(hidden) => {
            if let (Some(content), Node::Hidden(twin)) = (&mut hidden.content, twin)
                && let Some(known) = &twin.content
            {
                learn(content, known);
            }
        }
        Node::Blob(blob) => {
            if let Node::Blob(twin) = twin {
                learn(&mut blob.argument, &twin.argument);
            }
        }
        Node::Null | Node::Scalar(_) | Node::Resource { .. } => {}
    }
}

fn learn_fields(fields: &mut Fields, twins: &Fields) {
    for (name, field) in fields {
        if let Some(twin) = twins.get(name) {
            learn(field, twin);
        }
    }
}
