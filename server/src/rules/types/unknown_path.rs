use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::analysis::Instance;
use crate::base::{Span, names};
use crate::diagnostics::{Fix, Rule, Severity};
use crate::program::language::{Keyword, Takes};
use crate::program::{Expr, Resource};
use crate::rules::{Context, Report};
use crate::schema::Type;
use crate::syntax::interpolation::{self, Accessor};

pub static RULE: Rule = Rule { name: "unknown-path", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A path in `ignoreChanges`, `replaceOnChanges`, `hideDiffs` or `additionalSecretOutputs` that matches no property, and so does nothing. A malformed one in `hideDiffs` is an error, since the engine refuses it.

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

/// Why a path leads nowhere.
struct DeadEnd {
    why: String,
    /// A part of the path, and what to write for it.
    suggestion: Option<(Range<usize>, String)>,
}

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, instance) in context.instances().filter(|(outcome, _)| outcome.user.is_none()) {
        let Some(resource) = outcome.declaration.resource() else { continue };
        let refused = refused_paths(resource);
        for &path in &refused {
            report
                .add(path, "the engine refuses this, since it is not a property path")
                .level(Severity::Error)
                .help("write it as `name.field`, `name[0]` or `name[\"any key\"]`");
        }

        let Some(member) = &instance.handle.member else { continue };
        // A component hands these options on to children that cannot be seen.
        if member.is_component || member.is_provider() {
            continue;
        }

        for (option, _, paths) in resource.options.0.iter().filter(|(option, ..)| option.takes == Takes::LiteralStrings)
        {
            let roots = match option.name {
                "additionalSecretOutputs" => vec![member.outputs.clone()],
                _ => vec![Type::Object(member.inputs.clone()), member.outputs.clone()],
            };
            for item in paths.items().iter().filter(|item| !refused.contains(&item.span)) {
                check_path(context, report, option, item, &roots, instance);
            }
        }
    }
}

/// The engine parses the paths of `hideDiffs` at once, and the others only when it has a change to hold them against.
fn refused_paths(resource: &Resource) -> BTreeSet<Span> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^(?:[^.\[]|\.+[^.\[]|\.*\[(?:\*|\+?[0-9]+|"(?:\\"|[^"])*")\])+$"#).expect("the pattern is valid")
    });

    let Some(paths) = resource.options.get("hideDiffs").filter(|_| resource.get_id.is_none()) else {
        return BTreeSet::new();
    };
    let is_refused = |path: &&Expr| path.string().is_some_and(|text| text.starts_with('.') || !PATH.is_match(text));
    paths.items().iter().filter(is_refused).map(|path| path.span).collect()
}

fn check_path(context: &Context, report: &mut Report, option: &Keyword, item: &Expr, roots: &[Type], of: &Instance) {
    let Some(path) = item.string() else { return };
    let Some(DeadEnd { why, suggestion }) = dead_end(context, roots, path) else { return };
    let finding = report
        .add(item.span, format!("`{path}` in `{}` matches nothing: {why}", option.name))
        .by_schema(of.handle.binding.as_ref());

    let Some((range, near)) = suggestion else { return };
    finding.suggest(Some(&near));
    if let Some(offset) = context.text(item.span).find(&**path) {
        let start = item.span.start as usize + offset;
        // The option takes effect once it is spelt right, which changes what a deployment does.
        let span = item.span.at(start + range.start..start + range.end);
        finding.fix(Fix::of_slip(span, context.text(span), &near));
    }
}

fn dead_end(context: &Context, roots: &[Type], path: &str) -> Option<DeadEnd> {
    // Of the same length, so that the ranges hold.
    let Ok(steps) = interpolation::parse_path(&path.replace("[*]", ".*.")) else {
        return Some(DeadEnd { why: "it is not a property path".into(), suggestion: None });
    };

    let mut types = roots.to_vec();
    for (step, range) in steps {
        let holders: Vec<Type> = types.iter().flat_map(|ty| ty.alternatives(context.schemas)).collect();
        types = holders.iter().filter_map(|holder| child_type(holder, &step)).collect();
        if types.is_empty() {
            return Some(explain(context, &holders, &step, range));
        }
        // What follows may be the rest of a key with dots in it.
        if holders.iter().any(|ty| matches!(ty, Type::Map(_))) && types.iter().all(Type::is_scalar) {
            return None;
        }
    }
    None
}

fn child_type(holder: &Type, step: &Accessor) -> Option<Type> {
    match (holder, step.name().map(|name| &**name)) {
        (Type::Any | Type::Resource(_), _) | (Type::Object(_), Some("*")) => Some(Type::Any),
        (Type::List(item), None | Some("*")) | (Type::Map(item), Some(_)) => Some((**item).clone()),
        (Type::Object(object), Some(name)) => object.property(name).map(|property| property.ty.clone()),
        _ => None,
    }
}

fn explain(context: &Context, holders: &[Type], step: &Accessor, range: Range<usize>) -> DeadEnd {
    let Some(name) = step.name() else {
        return DeadEnd { why: "it indexes something that is not a list".into(), suggestion: None };
    };
    let objects: Vec<_> = holders.iter().flat_map(|ty| ty.fields(context.schemas)).collect();
    if objects.is_empty() {
        return DeadEnd { why: format!("`{}` follows something that has no fields", step.after("")), suggestion: None };
    }
    let near = names::related(name, objects.iter().flat_map(|object| object.names()));
    DeadEnd { why: format!("there is no property `{name}`"), suggestion: near.map(|near| (range, near.to_owned())) }
}
