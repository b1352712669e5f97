use crate::base::Span;
use crate::diagnostics::{Fix, Rule, Severity};
use crate::program::{Area, Literal, LoadProblem, language};
use crate::rules::{Context, Report};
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
    for problem in &context.project.problems {
        match problem {
            LoadProblem::Shape { span, area: Area::Builtin, subject, expected } => {
                report.add(*span, format!("{subject} must be {expected}"));
            }
            LoadProblem::Malformed { span, fault } => malformed(context, report, *span, *fault),
            LoadProblem::CrowdedBuiltin { key, sibling } => crowded(report, key, sibling),
            _ => {}
        }
    }
}

fn malformed(context: &Context, report: &mut Report, span: Span, fault: Malformed) {
    let message = match fault {
        Malformed::Unterminated => "this `${` is never closed with `}`",
        Malformed::Empty => "there is no name inside `${}`",
        Malformed::UnclosedQuote => "a quoted name inside `${...}` is never closed",
        Malformed::UnclosedBracket => "a `[` inside `${...}` is never closed with `]`",
        Malformed::BadIndex => "`[...]` inside `${...}` takes a whole number, or a name in double quotes",
        Malformed::IndexAsRoot => "`${...}` must start with a name",
    };
    let finding = report.add(span, message).help("to write `${` as plain text, double the dollar: `$${`");

    let is_shell_array = ["[@]", "[*]"].iter().any(|sign| context.text(span).contains(sign));
    if is_shell_array {
        finding.fix(Fix::escape_dollar(span));
    }
}

fn crowded(report: &mut Report, builtin: &Literal, sibling: &Literal) {
    let (name, other) = (&builtin.text, &sibling.text);
    let help = if language::short_invoke(name).is_some() && language::INVOKE.find(other).is_some() {
        format!("the short form has no `{other}`; use `fn::invoke`")
    } else {
        format!("indent `{other}` under `{name}`, or move it out of this mapping")
    };
    report
        .add(sibling.span, format!("`{other}` stands beside `{name}`, which must be the only key of its mapping"))
        .related(builtin.span, "this is not called, but passed on as data")
        .help(help);
}
