//! Mocks: the answers that only a cloud knows.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value as Json;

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
    /// The places in `functions`, by [`Self::token_key`], then by the names of the arguments that they ask for.
    by_call: HashMap<String, HashMap<Vec<Text>, PlacesByValues>>,
}

type PlacesByValues = HashMap<Vec<Option<Json>>, Vec<usize>>;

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

        for (place, mock) in mocks.functions.iter().enumerate() {
            let wanted = mock.arguments.iter().flat_map(Value::fields);
            let (names, values) = wanted.map(|field| (field.name.clone(), field.value.reveal())).unzip();
            let of_function = mocks.by_call.entry(Self::token_key(&mock.token)).or_default();
            of_function.entry(names).or_default().entry(values).or_default().push(place);
        }
        mocks
    }

    /// The same for every spelling of a token.
    pub fn token_key(function: &str) -> String {
        token::loose(function)
    }

    pub fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.functions.is_empty() && self.state.is_none()
    }

    pub fn of_resource(&self, resource: &Handle) -> Option<&FieldValue> {
        self.resources.get(&resource.key).or_else(|| self.resources.get(&resource.name))
    }

    pub fn result_of(&self, function: &str, arguments: &Value) -> Option<&Value> {
        let first = self.answering(function, arguments).into_iter().min()?;
        Some(&self.functions[first].result)
    }

    /// The places in `functions` of those that fit a call.
    pub fn answering(&self, function: &str, arguments: &Value) -> Vec<usize> {
        let mut places = Vec::new();
        for (names, by_values) in self.by_call.get(&Self::token_key(function)).into_iter().flatten() {
            let given: Option<Vec<_>> = names.iter().map(|name| arguments.get(name).map(Value::reveal)).collect();
            places.extend(given.and_then(|values| by_values.get(&values)).into_iter().flatten());
        }
        places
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
