use std::sync::Arc;

use foldhash::HashMap;

use crate::analysis::{Fit, Hint, Subject};
use crate::base::{Span, names};
use crate::diagnostics::{Finding, Fix, Rule, Safety, Severity};
use crate::program::language::{self, BUILTINS};
use crate::program::{Literal, LoadProblem};
use crate::rules::{Context, Report, policies};
use crate::schema::{Binding, Lookup, token};
use crate::syntax::Step;

pub static RULE: Rule = Rule {
    name: "name-casing",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &[
        "unknown-field",
        "unknown-builtin",
        "unknown-type",
        "unknown-property",
        "missing-property",
        "unknown-attribute",
        "evaluation-error",
        "schema-unavailable",
        "removed-kubernetes-api",
    ],
    ..Rule::USUAL
};

const DOCS: &str = r#"A name that is right but for case, `_` or `-`. It is a warning where the engine reads it as the right name.

Terraform's documentation spells in snake_case what Pulumi spells in camelCase.

```yaml
resources:
  network:
    type: aws:ec2:Vpc
    properties:
      cidr_block: 10.0.0.0/16 # error: name-casing "cidrBlock"
      enableDnsSupport: true
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    check_keywords(context, report);
    check_tokens(context, report);
    check_keys(context, report);
    check_attributes(context, report);
    policies::check_casing(context, report);
}

fn check_keywords(context: &Context, report: &mut Report) {
    for problem in &context.project.problems {
        let (written, right, level) = match problem {
            LoadProblem::Miscased { written, right } => (written, Some(*right), Severity::Warning),
            LoadProblem::UnknownField { field, record } => {
                let is_ignored = record.is(&language::TOP_LEVEL) || record.is(&language::STACK_FILE);
                (field, twin(&field.text, record.names()), if is_ignored { Severity::Warning } else { Severity::Error })
            }
            LoadProblem::UnknownBuiltin(key) => {
                (key, twin(&key.text, BUILTINS.iter().map(|(_, name, _)| *name)), Severity::Error)
            }
            _ => continue,
        };
        let Some(right) = right else { continue };

        let mut fix = rename_key(context, written.span, right);
        if let Some(fix) = &mut fix
            && wakes_a_setting(context, written.span, right)
        {
            fix.safety = Safety::Unsafe;
        }
        add(report, written.span, &written.text, right).level(level).fix(fix);
    }
}

/// The CLI passes over a miscased key at the top of a file, and would start to heed it.
fn wakes_a_setting(context: &Context, key: Span, right: &str) -> bool {
    let is_runtimes_alone = matches!(right, "resources" | "variables" | "outputs" | "configuration" | "components");
    !is_runtimes_alone && context.source(key).steps_to(key).len() == 1
}

fn check_tokens(context: &Context, report: &mut Report) {
    let mut verdicts = HashMap::default();
    for (_, _, subject) in context.subjects() {
        let Some(binding) = &subject.binding else { continue };
        let Literal { text: written, span } = &subject.token;
        let key = (Arc::as_ptr(binding), written, subject.kind);
        if let Some((right, level)) = verdicts.entry(key).or_insert_with(|| right_token(context, subject, binding)) {
            add(report, *span, written, right).level(*level).by_schema(Some(binding));
        }
    }
}

/// How a miscased token is spelt, and how bad that is.
fn right_token(context: &Context, subject: &Subject, binding: &Binding) -> Option<(String, Severity)> {
    let written = &*subject.token.text;
    let short = token::short(written);
    let is_twin = |full: &str| names::same_but_for_casing(&token::short(full), &short);

    match &subject.lookup {
        Some(Lookup::Found(member)) if is_twin(&member.token) && member.short_token != short => {
            Some((token::in_style_of(&member.token, written), Severity::Warning))
        }
        Some(Lookup::Missing) => {
            // Comparing the last part first is cheap, and rules out nearly all.
            let name = token::name(written);
            let namesakes = binding
                .package()?
                .tokens(subject.kind)
                .filter(|full| names::same_but_for_casing(token::name(full), name));
            let right = token::nearest(written, namesakes.filter(|full| is_twin(full)))?;
            Some((token::in_style_of(right, written), Severity::Error))
        }
        None if binding.request.is_published() => {
            let package = &binding.request.name;
            let others = context.analysis.packages_at_hand.iter().filter(|other| *other != package);
            let right = twin(package, others.map(String::as_str))?;
            Some((written.replacen(package, right, 1), Severity::Error))
        }
        _ => None,
    }
}

fn check_keys(context: &Context, report: &mut Report) {
    for sent in context.sent() {
        let Fit::Stranger(_, Hint::Miscased(right)) = &sent.part.fit else { continue };
        let Some(written) = sent.part.name() else { continue };

        let finding = report
            .about_key(sent, message(written, right))
            .explains(sent.key_mistake())
            .by_schema(sent.sink.binding())
            .help(format!("write `{right}`"));
        if !sent.part.is_carried {
            finding.fix(rename_key(context, sent.part.key_site(), right));
        }
    }
}

fn check_attributes(context: &Context, report: &mut Report) {
    for (outcome, missed) in context.misses() {
        let Some(written) = missed.segment.accessor.name() else { continue };
        let Some(right) = twin(written, missed.candidates()) else { continue };

        let receiver = &missed.receiver;
        let finding = add(report, missed.segment.span, written, right)
            .in_outcome(outcome)
            .caused_by(receiver)
            .by_schema(receiver.binding());
        // Other stacks may spell it as the program does.
        if receiver.is_from_config()
            && let Some(field) = receiver.field(right)
        {
            finding.related(field.key, "the config spells it so").help("use one spelling in both places").fix(None);
        }
    }
}

fn twin<'a>(written: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    names.into_iter().find(|right| names::same_but_for_casing(right, written))
}

fn message(written: &str, right: &str) -> String {
    format!("`{written}` is spelt `{right}`")
}

fn add<'a>(report: &'a mut Report, span: Span, written: &str, right: &str) -> &'a mut Finding {
    report.add(span, message(written, right)).explains(span).help(format!("write `{right}`")).fix(Fix::replace(
        span,
        right,
        Safety::Safe,
    ))
}

/// No fix, if the mapping has the right key as well.
fn rename_key(context: &Context, key: Span, right: &str) -> Option<Fix> {
    let Step::Entry(siblings, entry) = *context.source(key).steps_to(key).last()? else { return None };
    let twins = siblings.entries.iter().filter(|sibling| names::same_but_for_casing(sibling.name(), right));
    if twins.count() > 1 || context.text(key) != entry.name() {
        return None;
    }
    Some(Fix::replace(key, right, Safety::Safe))
}
