use crate::base::Span;
use crate::diagnostics::{Fix, Rule, Safety, Severity};
use crate::program::{Area, LoadProblem, language};
use crate::rules::{Context, Report};
use crate::syntax::edit::Edit;
use crate::syntax::interpolation::Malformed;

pub static RULE: Rule = Rule { name: "invalid-expression", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A malformed `${...}`, or a built-in with arguments of the wrong shape.

```yaml
variables:
  who: world
outputs:
  wrong: hello ${who # error: invalid-expression
  right: hello ${who}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for problem in context.problems() {
        match problem {
            LoadProblem::Shape { span, area: Area::Builtin, subject, expected } => {
                report.add(*span, format!("{subject} must be {expected}"));
            }
            LoadProblem::Malformed { span, fault } => {
                let message = match fault {
                    Malformed::Unterminated => "this `${` is never closed with `}`",
                    Malformed::Empty => "there is no name inside `${}`",
                    Malformed::UnclosedQuote => "a quoted name inside `${...}` is never closed",
                    Malformed::UnclosedBracket => "a `[` inside `${...}` is never closed with `]`",
                    Malformed::BadIndex => "`[...]` inside `${...}` takes a whole number, or a name in double quotes",
                    Malformed::IndexAsRoot => "`${...}` must start with a name",
                };
                // An array of the shell's, as in `${hosts[@]}`.
                let is_shell = ["[@]", "[*]"].iter().any(|sign| context.text(*span).contains(sign));
                report
                    .add(*span, message)
                    .help("to write `${` as plain text, double the dollar: `$${`")
                    .fix(is_shell.then(|| escape(*span)));
            }
            LoadProblem::CrowdedBuiltin { key, sibling } => {
                let help = match language::INVOKE.find(&sibling.text) {
                    Some(_) if language::short_invoke(&key.text).is_some() => {
                        format!("the short form has no `{}`; use `fn::invoke`", sibling.text)
                    }
                    _ => format!("indent `{}` under `{}`, or move it out of this mapping", sibling.text, key.text),
                };
                report
                    .add(
                        sibling.span,
                        format!(
                            "`{}` stands beside `{}`, which must be the only key of its mapping",
                            sibling.text, key.text
                        ),
                    )
                    .related(key.span, "this is not called, but passed on as data")
                    .help(help);
            }
            _ => {}
        }
    }
}

/// Turns the `${` at the start of `span` into text.
pub fn escape(span: Span) -> Fix {
    Fix {
        title: "Write `$${`, for plain text".into(),
        safety: Safety::Unsafe,
        edits: vec![Edit::insert(span, span.start as usize, "$")],
    }
}
