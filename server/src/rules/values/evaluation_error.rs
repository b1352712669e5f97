use crate::analysis::{Derivation, Fact, Failure, Miss, Missed};
use crate::base::{limits, names, wording};
use crate::diagnostics::{Rule, Severity};
use crate::rules::{Context, Report};

pub static RULE: Rule =
    Rule { name: "evaluation-error", severity: Severity::Error, docs: DOCS, sees_mocks: true, ..Rule::USUAL };

const DOCS: &str = r#"What fails on values that are known: an index out of range, bad base64, a key that a known object lacks, a function of `std`, an asset that the engine cannot open, or a limit passed.

A lone `${...}` that ends in a key which structured config lacks gives null. That is a warning, and nothing at all if another stack sets the key.

```yaml
variables:
  zones: [north, south]
outputs:
  wrong: ${zones[2]} # error: evaluation-error "2 items"
  right: ${zones[1]}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, fact) in context.facts() {
        let Fact::Failed { span, failure, cause } = fact else { continue };
        let finding = report.add_in(outcome, *span, message(failure));
        // Of a collection, such as a function's arguments, any part may be to blame.
        if let Some(cause) = cause {
            finding.caused_by(&cause.clone().inheriting(cause.handover_within()));
        }
    }

    for (outcome, missed) in context.misses() {
        let Missed { receiver, before, segment, miss } = missed;
        let (severity, result) = match miss {
            Miss::NotInValue if receiver.derivation != Derivation::Literal => (Severity::Error, ""),
            Miss::Unset if !context.analysis.optional_reads.contains(outcome, missed) => {
                (Severity::Warning, ", so this is null")
            }
            _ => continue,
        };
        report
            .add_in(outcome, segment.span, format!("`{before}` has no key `{}`{result}", missed.name()))
            .level(severity)
            .caused_by(receiver)
            .rests_on(segment.span)
            .rests_on(receiver.origin())
            .related(receiver.origin(), "its value is set here")
            .suggest(names::nearest(missed.name(), missed.candidates()));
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
        Failure::AnalysisTooLarge => format!(
            "here the values of all stacks and components grow past the limit of {}, and the rest is not checked",
            limits::describe(limits::ANALYSIS_BYTES)
        ),
        Failure::ComponentsTooDeep => {
            format!("components are nested past the limit of {} levels", limits::COMPONENT_NESTING)
        }
    }
}
