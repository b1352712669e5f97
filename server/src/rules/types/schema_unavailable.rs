use crate::base::names;
use crate::diagnostics::{Remedy, Rule, Severity, Topic};
use crate::program::Literal;
use crate::rules::{Context, Report};
use crate::schema::{Lookup, Unavailable};

pub static RULE: Rule = Rule {
    name: "schema-unavailable",
    severity: Severity::Warning,
    docs: DOCS,
    topic: Topic::MissingSchema,
    needs_whole_program: true,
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
    for (binding, subject) in context.analysis.packages() {
        let name = &binding.request.name;
        let span = subject.token.span;
        match &binding.outcome {
            Err(Unavailable::Failed { cause, advice }) => {
                let version = binding.sought_version().map(|version| format!(" {version}")).unwrap_or_default();
                let near = near_package(context, name);
                let guess = near.map(|near| format!("did you mean `{near}`? If not, "));
                report
                    .add(span, format!("no schema for package `{name}{version}`, so its uses are not checked: {cause}"))
                    .rests_on(span)
                    .remedy(Remedy::FetchSchema { near: near.map(Into::into) })
                    .help(format!("{}{advice}", guess.unwrap_or_default()));
            }
            Err(Unavailable::LockMismatch { version, source }) => {
                report
                    .add(
                        span,
                        format!(
                            "the schema of `{name} {version}` ({source}) has another SHA-256 than `pulint.lock` gives"
                        ),
                    )
                    .level(Severity::Error)
                    .help(
                        "replace that copy (`pulint schema clean` drops cached ones); \
                         or, if it is the right one, run `pulint schema lock --update`",
                    );
            }
            _ => {}
        }
    }

    for (_, _, subject) in context.subjects() {
        let Literal { text, span } = &subject.token;
        match &subject.lookup {
            Some(Lookup::Damaged(cause)) => report
                .add(*span, format!("the schema's entry for `{text}` is damaged, so it is not checked: {cause}"))
                .by_schema(subject.binding.as_ref())
                .help("replace the schema, or run `pulint schema clean` if it was downloaded"),
            Some(Lookup::Omitted) => report
                .add(*span, format!("`{text}` is not checked, since the published schema leaves out API versions"))
                .level(Severity::Note)
                .help("save the output of `pulumi package get-schema` in a folder given to `--schemas`"),
            _ => continue,
        };
    }
}

fn near_package<'a>(context: &Context<'a>, name: &String) -> Option<&'a str> {
    let at_hand = &context.analysis.packages_at_hand;
    if at_hand.contains(name) { None } else { names::nearest(name, at_hand.iter().map(String::as_str)) }
}
