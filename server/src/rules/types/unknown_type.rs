use std::sync::Arc;

use foldhash::HashMap;

use super::removed::Removed;
use crate::analysis::{SentPart, Sink, Strictness, Subject, take_apart};
use crate::base::names;
use crate::diagnostics::{Finding, Rule, Severity};
use crate::knowledge::providers;
use crate::program::Literal;
use crate::rules::{Context, Report};
use crate::schema::{Choice, Lookup, Member, MemberKind, Package, Type, token};

pub static RULE: Rule = Rule {
    name: "unknown-type",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["removed-kubernetes-api"],
    ..Rule::USUAL
};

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
    for (outcome, sink, subject) in context.subjects() {
        if outcome.user.is_some() || check_usable(report, subject) {
            continue;
        }
        let (Some(Lookup::Missing), Some(package)) = (&subject.lookup, subject.package()) else { continue };

        let Literal { text: written, span } = &subject.token;
        let finding = report
            .add(*span, format!("there is no {} `{written}`", noun(subject.kind)))
            .explains(*span)
            .rests_on(*span)
            .by_schema(subject.binding.as_ref());
        let key = (Arc::as_ptr(package), written, subject.kind);
        let near = *suggestions.entry(key).or_insert_with(|| token::nearest(written, package.tokens(subject.kind)));
        advise(context, finding, sink, subject, package, near);
    }
}

/// Reports a token that no schema could make right, and says whether it is one.
fn check_usable(report: &mut Report, subject: &Subject) -> bool {
    let Literal { text: written, span } = &subject.token;
    let major = subject.package().and_then(|package| Some(package.version.as_ref()?.major));
    let is_too_old =
        |(token, needed): &&(&str, u64)| **token == **written && major.is_some_and(|major| major < *needed);

    if let Some((_, substitute)) = providers::SDK_ONLY.iter().find(|(token, _)| **token == **written) {
        report
            .add(*span, format!("`{written}` exists only in the SDKs, and cannot be used from YAML"))
            .help(format!("use {substitute}"));
    } else if let Some((_, needed)) = providers::NEEDS_MAJOR.iter().find(is_too_old) {
        report
            .add(*span, format!("`{written}` can be used from YAML only with version {needed} or later"))
            .by_schema(subject.binding.as_ref());
    } else if subject.member().is_some_and(|member| member.is_sdk_only) {
        report
            .add(*span, format!("`{written}` exists only in the SDKs, and cannot be used from YAML"))
            .by_schema(subject.binding.as_ref());
    } else if subject.binding.is_none() {
        report
            .add(*span, format!("`{written}` is not the token of a {}", noun(subject.kind)))
            .help("a token is `package:module:Name`, or `package:Name`");
    } else {
        return false;
    }
    true
}

fn noun(kind: MemberKind) -> &'static str {
    match kind {
        MemberKind::Resource => "resource type",
        MemberKind::Function => "function",
    }
}

fn advise(
    context: &Context,
    finding: &mut Finding,
    sink: &Sink,
    subject: &Subject,
    package: &Arc<Package>,
    near: Option<&str>,
) {
    let written = &*subject.token.text;
    let is_a = |kind| package.member(written, kind).found().is_some();
    let is_unpinned = subject.binding.as_ref().is_some_and(|binding| binding.choice == Choice::Newest);
    let removed = Removed::member(context, subject);

    if is_a(MemberKind::Resource) {
        finding.help("that is a resource: declare it under `resources`");
    } else if is_a(MemberKind::Function) {
        finding.help(format!("that is a function: call it under `variables`, as `fn::{written}`"));
    } else if let Some(provided) = written.strip_prefix("pulumi:provider:") {
        finding.did_you_mean(&format!("pulumi:providers:{provided}"));
    } else if let Some((module, version)) = providers::azure_api_version(written)
        && package.version.as_ref().is_some_and(|version| version.major >= providers::AZURE_NATIVE_SPLIT_IN)
    {
        finding.help(format!(
            "since version 3 an API version is a package of its own: leave out `/{version}`, \
             run `pulumi package add azure-native {module} {version}`, or pin an older provider with `options.version`"
        ));
    } else if let Some(removed) = removed.filter(|removed| removed.has_advice() || near.is_none()) {
        finding.help(removed.explanation());
    } else if let Some(near) = near {
        finding.did_you_mean(&token::in_style_of(near, written));
        let is_suitable =
            package.member(near, subject.kind).found().is_some_and(|member| suits(context, sink, &member));
        if !is_suitable || !names::is_slip(token::name(written), token::name(near)) {
            finding.fix(None);
        }
    } else if is_unpinned && package.version.is_some() {
        finding.help("if the program was written for another version of the provider, pin that with `options.version`");
    }
}

/// Whether what the program sends would fit the suggested member.
fn suits(context: &Context, sink: &Sink, member: &Member) -> bool {
    let expected = Type::Object(member.inputs.clone());
    let parts = take_apart(sink.value(), &expected, sink.value().span, Strictness::Unchecked, context.schemas);
    !parts.iter().any(SentPart::is_faulty)
}
