use crate::analysis::{Derivation, Fact, Failure, Miss};
use crate::base::{limits, names, wording};
use crate::diagnostics::{Rule, Severity};
use crate::rules::types::unknown_attribute::candidates;
use crate::rules::{Context, Report};

pub static RULE: Rule =
    Rule { name: "evaluation-error", severity: Severity::Error, docs: DOCS, sees_mocks: true, ..Rule::USUAL };

const DOCS: &str = r#"What fails on values that are known: an index out of range, bad base64, a key that a known object lacks, or a limit passed.

```yaml
variables:
  zones: [north, south]
outputs:
  wrong: ${zones[2]} # error: evaluation-error "2 items"
  right: ${zones[1]}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let mut misses = foldhash::HashMap::<_, usize>::default();
    for (_, fact) in context.facts() {
        if let Fact::Missed { segment, .. } = fact {
            *misses.entry(segment.span).or_default() += 1;
        }
    }
    for (outcome, fact) in context.facts() {
        match fact {
            Fact::Failed { span, failure } => {
                report.add(*span, message(failure)).in_stack(outcome.stack);
            }
            Fact::Missed { receiver, before, segment, miss: miss @ Miss::NotInValue, is_whole }
                if receiver.derivation != Derivation::Literal =>
            {
                // A field that some stacks set and others leave out is optional, and reads as null on purpose.
                let is_optional =
                    *is_whole && outcome.stack.is_some() && misses[&segment.span] < context.inputs.stacks.len();
                if is_optional || report.is_claimed(segment.span) || report.is_claimed(receiver.origin()) {
                    continue;
                }
                let name = segment.accessor.name().map_or("", |name| name);
                let finding =
                    report.add(segment.span, format!("`{before}` has no key `{name}`")).in_stack(outcome.stack);
                finding.related(receiver.origin(), "its value is set here");
                finding.maybe_help(
                    names::nearest(name, candidates(receiver, miss)).map(|near| format!("did you mean `{near}`?")),
                );
            }
            _ => {}
        }
    }
}

fn message(failure: &Failure) -> String {
    match failure {
        Failure::OutOfRange { index, length } => {
            format!("index {index} is out of range for a list of {}", wording::count(*length, "item"))
        }
        Failure::FractionalIndex => "an index must be a whole number, from 0 up".into(),
        Failure::NotBase64 => "this is not base64".into(),
        Failure::NotText => "this base64 does not decode to UTF-8 text".into(),
        Failure::NotSingle(length) => {
            format!("`fn::singleOrNone` takes a list of at most one item, but this has {length}")
        }
        Failure::NotJson => "JSON has no way to write an infinite number or NaN".into(),
        Failure::KeyNotString => "this key does not evaluate to a string".into(),
        Failure::Function(name, why) => format!("`{name}` fails here: {why}"),
        Failure::ValueTooLarge => {
            format!("this value grows past the limit of {}", limits::describe(limits::VALUE_BYTES))
        }
        Failure::ValueTooDeep => format!("this value is nested past the limit of {} levels", limits::VALUE_NESTING),
        Failure::ProgramTooLarge => format!(
            "here the program's values grow past the limit of {} in all, and the rest is not checked",
            limits::describe(limits::PROGRAM_BYTES)
        ),
        Failure::ComponentsTooDeep => {
            format!("components are nested past the limit of {} levels", limits::COMPONENT_NESTING)
        }
    }
}
