//! Single values, whether they stand in a document or in the arguments that build one.

use foldhash::HashSet;

use super::node::Word;
use super::{Node, meaning};
use crate::analysis::{Attribute, StringPiece, Value};
use crate::base::{names, wording};
use crate::diagnostics::Severity;
use crate::knowledge::iam::actions::{self, Service};
use crate::knowledge::iam::{self, SERVICE_DOMAIN};
use crate::knowledge::identifiers::{Cloud, Form, Identifier};
use crate::rules::constraints::slips;
use crate::rules::{Context, Report};
use crate::schema::token;

const WILDCARDS: [char; 2] = ['*', '?'];
const ARN_FIELDS: usize = 6;
const ACCOUNT_DIGITS: usize = 12;

/// A value from a closed list. `title` is the subject of the sentence.
pub fn check_choice(context: &Context, report: &mut Report, node: &Node, title: &str, choices: &[&str]) {
    let word = node.word();
    if !node.is_judged() || word.as_ref().is_some_and(|word| choices.contains(&word.text)) {
        return;
    }

    let finding = node.report(report, format!("{title} must be {}", wording::list(choices, "or")));
    if let Some(word) = word
        && let Some(right) = names::nearest(word.text, choices.iter().copied())
        && !meaning::drops_negation(word.text, right)
    {
        word.suggest(context, finding, right);
    }
}

pub fn check_id(context: &Context, report: &mut Report, id: &Node) {
    let Some(word) = id.word() else { return };
    let right = word.text.replace(|found: char| !found.is_ascii_alphanumeric(), "");
    if right == word.text {
        return;
    }

    let finding = word.report(report, "a `Sid` may have only letters and digits");
    if !right.is_empty() {
        word.suggest(context, finding, &right);
    }
}

pub fn check_unique_ids(context: &Context, report: &mut Report, ids: &[Node]) {
    let mut seen = HashSet::default();
    for id in ids.iter().filter_map(Node::word) {
        if !id.text.is_empty() && !seen.insert(id.text) {
            id.report(report, format!("an earlier statement has {} as its id too", id.shown(context, "this")))
                .help("give each statement its own, or none");
        }
    }
}

pub fn check_action(context: &Context, report: &mut Report, action: &Node) {
    let Some(word) = action.word().filter(|word| word.text != "*") else { return };
    let shown = word.shown(context, "this");

    let Some((prefix, name)) = split_action(word.text) else {
        word.report(report, format!("{shown} is not of the form `service:Action`"))
            .help("write one action in each item, as in `s3:GetObject` or `s3:*`");
        return;
    };
    let Some(right) = meant_action(&prefix.to_ascii_lowercase(), name) else { return };

    let finding = word.report(report, format!("{shown} is not a known action ({})", actions::source()));
    finding.level(Severity::Warning);
    if split_action(&right).is_some_and(|(_, known)| meaning::changes_verb(name, known)) {
        finding.help("look up the service's own verb for this");
    } else {
        word.suggest(context, finding, &right);
    }
}

pub fn is_of_other_service(action: &str, only: &str) -> bool {
    let Some((prefix, _)) = split_action(action) else { return false };
    !prefix.eq_ignore_ascii_case(only) && actions::service(&prefix.to_ascii_lowercase()).is_some()
}

fn split_action(action: &str) -> Option<(&str, &str)> {
    let is_part = |part: &str| !part.is_empty() && !part.contains([':', ',', ' ']);
    action.split_once(':').filter(|(prefix, name)| is_part(prefix) && is_part(name))
}

/// The known action that an unknown one is a slip for. Any other may be newer than the table.
fn meant_action(prefix: &str, name: &str) -> Option<String> {
    let Some(service) = actions::service(prefix) else {
        return Some(format!("{}:{name}", meant_service(prefix, name)?.prefix));
    };
    if name.contains(WILDCARDS) || service.has(name) {
        return None;
    }
    let right = service.actions().find(|known| is_one_slip(name, known))?;
    Some(format!("{prefix}:{right}"))
}

fn meant_service(prefix: &str, name: &str) -> Option<Service> {
    if prefix.contains(WILDCARDS) {
        return None;
    }
    // A wildcard confirms nothing, so the prefix alone must be a clear typo.
    actions::services().find(|service| {
        if name.contains(WILDCARDS) {
            return slips::typo(prefix, &[service.prefix]).is_some();
        }
        is_one_slip(prefix, service.prefix) && service.has(name)
    })
}

/// Digits tell versions of an action apart.
fn is_one_slip(written: &str, right: &str) -> bool {
    let digits = |text: &str| text.replace(|found: char| !found.is_ascii_digit(), "");
    written.len().abs_diff(right.len()) <= 1
        && strsim::osa_distance(&written.to_ascii_lowercase(), &right.to_ascii_lowercase()) == 1
        && digits(written) == digits(right)
}

pub fn check_resource(context: &Context, report: &mut Report, resource: &Node) {
    if let Some(form) = leading_output(resource.value).and_then(form_other_than_arn) {
        resource
            .report(
                report,
                format!("a resource must be an ARN or `*`, and this starts with a resource's {}", form.noun()),
            )
            .level(Severity::Warning)
            .help("read the resource's `arn`");
        return;
    }

    // A policy variable may stand for any part.
    let Some(word) = resource.word().filter(|word| word.text != "*" && !word.text.contains("${")) else { return };
    let shown = word.shown(context, "this");

    if !word.text.starts_with("arn:") {
        word.report(report, format!("a resource must be an ARN or `*`, and {shown} is neither"))
            .help("write its ARN, as in `arn:aws:s3:::reports/*`");
        return;
    }

    // IAM fills in the fields after a last wildcard.
    let is_open = word.text.ends_with('*') && !word.text.contains('/');
    if word.text.split(':').count() < ARN_FIELDS && !is_open {
        word.report(report, format!("{shown} has too few fields for an ARN"))
            .level(Severity::Warning)
            .help("write `arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE`, keeping the colons of empty fields");
    }
}

