use crate::diagnostics::{Rule, Severity, Tag};
use crate::program::language::Builtin;
use crate::rules::{Context, Report};
use crate::schema::docs;

pub static RULE: Rule =
    Rule { name: "deprecated", severity: Severity::Note, docs: DOCS, tag: Some(Tag::Deprecated), ..Rule::USUAL };

const DOCS: &str = r#"A type, function or property that its schema marks as deprecated, with the schema's advice.

```yaml
resources:
  logs:
    type: aws:s3:Bucket
    properties:
      acl: private # note: deprecated
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (_, _, subject) in context.subjects() {
        let Some(advice) = subject.member().and_then(|member| member.deprecation.as_ref()) else { continue };
        report
            .add(subject.token.span, format!("`{}` is deprecated", subject.token.text))
            .by_schema(subject.binding.as_ref())
            .help(docs::summary(advice));
    }

    for sent in context.sent() {
        let Some(advice) = sent.part.property.as_ref().and_then(|property| property.deprecation.as_ref()) else {
            continue;
        };
        report
            .about_key(sent, format!("{} is deprecated", sent.title()))
            .by_schema(sent.sink.binding())
            .help(docs::summary(advice));
    }

    let declarations = context.project.templates().flat_map(|template| &template.declarations);
    let calls = declarations.flat_map(|declaration| &declaration.calls);
    for call in calls.filter(|call| call.builtin == Builtin::StackReference) {
        report
            .add(call.key, "`fn::stackReference` is deprecated")
            .help("declare a `pulumi:pulumi:StackReference` resource, and read its `outputs`");
    }
}
