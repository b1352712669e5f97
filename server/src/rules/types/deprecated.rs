use crate::diagnostics::{Rule, Severity, Tag};
use crate::program::language::Builtin;
use crate::rules::{Context, Report};
use crate::schema::docs::summary;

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
        if let Some(advice) = subject.member().and_then(|member| member.deprecation.as_ref()) {
            report
                .add(subject.token.span, format!("`{}` is deprecated", subject.token.text))
                .by_schema(subject.binding.as_ref())
                .help(summary(advice));
        }
    }
    for sent in context.sent() {
        if let Some(advice) = sent.part.property.as_ref().and_then(|property| property.deprecation.as_ref()) {
            let finding = report.add_sent(sent, sent.part.key_site(), format!("{} is deprecated", sent.title()));
            finding.by_schema(sent.sink.binding()).help(summary(advice)).related.retain(|_| sent.part.is_carried);
        }
    }
    let declarations = context.project.templates().flat_map(|template| &template.declarations);
    for call in
        declarations.flat_map(|declaration| &declaration.calls).filter(|call| call.builtin == Builtin::StackReference)
    {
        report
            .add(call.key, "`fn::stackReference` is deprecated")
            .help("declare a `pulumi:pulumi:StackReference` resource, and read its `outputs`");
    }
}