/// The output that a value is, or that its text starts with.
fn leading_output(value: &Value) -> Option<&Attribute> {
    if value.string().is_some_and(|text| text.starts_with("arn:")) {
        return None;
    }
    let Some(pieces) = value.pieces() else { return value.read_from() };
    match pieces.iter().find(|piece| !matches!(piece, StringPiece::Text(text) if text.is_empty()))? {
        StringPiece::Gap { awaits, .. } => awaits.as_ref(),
        StringPiece::Text(_) => None,
    }
}

/// What an output gives, if that is certainly no ARN.
fn form_other_than_arn(output: &Attribute) -> Option<Form> {
    let kind = token::short(&output.resource()?.token);
    let [step] = output.path.as_slice() else { return None };
    if Cloud::of(&kind) != Some(Cloud::Aws) {
        return None;
    }

    let given = Identifier::of_attribute(&kind, step.name()?)?;
    match given.form {
        Form::Name | Form::Url => Some(given.form),
        // The id of a type that is not listed may be its ARN.
        Form::Id if given.entity.is_some() => Some(given.form),
        Form::Id | Form::Arn | Form::InvokeArn => None,
    }
}

/// `kind` is the key that the identifier stands under.
pub fn check_principal(context: &Context, report: &mut Report, kind: &str, identifier: &Node) {
    let Some(word) = identifier.word() else { return };
    match kind {
        "AWS" => check_account_principal(context, report, &word),
        "Service" => check_service_principal(context, report, &word),
        _ => {}
    }
}

fn check_account_principal(context: &Context, report: &mut Report, word: &Word) {
    let text = word.text;
    let help = if text.starts_with("arn:") {
        if text.contains('*') {
            "a principal takes no wildcard: name the account, and add a condition on `aws:PrincipalArn`"
        } else if text.split(':').nth(ARN_FIELDS - 1).is_some_and(|resource| resource.starts_with("group/")) {
            "a group cannot be a principal: name its users, or a role"
        } else {
            return;
        }
    } else if text.ends_with(SERVICE_DOMAIN) {
        "a service is a principal of the kind `Service`"
    } else if text == "*" || is_account(text) || is_unique_id(text) {
        return;
    } else {
        "write an account's twelve digits, or the ARN of a role or user"
    };
    word.report(report, format!("{} cannot be an `AWS` principal", word.shown(context, "this"))).help(help);
}

fn is_account(text: &str) -> bool {
    let digits = text.replace('-', "");
    digits.len() == ACCOUNT_DIGITS && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// As IAM shows a user or role that is gone.
fn is_unique_id(text: &str) -> bool {
    text.starts_with('A') && text.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

fn check_service_principal(context: &Context, report: &mut Report, word: &Word) {
    let message = format!("{} cannot be a `Service` principal", word.shown(context, "this"));
    if word.text.starts_with("arn:") || is_account(word.text) {
        word.report(report, message).help("an account, role or user is a principal of the kind `AWS`");
        return;
    }

    let Some((service, domain)) = word.text.split_once('.') else {
        if word.text != "*" {
            word.report(report, message)
                .help(format!("write the service's whole name, as in `lambda.{SERVICE_DOMAIN}`"));
        }
        return;
    };
    if is_one_slip(domain, SERVICE_DOMAIN) || domain == "amazon.com" && actions::service(service).is_some() {
        let finding = word.report(report, message).level(Severity::Warning);
        word.suggest(context, finding, &format!("{service}.{SERVICE_DOMAIN}"));
    } else if domain == SERVICE_DOMAIN
        && let Some(right) = meant_principal(service)
    {
        let message = format!("{} names no known service ({})", word.shown(context, "this"), actions::source());
        let finding = word.report(report, message).level(Severity::Warning);
        word.suggest(context, finding, &format!("{right}.{SERVICE_DOMAIN}"));
    }
}

/// The service that an unknown one is a typo of. Many principals are no prefix of actions, or are one with other hyphens.
fn meant_principal(service: &str) -> Option<&'static str> {
    let prefixes: Vec<&str> = actions::services().map(|known| known.prefix).collect();
    if prefixes.iter().any(|prefix| names::same_but_for_casing(prefix, service)) {
        return None;
    }
    slips::typo(service, &prefixes)
}

/// Returns whether it is an operator.
pub fn check_operator(context: &Context, report: &mut Report, word: &Word) -> bool {
    if iam::is_operator(word.text) {
        return true;
    }

    let finding = word.report(report, format!("{} is not a condition operator", word.shown(context, "this")));
    finding.help("write one such as `StringEquals`, `ArnLike`, `Bool` or `Null`");

    let operators = iam::operators();
    if let Some(right) = meaning::meant(word.text, operators.iter().map(String::as_str)) {
        word.suggest(context, finding, right);
        // AWS does not say whether the case of an operator matters.
        if right.eq_ignore_ascii_case(word.text) {
            finding.level(Severity::Warning);
        }
    }
    false
}
