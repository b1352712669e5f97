use crate::base::names;
use crate::diagnostics::{Fix, Rule, Safety, Severity};
use crate::program::language::Takes;
use crate::rules::{Context, Report};
use crate::schema::Type;
use crate::syntax::interpolation::{Accessor, parse_path};

pub static RULE: Rule = Rule { name: "unknown-path", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A path in `ignoreChanges`, `replaceOnChanges`, `hideDiffs` or `additionalSecretOutputs` that matches no property, and so does nothing.

```yaml
resources:
  service:
    type: aws:ecs:Service
    options:
      ignoreChanges:
        - desired_count # warning: unknown-path "desiredCount"
        - tags["owner"]
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for outcome in context.outcomes() {
        let (Some(resource), Some(instance)) = (outcome.declaration.resource(), &outcome.evaluated.instance) else {
            continue;
        };
        // A component hands these options on to children that cannot be seen.
        let Some(member) =
            instance.handle.member.as_ref().filter(|member| !member.is_component && !member.is_provider())
        else {
            continue;
        };
        for (word, _, paths) in resource.options.0.iter().filter(|(word, ..)| word.takes == Takes::LiteralStrings) {
            let roots = [Type::Object(member.inputs.clone()), member.outputs.clone()];
            let roots = if word.name == "additionalSecretOutputs" { &roots[1..] } else { &roots[..] };
            for (item, path) in paths.items().iter().filter_map(|item| Some((item, item.string()?))) {
                let Some((why, near)) = dead_end(context, roots, path) else { continue };
                let finding = report
                    .add(item.span, format!("`{path}` in `{}` matches nothing: {why}", word.name))
                    .by_schema(instance.handle.binding.as_ref());
                if let Some((range, near)) = near {
                    let start = context.text(item.span).find(&**path).map(|at| item.span.start as usize + at);
                    // The option takes effect once it is spelt right, which changes what a deployment does.
                    finding.did_you_mean(&near).fix(start.map(|start| {
                        Fix::replace(item.span.at(start + range.start..start + range.end), &near, Safety::Unsafe)
                    }));
                }
            }
        }
    }
}

type Suggestion = (std::ops::Range<usize>, String);

/// Why a path leads nowhere, and perhaps what to write for a part of it.
fn dead_end(context: &Context, roots: &[Type], path: &str) -> Option<(String, Option<Suggestion>)> {
    // Of the same length, so that the ranges hold.
    let Ok(steps) = parse_path(&path.replace("[*]", ".*.")) else {
        return Some(("it is not a property path".into(), None));
    };
    let mut types = roots.to_vec();
    for (step, range) in steps {
        let name = step.name().map(|name| &**name);
        let alternatives: Vec<Type> = types.iter().flat_map(|ty| ty.alternatives(context.schemas)).collect();
        let children = |ty: &Type| match (ty, name) {
            (Type::Any | Type::Resource(_), _) | (Type::Object(_), Some("*")) => Some(Type::Any),
            (Type::List(item), None | Some("*")) | (Type::Map(item), Some(_)) => Some((**item).clone()),
            (Type::Object(object), Some(name)) => object.property(name).map(|property| property.ty.clone()),
            _ => None,
        };
        let was_map = alternatives.iter().any(|ty| matches!(ty, Type::Map(_)));
        types = alternatives.iter().filter_map(children).collect();
        if types.is_empty() {
            let objects: Vec<_> = alternatives.iter().flat_map(|ty| ty.fields(context.schemas)).collect();
            return Some(match (step, objects.is_empty()) {
                (Accessor::Index(_), _) => ("it indexes something that is not a list".into(), None),
                (step, true) => (format!("`{}` follows something that has no fields", step.after("")), None),
                (step, false) => {
                    let name = step.name().map_or("", |name| name);
                    let near = names::related(name, objects.iter().flat_map(|object| object.names()));
                    (format!("there is no property `{name}`"), near.map(|near| (range, near.to_owned())))
                }
            });
        } else if was_map && types.iter().all(Type::is_scalar) {
            // What follows may be the rest of a key with dots in it.
            return None;
        }
    }
    None
}
