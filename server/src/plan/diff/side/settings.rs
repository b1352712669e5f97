//! What decides a deployment besides the program's values: the project's name, environments, and providers' config.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::analysis::{Inputs, Run, Supplier};
use crate::base::Text;
use crate::diagnostics::masking::Redactor;
use crate::plan::diff::node::Node;
use crate::program::{Stack, is_secure};
use crate::syntax::{self, NodeKind};

/// `secret_keys` are the config keys that go into secrets.
pub fn of_run(inputs: Inputs, run: &Run, redactor: &Redactor, secret_keys: &HashSet<Text>) -> Node {
    let stack = run.stack.map(|stack| &inputs.project.stacks[stack]);
    Node::map([
        ("project", Node::text(&inputs.project.name)),
        ("environment", stack.map(|stack| environment(stack, redactor)).unwrap_or_default()),
        ("config", namespaced_config(inputs, run, stack, redactor)),
        ("defaults", overridable_defaults(inputs, run, redactor, secret_keys)),
        ("versions", versions(run)),
    ])
}

/// Inline config that is plain is left out, since that shows where it is used.
fn environment(stack: &Stack, redactor: &Redactor) -> Node {
    let Some(environment) = &stack.environment else { return Node::Null };
    let imports = stack.imports.iter().map(|name| Node::text(name));
    let values = environment.get("values").map_or(&[][..], syntax::Node::entries);
    let mut shown = Vec::new();
    for entry in values {
        if entry.name() != "pulumiConfig" {
            shown.push((entry.name(), written(&entry.value, redactor)));
            continue;
        }
        let computed = entry.value.entries().iter().filter(|key| is_computed(&key.value));
        let computed = Node::map(computed.map(|key| (key.name(), written(&key.value, redactor))));
        if !computed.fields().is_empty() {
            shown.push((entry.name(), computed));
        }
    }

    let imports = Node::List(imports.collect());
    let values = Node::map(shown);
    let parts = [("imports", imports), ("values", values)];
    Node::map(parts.into_iter().filter(|(_, part)| !part.items().is_empty() || !part.fields().is_empty()))
}

fn is_computed(node: &syntax::Node) -> bool {
    node.string().is_some_and(|text| text.contains("${"))
        || node.items().iter().any(is_computed)
        || node.entries().iter().any(|entry| entry.name().starts_with("fn::") || is_computed(&entry.value))
}

/// The keys that providers and the engine read, such as `aws:region`.
fn namespaced_config(inputs: Inputs, run: &Run, stack: Option<&Stack>, redactor: &Redactor) -> Node {
    let mut config = BTreeMap::new();
    for (declaration, key) in run.template.config_keys() {
        config.extend(key.supplied.as_ref().map(|node| (&declaration.name, written(node, redactor))));
    }
    for entry in stack.iter().flat_map(|stack| &stack.entries) {
        config.insert(&entry.name, written(&entry.value, redactor));
    }
    for (name, text) in &inputs.scenario.config {
        // Nothing says that it is no secret.
        let is_plain = name.ends_with(":region") || name.ends_with(":location");
        config.insert(name, if is_plain { Node::text(text) } else { Node::hidden(false, Some(Node::text(text))) });
    }
    Node::map(config.into_iter().filter(|(name, _)| name.contains(':')))
}

/// The defaults that hold unless an environment sets their keys.
fn overridable_defaults(inputs: Inputs, run: &Run, redactor: &Redactor, secret_keys: &HashSet<Text>) -> Node {
    let mut defaults = Vec::new();
    for (declaration, result) in run.template.declarations.iter().zip(&run.results) {
        let (Some(key), Some(result)) = (declaration.config(), result) else { continue };
        if !result.value.as_unknown().is_some_and(|unknown| matches!(unknown.awaits.of, Supplier::Config(_))) {
            continue;
        }

        let evaluated = key.default.as_ref().and_then(|default| {
            let steps = inputs.project.sources.get(default.span.file).steps_to(default.span);
            steps.iter().map(|step| step.node()).find(|node| node.span == default.span)
        });
        let Some(default) = key.supplied.as_ref().or(evaluated) else {
            defaults.push((&declaration.name, Node::Null));
            continue;
        };
        let default = written(default, redactor);
        let is_secret = key.is_secret || secret_keys.contains(&declaration.name);
        defaults.push((&declaration.name, if is_secret { Node::hidden(true, Some(default)) } else { default }));
    }
    Node::map(defaults)
}

/// The versions that the program pins, by package.
fn versions(run: &Run) -> Node {
    let mut pinned = BTreeMap::<&str, BTreeSet<String>>::new();
    for binding in run.instances().into_iter().filter_map(|instance| instance.handle.binding.as_ref()) {
        if let Some(version) = &binding.request.version {
            pinned.entry(&binding.request.name).or_default().insert(version.to_string());
        }
    }
    Node::map(pinned.into_iter().map(|(package, versions)| (package, Node::text(&Vec::from_iter(versions).join(", ")))))
}

/// A value of a stack or project file, with no `${...}` evaluated.
fn written(node: &syntax::Node, redactor: &Redactor) -> Node {
    if is_secure(node) || node.get("fn::secret").is_some() {
        return Node::hidden(true, Some(Node::of_data(&node.to_json())));
    }
    match &node.kind {
        NodeKind::List { items, .. } => Node::List(items.iter().map(|item| written(item, redactor)).collect()),
        NodeKind::Map(_) => Node::map(node.entries().iter().map(|each| (each.name(), written(&each.value, redactor)))),
        _ => {
            let plain = Node::of_data(&node.to_json());
            let is_secret = redactor.covers(node.span) || plain.as_str().is_some_and(|text| redactor.finds_in(text));
            if is_secret { Node::hidden(false, Some(plain)) } else { plain }
        }
    }
}
