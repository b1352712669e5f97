use crate::base::{Span, names, wording};
use crate::diagnostics::{Finding, Fix, Rule, Safety, Severity};
use crate::program::language::{self, Record};
use crate::program::{Literal, LoadProblem};
use crate::rules::{Context, Report};
use crate::schema::Member;
use crate::syntax::{Entry, Step, edit};
use foldhash::HashMap;

pub static RULE: Rule = Rule { name: "unknown-field", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A key that the language does not have. At the top level it is a warning, since the engine ignores it there.

```yaml
resources:
  wrong:
    type: random:RandomPet
    length: 3 # error: unknown-field "properties"
  right:
    type: random:RandomPet
    properties:
      length: 3
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let mut members = HashMap::<Span, Option<&Member>>::default();
    for outcome in context.outcomes() {
        let member = outcome.evaluated.instance.as_ref().and_then(|instance| instance.handle.member.as_deref());
        members.extend(
            outcome
                .declaration
                .resource()
                .into_iter()
                .flat_map(|resource| &resource.strays)
                .map(|stray| (stray.span, member)),
        );
    }
    for problem in context.problems() {
        let LoadProblem::UnknownField { field, record } = problem else { continue };
        let steps = context.source(field.span).steps_to(field.span);
        let Some(&Step::Entry(siblings, entry)) = steps.last().filter(|_| !report.is_claimed(field.span)) else {
            continue;
        };
        let absent = record.names().filter(|name| siblings.entries.iter().all(|sibling| sibling.name() != *name));
        let near = names::nearest(&field.text, absent.clone())
            .or_else(|| synonym(&field.text, record).filter(|name| absent.clone().any(|other| other == *name)));
        let is_ignored = record.is(&language::TOP_LEVEL) || record.is(&language::STACK_FILE);
        if is_ignored && near.is_none() && is_metadata(entry, record) {
            continue;
        }
        let finding = report.add(field.span, format!("{} has no `{}`", record.title, field.text));
        finding.help(format!("it has {}", wording::list(record.names(), "and")));
        if is_ignored {
            finding.level(Severity::Warning).message.push_str(", so Pulumi ignores it");
            finding.maybe_help(home_of(entry, record).map(|section| format!("indent it under `{section}`")));
        }
        let is_moved = members
            .get(&field.span)
            .is_some_and(|member| move_into_section(context, finding, field, *member, near.is_some()));
        if let Some(near) = near.filter(|_| !is_moved) {
            finding.did_you_mean(near);
        }
    }
}

/// The same idea under the name that it has elsewhere.
fn synonym(written: &str, record: &Record) -> Option<&'static str> {
    let meant: &[&str] = match written {
        "properties" | "args" | "inputs" | "props" | "arguments" | "parameters" => &["arguments", "properties"],
        "opts" => &["options"],
        "vars" | "locals" => &["variables"],
        "exports" => &["outputs"],
        "token" => &["function"],
        _ => &[],
    };
    meant.iter().copied().find(|name| record.find(name).is_some())
}

/// Tools keep their own keys at the top level, and the CLI lets them.
fn is_metadata(entry: &Entry, record: &Record) -> bool {
    entry.name().starts_with(['.', '_'])
        || entry.name().starts_with("x-")
        || entry.value.anchor.is_some()
        || (entry.value.mapping().is_none() && home_of(entry, record).is_none())
}

fn home_of(entry: &Entry, record: &Record) -> Option<&'static str> {
    match record.is(&language::STACK_FILE) {
        true => entry.name().contains(':').then_some("config"),
        false => entry.value.get_string("type").is_some_and(|token| token.contains(':')).then_some("resources"),
    }
}

/// Explains an input or option that is written directly on its resource.
fn move_into_section(
    context: &Context,
    finding: &mut Finding,
    field: &Literal,
    member: Option<&Member>,
    has_near_name: bool,
) -> bool {
    let section_of = |name: &str| match member {
        Some(member) if member.inputs.property(name).is_some() => Some("properties"),
        _ if language::RESOURCE_OPTIONS.find(name).is_some() => Some("options"),
        None if !has_near_name => Some("properties"),
        _ => None,
    };
    let Some(section) = section_of(&field.text) else { return false };
    let source = context.source(field.span);
    let steps = source.steps_to(field.span);
    let resource = steps[steps.len().saturating_sub(2)].node();
    // All of them move at once, or each would add a section of its own.
    let belongs =
        |entry: &&Entry| language::RESOURCE.find(entry.name()).is_none() && section_of(entry.name()) == Some(section);
    let moved: Vec<&Entry> = resource.entries().iter().filter(belongs).take(100).collect();
    let fix = edit::move_under(source, resource, &moved, section).map(|edits| Fix {
        title: format!("Move under `{section}`"),
        safety: Safety::Unsafe,
        edits,
    });
    finding.help(format!("move it under `{section}`")).fix(fix);
    true
}
