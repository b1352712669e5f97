use crate::analysis::{SentPart, Sink, Strictness, Subject, take_apart};
use crate::diagnostics::{Rule, Severity};
use crate::knowledge::providers::{NEEDS_MAJOR, SDK_ONLY};
use crate::rules::{Context, Report};
use crate::schema::{Lookup, MemberKind, Package, Type, token};
use foldhash::HashMap;
use std::sync::Arc;

pub static RULE: Rule = Rule { name: "unknown-type", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A resource or function token that does not resolve, or that cannot be used from YAML.

```yaml
resources:
  wrong:
    type: aws:vpc:Vpc # error: unknown-type "aws:ec2:Vpc"
  right:
    type: aws:ec2:Vpc
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let mut suggestions = HashMap::default();
    for (_, sink, subject) in context.subjects() {
        let (written, span) = (&*subject.token.text, subject.token.span);
        let noun = if subject.kind == MemberKind::Function { "function" } else { "resource type" };
        let package = subject.binding.as_ref().and_then(|binding| binding.package());
        let is_too_old = |(token, major): &&(&str, u64)| {
            *token == written
                && package.and_then(|package| package.version.as_ref()).is_some_and(|version| version.major < *major)
        };
        if let Some((_, substitute)) = SDK_ONLY.iter().find(|(token, _)| *token == written) {
            report
                .add(span, format!("`{written}` exists only in the SDKs, and cannot be used from YAML"))
                .help(format!("use {substitute}"));
        } else if let Some((_, major)) = NEEDS_MAJOR.iter().find(is_too_old) {
            report
                .add(span, format!("`{written}` can be used from YAML only with version {major} or later"))
                .by_schema(subject.binding.as_ref());
        } else if subject.binding.is_none() {
            report
                .add(span, format!("`{written}` is not the token of a {noun}"))
                .help("a token is `package:module:Name`, or `package:Name`");
        } else if let (Some(Lookup::Missing), Some(package), false) =
            (&subject.lookup, package, report.is_claimed(span))
        {
            let finding =
                report.add(span, format!("there is no {noun} `{written}`")).by_schema(subject.binding.as_ref());
            let key = (Arc::as_ptr(package), written, subject.kind);
            if matches!(
                package.member(
                    written,
                    if subject.kind == MemberKind::Function { MemberKind::Resource } else { MemberKind::Function }
                ),
                Lookup::Found(_)
            ) {
                finding.help(if subject.kind == MemberKind::Function {
                    "that is a resource: declare it under `resources`".into()
                } else {
                    format!("that is a function: call it under `variables`, as `fn::{written}`")
                });
            } else if let Some(provided) = written.strip_prefix("pulumi:provider:") {
                finding.did_you_mean(&format!("pulumi:providers:{provided}"));
            } else if let Some(near) =
                suggestions.entry(key).or_insert_with(|| token::nearest(written, package.tokens(subject.kind)))
            {
                finding.did_you_mean(&token::in_style_of(near, written));
                finding.fix = finding.fix.take().filter(|_| suits(context, package, near, sink, subject));
            } else if subject.binding.as_ref().is_some_and(|binding| binding.request.version.is_none())
                && package.version.is_some()
            {
                finding.help(
                    "if the program was written for another version of the provider, pin that with `options.version`",
                );
            }
        }
    }
}

/// Whether what the program sends would fit the suggested member.
fn suits(context: &Context, package: &Arc<Package>, token: &str, sink: &Sink, subject: &Subject) -> bool {
    package.member(token, subject.kind).found().is_some_and(|member| {
        !take_apart(
            sink.value(),
            &Type::Object(member.inputs.clone()),
            subject.token.span,
            Strictness::Unchecked,
            context.schemas,
        )
        .iter()
        .any(SentPart::is_faulty)
    })
}
