//! Mocks: the answers that only a cloud knows.

use foldhash::HashMap;

use super::{Derivation, FieldValue, Handle, Secrecy, Value, ValueKind};
use crate::base::{Span, Text};
use crate::schema::token;
use crate::syntax::{Entry, Node};

#[derive(Default)]
pub struct Mocks {
    pub resources: HashMap<Text, FieldValue>,
    pub functions: Vec<FunctionMock>,
}

pub struct FunctionMock {
    pub token: Text,
    pub span: Span,
    /// The arguments that a call must have, among others.
    pub arguments: Option<Value>,
    pub result: Value,
}

impl Mocks {
    /// Reads a file that the mocks' JSON Schema has accepted.
    pub fn read(root: &Node) -> Self {
        let section = |name| root.get(name).map_or(&[][..], Node::entries).iter();
        let resource = |entry: &Entry| {
            (
                entry.name().into(),
                FieldValue { name: entry.name().into(), key: entry.key.span, value: value(&entry.value) },
            )
        };
        let call = |call: &Node| {
            let (function, arguments) = (call.get("function")?, call.get("arguments").map(value));
            Some(FunctionMock {
                token: function.string()?.clone(),
                span: function.span,
                arguments,
                result: value(call.get("result")?),
            })
        };
        let any_call = |entry: &Entry| FunctionMock {
            token: entry.name().into(),
            span: entry.key.span,
            arguments: None,
            result: value(&entry.value),
        };
        let calls = root.get("calls").map_or(&[][..], Node::items).iter().filter_map(call);
        Self {
            resources: section("resources").map(resource).collect(),
            functions: calls.chain(section("invokes").map(any_call)).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.functions.is_empty()
    }

    pub fn outputs_of(&self, resource: &Handle) -> Option<&Value> {
        self.resources.get(&resource.key).or_else(|| self.resources.get(&resource.name)).map(|mock| &mock.value)
    }

    pub fn result_of(&self, function: &str, arguments: &Value) -> Option<&Value> {
        self.functions.iter().find(|mock| mock.answers(function, arguments)).map(|mock| &mock.result)
    }
}

impl FunctionMock {
    pub fn answers(&self, function: &str, arguments: &Value) -> bool {
        let is_given = |wanted: &FieldValue| {
            arguments.get(&wanted.name).is_some_and(|given| given.reveal() == wanted.value.reveal())
        };
        token::is_same(&self.token, function) && self.arguments.iter().flat_map(Value::fields).all(is_given)
    }
}

/// The value under `$secret`, if the node is such a mark.
fn secret_content(node: &Node) -> Option<&Node> {
    node.get("$secret").filter(|_| node.entries().len() == 1)
}

fn value(node: &Node) -> Value {
    Value::from_node(node, &Derivation::External, &|node| {
        if let Some(content) = secret_content(node) {
            return Some(value(content).with_secrecy(Secrecy::Secret));
        }
        // A mock may be partial, so its objects are open.
        let field =
            |entry: &Entry| FieldValue { name: entry.name().into(), key: entry.key.span, value: value(&entry.value) };
        node.mapping().map(|mapping| {
            Value::new(
                ValueKind::object(mapping.entries.iter().map(field).collect(), true),
                node.span,
                Derivation::External,
            )
        })
    })
}
