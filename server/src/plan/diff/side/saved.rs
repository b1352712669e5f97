//! The side of a plan that was saved as JSON.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::{Map, Value as Json};

use super::{Origin, Resource, Side};
use crate::plan::diff::node::{Blob, Contents, Fields, Node, Unknown};
use crate::plan::markers::{ARCHIVE, ASSET, WITHHELD, marker};
use crate::plan::{Plan, PlannedResource};

impl Side {
    /// `is_secret` tells the strings that have become secret since. A comparison still tells if they are the same.
    pub fn of_saved_plan(plan: &Plan, is_secret: &dyn Fn(&str) -> bool) -> Self {
        let keys = plan.resources.iter().map(|resource| (resource.name.as_str(), resource.key.as_str())).collect();
        let reader = Reader { plan, keys, is_secret };

        let mut invokes = Fields::default();
        for call in &plan.invokes {
            let fields = [("function", Node::text(&call.function)), ("arguments", reader.node(&call.arguments))];
            invokes.insert(call.node.clone(), Node::map(fields));
        }

        Self {
            origin: Origin::SavedPlan,
            stack: plan.stack.clone(),
            resources: plan.resources.iter().map(|resource| reader.resource(resource)).collect(),
            outputs: plan.outputs.iter().map(|(name, value)| (name.clone(), reader.node(value))).collect(),
            invokes,
            settings: plan.settings.as_ref().map(|settings| reader.node(settings)),
            ..Self::default()
        }
    }
}

struct Reader<'a> {
    plan: &'a Plan,
    /// By name, which is how a plan refers to a resource.
    keys: HashMap<&'a str, &'a str>,
    is_secret: &'a dyn Fn(&str) -> bool,
}

impl Reader<'_> {
    fn resource(&self, planned: &PlannedResource) -> Resource {
        let holder = planned.key.rsplit_once('/').map(|(holder, _)| holder.to_owned());
        Resource {
            component: holder.filter(|_| planned.parent.is_some()),
            inputs: self.node(&planned.inputs.clone().into()),
            options: self.fields(&planned.options),
            read: planned.read.as_ref().map(|id| self.node(id)),
            ..Resource::placed_as(planned)
        }
    }

    fn node(&self, json: &Json) -> Node {
        let node = match (marker(json), json) {
            (Some(("$secret", _)), _) => Node::hidden(true, None),
            (Some(("$unknown", awaits)), _) if awaits == WITHHELD => Node::hidden(false, None),
            (Some(("$unknown", _)), _) => Node::Unknown(Box::new(Unknown {
                shown: json.clone(),
                pieces: Vec::new(),
                document: None,
                recalled: None,
            })),
            (Some(("$resource", Json::String(name))), _) => {
                let key = self.keys.get(name.as_str()).copied().unwrap_or(name);
                Node::Resource { key: key.to_owned(), name: name.clone() }
            }
            (Some((marker @ (ASSET | ARCHIVE), Json::Object(source))), _) if source.len() == 1 => {
                self.blob(marker, source)
            }
            (_, Json::Array(items)) => Node::List(items.iter().map(|item| self.node(item)).collect()),
            (_, Json::Object(fields)) => self.fields(fields),
            (_, scalar) => Node::of_data(scalar),
        };
        if node.sketch().is_some_and(self.is_secret) { Node::hidden(false, Some(node)) } else { node }
    }

    fn fields(&self, fields: &Map<String, Json>) -> Node {
        Node::map(fields.iter().map(|(name, field)| (name, self.node(field))))
    }

    fn blob(&self, marker: &str, source: &Map<String, Json>) -> Node {
        let Some((field, argument)) = source.iter().next() else { return Node::Null };
        let contents = match (field.as_str(), argument.as_str()) {
            ("text", Some(text)) => Some(Contents::of_bytes(text.as_bytes())),
            ("path", Some(path)) => self.plan.contents.get(path).cloned().map(Contents::with_digest),
            _ => None,
        };
        let (marker, field) = (marker.to_owned(), field.clone());
        Node::Blob(Box::new(Blob { marker, field, argument: self.node(argument), contents: contents.map(Arc::new) }))
    }
}
