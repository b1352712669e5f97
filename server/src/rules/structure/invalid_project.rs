use crate::base::{Span, names};
use crate::diagnostics::{Fix, Rule, Safety, Severity};
use crate::program::{Area, Body, ExprKind, LoadProblem, VERSION_RANGE, is_version_range};
use crate::rules::{Context, Report};
use crate::syntax::source::Trouble;
use crate::syntax::validation::{Violation, ViolationKind};
use crate::syntax::{ScalarValue, scalar};

pub static RULE: Rule = Rule {
    name: "invalid-project",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &[
        "unknown-field",
        "unknown-config",
        "unknown-attribute",
        "type-mismatch",
        "unquoted-map-value",
        "lossy-scalar",
        "evaluation-error",
    ],
    ..Rule::USUAL
};

const DOCS: &str = r#"What the Pulumi CLI refuses in `Pulumi.yaml` or a stack file, and a file that cannot be read.

That includes the range of `requiredPulumiVersion`, and the CLI's own keys: `pulumi:autonaming` and `pulumi:disable-default-providers`. `${PROJECT}` and `${DESCRIPTION}` are fine in a template.

```yaml
config:
  wrong:
    type: Number # error: invalid-project "integer"
  right:
    type: integer
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (file, source) in context.project.sources.iter() {
        if let Some(Trouble::Unreadable(cause)) = &source.trouble {
            report.add(Span::new(file, 0..0), format!("this file cannot be read: {cause}"));
        }
    }

    for problem in &context.project.problems {
        match problem {
            LoadProblem::Shape { span, area: Area::Project, subject, expected } => {
                report.add(*span, format!("{subject} must be {expected}")).explains(*span);
            }
            LoadProblem::BadAlias(span) => {
                report.add(*span, "this alias has no anchor before it, or expands too far");
            }
            LoadProblem::Refused(violation) => refused(context, report, violation),
            _ => {}
        }
    }
    check_required_version(context, report);
}

fn check_required_version(context: &Context, report: &mut Report) {
    for declaration in context.project.program.iter().flat_map(|program| &program.declarations) {
        let Body::Setting(range) = &declaration.body else { continue };
        let is_refused = match &range.kind {
            ExprKind::String(text) => !is_version_range(text),
            kind => matches!(kind, ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::List(_)),
        };
        if is_refused {
            report.add(range.span, format!("`{}` must be {VERSION_RANGE}", declaration.name));
        }
    }
}

fn refused(context: &Context, report: &mut Report, violation: &Violation) {
    let span = violation.span;
    let written = context.text(span);
    let is_unquoted = !matches!(scalar::resolve(written), ScalarValue::String | ScalarValue::Null);
    let finding = report.add(span, &violation.message).explains(span);

    if let Some(name) = &violation.suggestion {
        finding.suggest(Some(name));
        if !written.starts_with(['"', '\'']) && names::is_slip(written, name) {
            finding.fix(Fix::replace(span, name, Safety::of_respelling(written, name)));
        }
    } else if violation.kind == ViolationKind::NotAString && is_unquoted {
        finding.help("put it in quotes").fix(Fix::quote(context.source(span), span));
    } else if violation.kind == ViolationKind::UnknownKey && is_in_config_key(context, span) {
        finding.help("to give the key an object, put the object under `value` or `default`");
    }
}

/// Whether `field` stands directly in a declaration under `config`.
fn is_in_config_key(context: &Context, field: Span) -> bool {
    matches!(context.source(field).steps_to(field)[..], [section, _, _] if section.key() == Some("config"))
}
