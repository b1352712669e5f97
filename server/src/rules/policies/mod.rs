//! What access policies say.

mod builder;
mod elements;
mod invalid_iam_policy;
mod json_place;
mod keys;
mod meaning;
mod node;
mod statements;

use super::{Context, Presence, Resource, RuleAndCheck, Sent};
use crate::analysis::Value;
use crate::knowledge::iam::{self, Grammar, PolicyInput};

pub use keys::check_casing;
use node::Node;

pub const RULES: &[RuleAndCheck] = &[(&invalid_iam_policy::RULE, invalid_iam_policy::check)];

/// Far more than any service takes. A longer text is not made into a tree.
const LONGEST_POLICY: usize = 1024 * 1024;

/// An input that holds a policy.
struct Policy<'a> {
    input: Sent<'a>,
    grammar: &'static Grammar,
    /// The tree of JSON that is not written in the program, such as a file's.
    parsed: Option<Value>,
}

fn policies<'a>(context: &'a Context) -> Vec<Policy<'a>> {
    let mut policies = Vec::new();
    for resource in context.resources() {
        for listed in iam::inputs_of(resource.kind()).filter(|listed| applies_to(listed, resource)) {
            for input in resource.inputs.select(listed.path) {
                policies.push(Policy { input, grammar: listed.grammar, parsed: parse(input.value()) });
            }
        }
    }
    policies
}

fn applies_to(listed: &PolicyInput, resource: Resource) -> bool {
    let Some(condition) = &listed.condition else { return true };
    match resource.inputs.presence(condition.path) {
        Presence::Set(given) => given.text().is_some_and(|text| condition.values.contains(&Some(&*text))),
        Presence::Unset => condition.values.contains(&None),
        Presence::Unclear => false,
    }
}

fn parse(value: &Value) -> Option<Value> {
    let text = value.string().filter(|text| value.document().is_none() && text.len() <= LONGEST_POLICY)?;
    Some(Value::from_json(&serde_json::from_str(text).ok()?, value.origin(), &value.derivation))
}

impl Policy<'_> {
    /// The document, however it is given. Another resource's policy is judged there.
    fn root(&self) -> Option<Node<'_>> {
        let value = self.input.value();
        if value.read_from().is_some() {
            return None;
        }
        match (&self.parsed, value.document()) {
            (Some(parsed), _) => Some(Node::of_parsed(self.input, parsed)),
            (None, Some(document)) => Some(Node::of_document(self.input, document)),
            (None, None) if value.is_collection() => Some(Node::of_input(self.input)),
            (None, None) => None,
        }
    }
}
