//! Mocks: the answers that only a cloud knows.

use std::sync::Arc;

use foldhash::HashMap;

use super::state::State;
use super::{Derivation, Extent, FieldValue, Handle, Secrecy, Value, ValueKind};
use crate::base::{Span, Text};
use crate::schema::token;
use crate::syntax::Node;

#[derive(Clone, Default)]
pub struct Mocks {
    pub resources: HashMap<Text, FieldValue>,
    pub functions: Vec<FunctionMock>,
    /// Answers for resources, in place of a file of mocks.
    pub state: Option<Arc<State>>,
}

#[derive(Clone)]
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
        let mut mocks = Self::default();
        for entry in root.get("resources").map_or(&[][..], Node::entries) {
            mocks.resources.insert(entry.name().into(), FieldValue::of_entry(entry, value(&entry.value)));
        }

        // Those for particular arguments are tried first.
        let calls = root.get("calls").map_or(&[][..], Node::items);
        mocks.functions.extend(calls.iter().filter_map(FunctionMock::for_arguments));
        for entry in root.get("invokes").map_or(&[][..], Node::entries) {
            let result = value(&entry.value);
            mocks.functions.push(FunctionMock {
                token: entry.name().into(),
                span: entry.key.span,
                arguments: None,
                result,
            });
        }
        mocks
    }

    pub fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.functions.is_empty() && self.state.is_none()
    }

    pub fn of_resource(&self, resource: &Handle) -> Option<&FieldValue> {
        self.resources.get(&resource.key).or_else(|| self.resources.get(&resource.name))
    }

    pub fn result_of(&self, function: &str, arguments: &Value) -> Option<&Value> {
        self.functions.iter().find(|mock| mock.answers(function, arguments)).map(|mock| &mock.result)
    }
}

impl FunctionMock {
    fn for_arguments(call: &Node) -> Option<Self> {
        let function = call.get("function")?;
        Some(Self {
            token: function.string()?.clone(),
            span: function.span,
            arguments: call.get("arguments").map(value),
            result: value(call.get("result")?),
        })
    }

    pub fn answers(&self, function: &str, arguments: &Value) -> bool {
        let is_given = |wanted: &FieldValue| {
            arguments.get(&wanted.name).is_some_and(|given| given.reveal() == wanted.value.reveal())
        };
        token::is_same(&self.token, function) && self.arguments.iter().flat_map(Value::fields).all(is_given)
    }
}

fn value(node: &Node) -> Value {
    Value::from_node(node, &Derivation::External, &|node| match node.mapping()?.entries.as_slice() {
        [mark] if mark.name() == "$secret" => Some(value(&mark.value).with_secrecy(Secrecy::Secret)),
        entries => {
            let fields = entries.iter().map(|entry| FieldValue::of_entry(entry, value(&entry.value)));
            // A mock may be partial.
            Some(Value::new(ValueKind::object(fields.collect(), Extent::Open), node.span, Derivation::External))
        }
    })
}
