use foldhash::{HashMap, HashSet};

use crate::analysis::{Extent, FieldValue, Fit, Hint, Mocks, Run, SentPart, Strictness, Value, ValueKind, take_apart};
use crate::base::{NameIndex, Span};
use crate::diagnostics::{Rule, Severity};
use crate::rules::{Context, Report};
use crate::schema::{Member, MemberKind, Type, token};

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
    if !context.scenario.mocks.is_empty() {
        check_resources(context, report);
        check_functions(context, report);
    }
}

fn check_resources(context: &Context, report: &mut Report) {
    let mocks = &context.scenario.mocks;
    let instances = context.analysis.runs.first().map(Run::instances).unwrap_or_default();

    let mut used = HashSet::default();
    for instance in &instances {
        if let Some(mock) = mocks.of_resource(&instance.handle)
            && used.insert(mock.key)
            && let Some(member) = &instance.handle.member
        {
            check_outputs(context, report, mock, member);
        }
    }

    let keys: NameIndex<_> = instances.iter().map(|instance| &instance.handle.key).collect();
    for mock in mocks.resources.values().filter(|mock| !used.contains(&mock.key)) {
        report
            .add(mock.key, format!("no resource has the key or name `{}`", mock.name))
            .suggest(keys.nearest(&mock.name));
    }
}

fn check_outputs(context: &Context, report: &mut Report, mock: &FieldValue, member: &Member) {
    let (built_in, in_schema): (Vec<_>, Vec<_>) =
        mock.value.fields().iter().cloned().partition(|field| matches!(&*field.name, "id" | "urn"));
    for field in built_in.iter().filter(|field| field.value.string().is_none()) {
        report.add(field.value.span, format!("this mock of `{}` must be a string", field.name));
    }

    let mut outputs = mock.value.clone();
    outputs.kind = ValueKind::object(in_schema, Extent::Open);
    check_type(context, report, &outputs, member, mock.key);
}

fn check_functions(context: &Context, report: &mut Report) {
    let mocks = &context.scenario.mocks;
    let mut first_calls = HashMap::default();
    let mut has_unknown_arguments = HashSet::default();
    let mut answering = HashSet::default();
    for (_, sink, subject) in context.subjects().filter(|(_, _, subject)| subject.kind == MemberKind::Function) {
        let function = Mocks::token_key(&subject.token.text);
        if sink.value().summary().has_unknown {
            has_unknown_arguments.insert(function.clone());
        }
        answering.extend(mocks.answering(&subject.token.text, sink.value()));
        first_calls.entry(function).or_insert(subject);
    }

    let called: NameIndex<_> = first_calls.values().map(|subject| token::short(&subject.token.text)).collect();
    for (place, mock) in mocks.functions.iter().enumerate() {
        let function = Mocks::token_key(&mock.token);
        let Some(subject) = first_calls.get(&function) else {
            let near = called.nearest(&token::short(&mock.token));
            report.add(mock.span, format!("the program never calls `{}`", mock.token)).suggest(near);
            continue;
        };

        if !answering.contains(&place) && !has_unknown_arguments.contains(&function) {
            report.add(mock.span, format!("no call of `{}` has these arguments", mock.token));
        } else if let Some(member) = subject.member() {
            check_type(context, report, &mock.result, member, mock.span);
        }
    }
}

fn check_type(context: &Context, report: &mut Report, mock: &Value, member: &Member, owner: Span) {
    for part in take_apart(mock, &member.outputs, owner, Strictness::Partial, context.schemas) {
        let name = part.name().map_or("this".into(), |name| format!("`{name}`"));
        if let Fit::Stranger(_, hint) = &part.fit {
            let finding = report.add(part.key_site(), format!("`{}` has no output {name} here", member.short_token));
            if let Hint::Near(near) | Hint::Miscased(near) = hint {
                finding.suggest(Some(near));
            }
        } else if has_wrong_type(context, &part) {
            report.add(part.site, format!("the mock for {name} must be {}", part.expected.in_words()));
        }
    }
}

fn has_wrong_type(context: &Context, part: &SentPart) -> bool {
    // A mock has no way to write a resource.
    if part.expected.alternatives(context.schemas).iter().any(|ty| matches!(ty, Type::Resource(_))) {
        return false;
    }
    // The engine turns a number into a string on the way in; nothing does on the way out.
    let is_coerced =
        matches!((&part.expected, &part.value.kind), (Type::String, ValueKind::Number(_) | ValueKind::Bool(_)));
    is_coerced || matches!(part.fit, Fit::Mismatch(_) | Fit::NotInEnum(_))
}
