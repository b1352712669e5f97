use crate::base::names;
use crate::diagnostics::{Rule, Severity, Topic};
use crate::rules::{Context, Report};
use crate::schema::Unavailable;

pub static RULE: Rule = Rule {
    name: "schema-unavailable",
    severity: Severity::Warning,
    docs: DOCS,
    topic: Topic::MissingSchema,
    ..Rule::USUAL
};

const DOCS: &str = r#"A provider schema that should exist and was not obtained, so that the package's resources and functions went unchecked.

It is reported once for each package, with the cause and what to do. It is an error if the schema differs from the one in `pulint.lock`. Under `--require-schemas` it ends the run with status 2.

```yaml
resources:
  part:
    type: inhouse:index:Widget # warning: schema-unavailable "inhouse"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let packages = context.packages();
    for (binding, subject) in
        packages.iter().filter(|(_, subject)| !report.is_claimed(subject.token.span)).collect::<Vec<_>>()
    {
        let (name, span) = (&binding.request.name, subject.token.span);
        match &binding.outcome {
            Err(Unavailable::Failed { cause, advice }) => {
                let title = binding
                    .request
                    .version
                    .as_ref()
                    .map_or_else(|| name.clone(), |version| format!("{name} {version}"));
                let known = context.schemas.names_at_hand();
                let near = names::nearest(name, known.iter().map(String::as_str)).filter(|_| !known.contains(name));
                let guess = near.map(|near| format!("did you mean `{near}`? If not, ")).unwrap_or_default();
                report
                    .add(span, format!("no schema for package `{title}`, so its uses are not checked: {cause}"))
                    .help(format!("{guess}{advice}"));
            }
            Err(Unavailable::LockMismatch { version, source }) => {
                report
                    .add(span, format!("the schema of `{name} {version}` ({source}) has another SHA-256 than `pulint.lock` gives"))
                    .level(Severity::Error)
                    .help("replace that copy (`pulint schema clean` drops cached ones); or, if it is the right one, run `pulint schema lock --update`");
            }
            _ => {}
        }
    }
    for (_, _, subject) in context.subjects() {
        if let Some(crate::schema::Lookup::Damaged(cause)) = &subject.lookup {
            report
                .add(
                    subject.token.span,
                    format!(
                        "the schema's entry for `{}` is damaged, so it is not checked: {cause}",
                        subject.token.text
                    ),
                )
                .by_schema(subject.binding.as_ref())
                .help("replace the schema, or run `pulint schema clean` if it was downloaded");
        }
    }
}
