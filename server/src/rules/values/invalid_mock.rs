use crate::analysis::{
    FieldValue, Fit, Hint, Instance, Run, Secrecy, SinkKind, Strictness, Value, ValueKind, take_apart,
};
use crate::base::Span;
use crate::base::names::{self, NameIndex};
use crate::diagnostics::{Rule, Severity};
use crate::rules::{Context, Report};
use crate::schema::{Member, Type, token};
use foldhash::HashSet;

pub static RULE: Rule =
    Rule { name: "invalid-mock", severity: Severity::Warning, docs: DOCS, sees_mocks: true, ..Rule::USUAL };

const DOCS: &str = r#"A mock for `pulint eval --mocks` that names nothing, or has the wrong type. Mocks may be partial.

```yaml
resources:
  pet:
    type: random:RandomPet
```
```yaml mocks.yaml
resources:
  pett: {id: rex} # warning: invalid-mock "pet"
  pet: {id: rex}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let mocks = &context.inputs.scenario.mocks;
    let Some(run) = context.analysis.runs.first().filter(|_| !mocks.is_empty()) else { return };
    let all = mocks
        .resources
        .values()
        .map(|mock| &mock.value)
        .chain(mocks.functions.iter().flat_map(|mock| mock.arguments.iter().chain([&mock.result])));
    all.for_each(|mock| hide_secrets(mock, report));
    let instances = instances(run);
    let mut used = HashSet::default();
    for instance in &instances {
        let handle = &instance.handle;
        let Some(mock) = mocks.resources.get(&handle.key).or(mocks.resources.get(&handle.name)) else { continue };
        if let (true, Some(member)) = (used.insert(mock.key), &handle.member) {
            let mut outputs = mock.value.clone();
            let is_output = |field: &&FieldValue| !matches!(&*field.name, "id" | "urn");
            outputs.kind = ValueKind::object(mock.value.fields().iter().filter(is_output).cloned().collect(), true);
            check_type(context, report, &outputs, member, mock.key);
            for field in mock.value.fields().iter().filter(|field| !is_output(field) && field.value.string().is_none())
            {
                report.add(field.value.span, format!("this mock of `{}` must be a string", field.name));
            }
        }
    }
    let keys = NameIndex::new(instances.iter().map(|instance| &*instance.handle.key).collect());
    for mock in mocks.resources.values().filter(|mock| !used.contains(&mock.key)) {
        let near = keys.nearest(&mock.name, "").map(|near| format!("did you mean `{near}`?"));
        report.add(mock.key, format!("no resource has the key or name `{}`", mock.name)).maybe_help(near);
    }
    let calls: Vec<_> = context.subjects().filter(|(_, sink, _)| matches!(sink.kind, SinkKind::Invoke(_))).collect();
    for mock in &mocks.functions {
        let mut same =
            calls.iter().filter(|(_, _, subject)| token::is_same(&subject.token.text, &mock.token)).peekable();
        let Some(&&(_, _, subject)) = same.peek() else {
            let called: Vec<_> = calls.iter().map(|(_, _, subject)| token::short(&subject.token.text)).collect();
            let near = names::nearest(&token::short(&mock.token), called.iter().map(String::as_str))
                .map(|near| format!("did you mean `{near}`?"));
            report.add(mock.span, format!("the program never calls `{}`", mock.token)).maybe_help(near);
            continue;
        };
        if !same.any(|(_, sink, _)| sink.value().summary().has_unknown || mock.answers(&mock.token, sink.value())) {
            report.add(mock.span, format!("no call of `{}` has these arguments", mock.token));
        } else if let Some(member) = subject.member() {
            check_type(context, report, &mock.result, member, mock.span);
        }
    }
}

fn hide_secrets(mock: &Value, report: &mut Report) {
    if mock.secrecy == Secrecy::Secret {
        report.hidden.insert(mock.span);
    } else {
        mock.children().for_each(|child| hide_secrets(child, report));
    }
}

fn instances(run: &Run) -> Vec<&Instance> {
    let own = run.results.iter().flatten().filter_map(|result| result.instance.as_deref());
    own.flat_map(|instance| {
        std::iter::once(instance).chain(instance.expansion.iter().flat_map(|(inner, _)| instances(inner)))
    })
    .collect()
}

fn check_type(context: &Context, report: &mut Report, mock: &Value, member: &Member, owner: Span) {
    let parts = take_apart(mock, &member.outputs, owner, Strictness::Partial, context.schemas);
    for part in &parts {
        if part.property.as_ref().is_some_and(|property| property.is_secret) && part.value.secrecy == Secrecy::Public {
            report.hidden.insert(part.value.span);
        }
        let name = part.name().map_or("this".into(), |name| format!("`{name}`"));
        // The engine turns a number into a string on the way in; nothing does on the way out.
        let is_coerced =
            matches!((&part.expected, &part.value.kind), (Type::String, ValueKind::Number(_) | ValueKind::Bool(_)));
        let is_resource = part.expected.alternatives(context.schemas).iter().any(|ty| matches!(ty, Type::Resource(_)));
        match &part.fit {
            Fit::Stranger(_, hint) => {
                let near = if let Hint::Near(near) | Hint::Miscased(near) = hint {
                    Some(format!("did you mean `{near}`?"))
                } else {
                    None
                };
                report
                    .add(part.key_site(), format!("`{}` has no output {name} here", token::short(&member.token)))
                    .maybe_help(near);
            }
            fit if !is_resource && (is_coerced || matches!(fit, Fit::Mismatch(_) | Fit::NotInEnum(_))) => {
                report.add(part.site, format!("the mock for {name} must be {}", part.expected.in_words()));
            }
            _ => {}
        }
    }
}
