use std::path::Path;

use crate::analysis::{Derivation, Fact, Secrecy, UnreadFile};
use crate::base::{Span, limits};
use crate::diagnostics::{Finding, Remedy, Rule, Severity, Topic};
use crate::files;
use crate::program::{LoadProblem, SkipReason};
use crate::rules::{Context, Report};
use crate::schema::request::Origin;
use crate::schema::{Choice, Unavailable};
use crate::syntax::Cause;

pub static RULE: Rule = Rule {
    name: "not-checked",
    severity: Severity::Note,
    docs: DOCS,
    topic: Topic::Coverage,
    needs_whole_program: true,
    ..Rule::USUAL
};

const DOCS: &str = r#"Something that pulint could not check: a `compiler`'s output, a file or folder that it did not read, a local or git plugin with no schema, or a version for which another stands in.

Opening a repository runs none of its code. `--run-plugins` allows `pulumi package get-schema`.

```yaml
name: demo
runtime:
  name: yaml
  options:
    compiler: cue export # note: not-checked
```
"#;

const JSON_TOO_LARGE: &str = "the JSON in this string is past the limits on a value, so its parts are not checked";

pub fn check(context: &Context, report: &mut Report) {
    check_text(context, report);
    check_files(context, report);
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
            LoadProblem::ConfigTooLarge(span) => report.add(*span, JSON_TOO_LARGE),
            _ => continue,
        };
    }

    let errors = context.project.sources.iter().flat_map(|(_, source)| &source.document.errors);
    for error in errors.filter(|error| error.cause == Cause::Unreadable) {
        report.add(error.span, format!("{}, so this entry is not checked", error.cause));
    }

    for (outcome, fact) in context.facts() {
        let Fact::DocumentTooLarge(span) = fact else { continue };
        report.add_in(outcome, *span, JSON_TOO_LARGE);
    }
}

fn check_files(context: &Context, report: &mut Report) {
    for problem in &context.project.problems {
        let LoadProblem::Skipped { span, path, reason } = problem else { continue };
        let folder = files::parent(&context.source(*span).path);
        let shown = files::relative(path, folder);
        let message = match reason {
            SkipReason::Unreadable(cause) => format!("`{shown}` is not checked: {cause}"),
            SkipReason::NotSearched(cause) => format!("`{shown}` is not searched for package declarations: {cause}"),
            SkipReason::BrokenLink => format!("`{shown}` is not checked: it is a link that leads nowhere"),
            // Such a package may have a schema from elsewhere. If not, its own note names the path.
            SkipReason::Missing if is_used(context, path) => continue,
            SkipReason::Missing => format!("`{shown}` is not checked: there is no such file or folder"),
            SkipReason::Superseded(other) => {
                format!("`{shown}` is neither used nor checked: Pulumi reads `{}`", files::relative(other, folder))
            }
        };
        report.add(*span, message);
    }

    let Some(program) = &context.project.program else { return };
    for (outcome, fact) in context.facts() {
        let Fact::UnreadFile(UnreadFile { written, path, cause }) = fact else { continue };
        let is_public = written.secrecy == Secrecy::Public
            && (written.derivation == Derivation::Literal || context.quote(written).is_some());
        let shown =
            if is_public { format!("`{}`", files::relative(path, &program.folder)) } else { "this file".into() };
        report.add_in(outcome, written.span, format!("{shown} is not read: {cause}")).caused_by(written);
    }
}

fn is_used(context: &Context, local_package: &Path) -> bool {
    let origin = Origin::Local(local_package.to_owned());
    context.analysis.packages().iter().any(|(binding, _)| binding.request.origin == origin)
}

fn check_packages(context: &Context, report: &mut Report) {
    for (binding, subject) in context.analysis.packages() {
        let name = &binding.request.name;
        let span = subject.token.span;
        match (&binding.outcome, &binding.choice) {
            (Err(Unavailable::Pending), _) => report
                .add(span, format!("`{name}` is not checked yet: its schema is being fetched"))
                .remedy(Remedy::AwaitSchema),
            (Err(Unavailable::NeedsPlugin), _) => report
                .add(span, format!("`{name}` is not checked: it is a local or git plugin with no schema"))
                .help(plugin_advice(context, &binding.request.origin, span)),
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

fn plugin_advice(context: &Context, origin: &Origin, span: Span) -> String {
    const ADVICE: &str =
        "keep a `schema.json` in its folder, put its schema in a schema folder, or pass `--run-plugins`";

    let Origin::Local(local) = origin else { return ADVICE.into() };
    let is_missing = |problem: &LoadProblem| match problem {
        LoadProblem::Skipped { path, reason: SkipReason::Missing, .. } | LoadProblem::MissingPackage { path, .. } => {
            path == local
        }
        _ => false,
    };
    if !context.project.problems.iter().any(is_missing) {
        return ADVICE.into();
    }
    let shown = files::relative(local, files::parent(&context.source(span).path));
    format!("there is no file or folder `{shown}`; {ADVICE}")
}

/// Stands for the findings of a rule that there was no room for.
pub fn about_overflow(left_out: &Finding) -> Finding {
    let limit = limits::RULE_FINDINGS;
    let message =
        format!("`{}` has passed the limit of {limit} findings, and the rest are not shown", left_out.rule.name);
    let mut finding = Finding::new(&RULE, left_out.span, message);
    finding.help("mend those that are shown, or check fewer stacks at once with `--stack`");
    finding.detail = left_out.rule.name.into();
    finding
}

/// Only such a note has a detail: the name of the rule that it is about.
pub fn is_about_overflow(finding: &Finding) -> bool {
    finding.rule.name == RULE.name && !finding.detail.is_empty()
}
