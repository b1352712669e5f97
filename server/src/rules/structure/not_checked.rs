use crate::analysis::Fact;
use crate::diagnostics::{Rule, Severity, Topic};
use crate::program::LoadProblem;
use crate::rules::{Context, Report};
use crate::schema::{Choice, Unavailable};
use crate::syntax::Cause;

pub static RULE: Rule =
    Rule { name: "not-checked", severity: Severity::Note, docs: DOCS, topic: Topic::Coverage, ..Rule::USUAL };

const DOCS: &str = r#"Something that pulint could not check: a `compiler`'s output, a local or git plugin with no schema, or a version for which another stands in.

Opening a repository runs none of its code. `--run-plugins` allows `pulumi package get-schema`.

```yaml
name: demo
runtime:
  name: yaml
  options:
    compiler: cue export # note: not-checked
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    check_text(context, report);
    check_packages(context, report);
}

fn check_text(context: &Context, report: &mut Report) {
    for problem in &context.project.problems {
        match problem {
            LoadProblem::Compiler(span) => report
                .add(*span, "the program is the output of a `compiler`, which pulint does not run")
                .help("to check it, pipe that output to `pulint check --stdin-filename Pulumi.yaml`"),
            LoadProblem::ForeignTemplate(span) => report.add(
                *span,
                "this project is a template for another tool, so only what that makes of it can be checked",
            ),
            LoadProblem::IgnoredSection { section, program } => report.add(
                section.span,
                format!("this `{}` is neither run nor checked, since `{program}` holds the program", section.text),
            ),
            _ => continue,
        };
    }

    let errors = context.project.sources.iter().flat_map(|(_, source)| &source.document.errors);
    for error in errors.filter(|error| error.cause == Cause::Unreadable) {
        report.add(error.span, format!("{}, so this entry is not checked", error.cause));
    }

    for (outcome, fact) in context.facts() {
        let Fact::DocumentTooLarge(span) = fact else { continue };
        report.add_in(
            outcome,
            *span,
            "the JSON in this string is past the limits on a value, so its parts are not checked",
        );
    }
}

fn check_packages(context: &Context, report: &mut Report) {
    for (binding, subject) in context.analysis.packages() {
        let name = &binding.request.name;
        let span = subject.token.span;
        match (&binding.outcome, &binding.choice) {
            (Err(Unavailable::Pending), _) => {
                report.add(span, format!("`{name}` is not checked yet: its schema is being fetched"))
            }
            (Err(Unavailable::NeedsPlugin), _) => report
                .add(span, format!("`{name}` is not checked: it is a local or git plugin with no schema"))
                .help("keep a `schema.json` in its folder, put its schema in a schema folder, or pass `--run-plugins`"),
            (Ok(package), Choice::StandIn(wanted)) => {
                let title = package.title();
                report
                    .add(span, format!("`{name} {wanted}` could not be had, so {title} stands in, and its findings are at most warnings"))
                    .help("run `pulint schema fetch` with the network on")
            }
            _ => continue,
        };
    }
}
