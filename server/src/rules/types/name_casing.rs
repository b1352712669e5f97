use crate::analysis::{Derivation, Fact, Fit, Hint};
use crate::base::Span;
use crate::base::names::same_but_for_casing;
use crate::diagnostics::{Finding, Fix, Rule, Safety, Severity};
use crate::program::language::{self, BUILTINS};
use crate::program::{Literal, LoadProblem};
use crate::rules::types::unknown_attribute;
use crate::rules::{Context, Report};
use crate::schema::{Lookup, token};
use crate::syntax::Step;

pub static RULE: Rule = Rule { name: "name-casing", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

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
    language_words(context, report);
    tokens(context, report);
    for sent in context.sent() {
        let (Fit::Stranger(_, Hint::Miscased(right)), Some(written)) = (&sent.part.fit, sent.part.name()) else {
            continue;
        };
        let span = sent.part.key_site();
        let finding = report
            .add_sent(sent, span, message(written, right))
            .by_schema(sent.sink.binding())
            .help(format!("write `{right}`"));
        finding.related.retain(|_| sent.part.is_carried);
        finding.fix(rename_key(context, span, right).filter(|_| !sent.part.is_carried));
    }
    for (outcome, fact) in context.facts() {
        let Fact::Missed { receiver, segment, miss, .. } = fact else { continue };
        let Some(written) = segment.accessor.name() else { continue };
        let Some(right) =
            unknown_attribute::candidates(receiver, miss).into_iter().find(|right| same_but_for_casing(right, written))
        else {
            continue;
        };
        let finding = add(report, segment.span, written, right).in_stack(outcome.stack).by_schema(receiver.binding());
        // Other stacks may spell it as the program does.
        if let (Derivation::Config(_), Some(field)) = (&receiver.derivation, receiver.field(right)) {
            finding.related(field.key, "the config spells it so").help("use one spelling in both places").fix(None);
        }
    }
}

fn message(written: &str, right: &str) -> String {
    format!("`{written}` is spelt `{right}`")
}

fn add<'a>(report: &'a mut Report, span: Span, written: &str, right: &str) -> &'a mut Finding {
    report.claim(span);
    report.add(span, message(written, right)).help(format!("write `{right}`")).fix(Fix::replace(
        span,
        right,
        Safety::Safe,
    ))
}

/// No fix, if the mapping has the right key as well.
fn rename_key(context: &Context, key: Span, right: &str) -> Option<Fix> {
    let Step::Entry(siblings, entry) = *context.source(key).steps_to(key).last()? else { return None };
    let is_alone = siblings.entries.iter().filter(|sibling| same_but_for_casing(sibling.name(), right)).count() == 1;
    (is_alone && context.text(key) == entry.name()).then(|| Fix::replace(key, right, Safety::Safe))
}

fn language_words(context: &Context, report: &mut Report) {
    for problem in context.problems() {
        let twin = |written: &Literal, names: &mut dyn Iterator<Item = &'static str>| {
            names.filter(|right| same_but_for_casing(right, &written.text)).last()
        };
        let (written, right, is_harmless) = match problem {
            LoadProblem::Miscased { written, right } => (written, Some(*right), true),
            LoadProblem::UnknownField { field, record } => (
                field,
                twin(field, &mut record.names()),
                record.is(&language::TOP_LEVEL) || record.is(&language::STACK_FILE),
            ),
            LoadProblem::UnknownBuiltin(key) => (key, twin(key, &mut BUILTINS.iter().map(|(_, name, _)| *name)), false),
            _ => continue,
        };
        if let Some(right) = right {
            let level = if is_harmless { Severity::Warning } else { Severity::Error };
            add(report, written.span, &written.text, right).level(level).fix(rename_key(context, written.span, right));
        }
    }
}

fn tokens(context: &Context, report: &mut Report) {
    let mut verdicts = foldhash::HashMap::default();
    for (_, _, subject) in context.subjects() {
        let (Some(binding), written) = (&subject.binding, &*subject.token.text) else { continue };
        let is_twin = |right: &str| same_but_for_casing(&token::short(right), &token::short(written));
        let verdict =
            verdicts.entry((std::sync::Arc::as_ptr(binding), written, subject.kind)).or_insert_with(|| {
                match (&subject.lookup, binding.package()) {
                    (Some(Lookup::Found(member)), _) => (token::short(&member.token) != token::short(written)
                        && is_twin(&member.token))
                    .then(|| (token::in_style_of(&member.token, written), Severity::Warning)),
                    (Some(Lookup::Missing), Some(package)) => token::nearest(written, package.tokens(subject.kind))
                        .filter(|near| is_twin(near))
                        .map(|near| (token::in_style_of(near, written), Severity::Error)),
                    (None, _) if binding.request.is_published() => {
                        let name = &binding.request.name;
                        let right = context
                            .schemas
                            .names_at_hand()
                            .into_iter()
                            .find(|right| right != name && same_but_for_casing(right, name))?;
                        Some((written.replacen(name, &right, 1), Severity::Error))
                    }
                    _ => None,
                }
            });
        if let Some((right, level)) = verdict {
            add(report, subject.token.span, written, right).level(*level).by_schema(Some(binding));
        }
    }
}
