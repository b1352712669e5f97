use foldhash::HashMap;

use crate::base::{Span, names, wording};
use crate::diagnostics::{Fix, Rule, Safety, Severity};
use crate::program::LoadProblem;
use crate::program::language::{self, Record};
use crate::rules::{Context, Report};
use crate::schema::Member;
use crate::syntax::edit::{self, Effect};
use crate::syntax::{Entry, Mapping, Step};

pub static RULE: Rule = Rule {
    name: "unknown-field",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["missing-property"],
    ..Rule::USUAL
};

const DOCS: &str = r#"A key that the language does not have. It is a warning where the engine ignores it: at the top level, and for a resource's `metadata` or `condition` that is no input in the wrong place.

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

/// How many keys one fix moves. The fix loop comes back for the rest.
const MOVED_AT_ONCE: usize = 100;

pub fn check(context: &Context, report: &mut Report) {
    // The keys that stand directly on a resource, each with that resource's schema.
    let mut strays = HashMap::<Span, Option<&Member>>::default();
    for (outcome, instance) in context.instances() {
        for stray in outcome.declaration.resource().iter().flat_map(|resource| &resource.strays) {
            strays.insert(stray.span, instance.handle.member.as_deref());
        }
    }

    let mut absent_by_mapping = HashMap::<*const Mapping, Vec<&str>>::default();
    for problem in &context.project.problems {
        let LoadProblem::UnknownField { field, record } = problem else { continue };
        let Some(&Step::Entry(siblings, entry)) = context.source(field.span).steps_to(field.span).last() else {
            continue;
        };
        let is_absent = |name: &&str| siblings.entries.iter().all(|sibling| sibling.name() != *name);
        let absent = absent_by_mapping.entry(siblings).or_insert_with(|| record.names().filter(is_absent).collect());
        let absent = absent.iter().copied();
        let near = names::nearest(&field.text, absent.clone()).or_else(|| synonym(&field.text, absent.clone()));

        let is_ignored = record.is(&language::TOP_LEVEL) || record.is(&language::STACK_FILE);
        if is_ignored && near.is_none() && is_metadata(entry, record) {
            continue;
        }
        let is_remark = record.is(&language::RESOURCE) && is_passed_over(&field.text);
        let finding = report
            .add(field.span, format!("{} has no `{}`", record.title, field.text))
            .explains(field.span)
            .rests_on(field.span)
            .help(format!("it has {}", wording::list(record.names(), "and")));
        if is_ignored {
            finding.level(Severity::Warning).message.push_str(", so Pulumi ignores it");
            finding.maybe_help(top_level_section(entry, record).map(|section| format!("indent it under `{section}`")));
        }

        let section_of = |name: &str| section_of(name, *strays.get(&field.span)?, near);
        let is_input = strays
            .get(&field.span)
            .copied()
            .flatten()
            .is_some_and(|member| member.inputs.property(&field.text).is_some());
        if is_remark && !is_input {
            finding.level(Severity::Warning).message.push_str(", so Pulumi ignores it");
            continue;
        }
        if let Some(section) = section_of(&field.text) {
            let fix = move_into(context, field.span, section, &|name| section_of(name) == Some(section));
            finding.help(format!("move it under `{section}`")).fix(fix);
        } else if let Some(synonym) = synonym(&field.text, absent) {
            finding.did_you_mean(synonym);
        } else if let Some(near) = near {
            finding.suggest(Some(near)).fix(Fix::of_slip(field.span, &field.text, near));
        }
    }
}

/// The engine lets a resource have these two keys of CloudFormation's, and does nothing with them.
fn is_passed_over(key: &str) -> bool {
    key.eq_ignore_ascii_case("metadata") || key.eq_ignore_ascii_case("condition")
}

/// The same idea under the name that it has here.
fn synonym(written: &str, mut absent: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let meant: &[&str] = match written {
        "properties" | "args" | "inputs" | "props" | "arguments" | "parameters" => &["arguments", "properties"],
        "opts" => &["options"],
        "vars" | "locals" => &["variables"],
        "exports" => &["outputs"],
        "token" => &["function"],
        _ => &[],
    };
    absent.find(|name| meant.contains(name))
}

/// Tools keep their own keys at the top level, and the CLI lets them.
fn is_metadata(entry: &Entry, record: &Record) -> bool {
    entry.name().starts_with(['.', '_'])
        || entry.name().starts_with("x-")
        || entry.value.anchor.is_some()
        || (entry.value.mapping().is_none() && top_level_section(entry, record).is_none())
}

/// The section that an entry at the top of a file seems to have slipped out of.
fn top_level_section(entry: &Entry, record: &Record) -> Option<&'static str> {
    if record.is(&language::STACK_FILE) {
        return entry.name().contains(':').then_some("config");
    }
    entry.value.get_string("type")?.contains(':').then_some("resources")
}

/// Where a key that is written directly on a resource belongs. `near` is a field of a resource that it resembles.
fn section_of(key: &str, member: Option<&Member>, near: Option<&str>) -> Option<&'static str> {
    if member.is_some_and(|member| member.inputs.property(key).is_some()) {
        Some("properties")
    } else if language::RESOURCE_OPTIONS.find(key).is_some() {
        Some("options")
    } else if member.is_none() && near.is_none() {
        Some("properties")
    } else {
        None
    }
}

/// All the keys that belong in the section move at once, or each would add a section of its own.
fn move_into(context: &Context, key: Span, section: &str, belongs: &dyn Fn(&str) -> bool) -> Option<Fix> {
    let source = context.source(key);
    let resource = source.steps_to(key).iter().rev().nth(1)?.node();
    let strays = resource.entries().iter().filter(|entry| language::RESOURCE.find(entry.name()).is_none());
    let moved: Vec<&Entry> = strays.filter(|entry| belongs(entry.name())).take(MOVED_AT_ONCE).collect();
    let edits = edit::move_under(source, resource, &moved, section)?;

    let effect = Effect::Move { keys: moved.iter().map(|entry| entry.key.span).collect(), section: section.into() };
    Some(Fix::new(format!("Move under `{section}`"), Safety::Unsafe, edits).with_effect(effect))
}
