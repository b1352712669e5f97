use foldhash::{HashMap, HashSet};

use super::judge::{self, Complaint, Fault, Given};
use super::{constrained, holds_for, is_given_to_provider, json, level};
use crate::analysis::credentials::ProviderSettings;
use crate::analysis::{Derivation, SentPart, Value, ValueKind};
use crate::diagnostics::{Finding, Rule, Severity};
use crate::knowledge::constraints::{self, Constraint, Demand};
use crate::rules::sent::rewrite;
use crate::rules::{Context, Report, Sent};
use crate::schema::Property;

pub static RULE: Rule = Rule {
    name: "invalid-value",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["invalid-name", "lossy-scalar"],
    ..Rule::USUAL
};

const DOCS: &str = r#"A value that the provider or the cloud refuses: not in its list, out of range, too long, or malformed. Also a slip in an open list, such as an instance type or a region.

A slip for a value of a closed list is an error, as is a malformed CIDR block, quantity or JSON. What may have changed since pulint's [tables](constraints.md) were made is a warning. A value that the schema's description names is always accepted.

```yaml
resources:
  table:
    type: aws:dynamodb:Table
    properties:
      billingMode: pay_per_request # error: invalid-value "PAY_PER_REQUEST"
  server:
    type: aws:ec2:Instance
    properties:
      ami: ami-0abcdef1234567890
      instanceType: t3.mirco # warning: invalid-value "t3.micro"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    // A value gets one finding, and a table knows better than a description.
    let mut judged: HashSet<*const SentPart> = HashSet::default();
    let mut told: HashSet<*const SentPart> = HashSet::default();

    for (object, constraints) in constrained(context) {
        for constraint in constraints.iter().filter(|constraint| constraint.is_on_values()) {
            let selected = object.select(constraint.path);
            if selected.is_empty() || !holds_for(&constraint.terms().remarks, object) {
                continue;
            }
            for sent in selected.into_iter().flat_map(|sent| subjects(sent, constraint)) {
                if matches!(constraint.terms().demand, Demand::Enum(_) | Demand::EnumAnyCase(_)) {
                    judged.insert(sent.part);
                }
                if let Some(fault) = against_constraint(context, sent, constraint)
                    && told.insert(sent.part)
                {
                    tell(context, report, sent, fault);
                }
            }
        }
    }

    // Programs give one property the same value again and again, and an enum may have a thousand.
    let mut verdicts = HashMap::default();
    let mut has_choices = HashMap::default();
    for sent in context.sent().filter(|sent| sent.value().string().is_some() && is_given_to_provider(*sent)) {
        let part: *const SentPart = sent.part;
        if judged.contains(&part) || told.contains(&part) {
            continue;
        }
        let (Some(text), Some(property)) = (sent.text(), described_by(sent)) else { continue };

        let given = given(context, sent, &text);
        if !*has_choices.entry(std::ptr::from_ref(property)).or_insert_with(|| judge::has_choices(given)) {
            continue;
        }
        let verdict = verdicts.entry((std::ptr::from_ref(property), text.clone()));
        if let Some(fault) = verdict.or_insert_with(|| judge::by_schema(given)) {
            tell(context, report, sent, fault.clone());
        }
    }
    json::check(context, report);
    check_provider_settings(context, report);
}

/// What a constraint on a property is about. Most hold for each item of a list.
fn subjects<'a>(sent: Sent<'a>, constraint: &Constraint) -> Vec<Sent<'a>> {
    if matches!(constraint.terms().demand, Demand::Items(_)) { vec![sent] } else { sent.each() }
}

fn against_constraint(context: &Context, sent: Sent, constraint: &Constraint) -> Option<Fault> {
    let terms = constraint.terms();
    let count = sent.value().items().len();
    let demand = match (&terms.demand, &sent.value().kind) {
        // To a provider, an empty list may be none at all.
        (Demand::Items(bounds), ValueKind::List(_)) if count > 0 && !bounds.contain(count as f64) => {
            format!("have {bounds} items, but has {count}")
        }
        _ => return judge::by_constraint(given(context, sent, &sent.text()?), constraint),
    };
    Some(Fault {
        severity: level(&terms.remarks, Severity::Warning),
        source: Some(constraint.table.source()),
        help: terms.remarks.help.clone(),
        ..Fault::must(demand)
    })
}

fn given<'a>(context: &'a Context, sent: Sent<'a>, text: &'a str) -> Given<'a> {
    let may_be_shown = context.may_quote(sent.value());
    Given { text, may_be_shown, property: described_by(sent), expected: &sent.part.expected, schemas: context.schemas }
}

/// An item of a list goes by the list's property.
fn described_by(sent: Sent<'_>) -> Option<&Property> {
    match sent.parent() {
        Some(list) if sent.part.name().is_none() => list.part.property.as_deref(),
        _ => sent.part.property.as_deref(),
    }
}

fn tell(context: &Context, report: &mut Report, sent: Sent, fault: Fault) {
    let value = sent.value();
    let shown = if fault.is_payload { None } else { context.quote(value) };
    let finding = report.about_value(sent, message(&sent.title(), shown.as_deref(), &fault));
    finding.explains(value.origin());
    if fault.source.is_none() {
        finding.by_schema(sent.sink.binding());
    }

    advise(finding, &fault, shown.as_deref());
    if let (Some(meant), Some(_)) = (&fault.meant, shown) {
        finding.fix(sent.rewrite(context, &meant.text, meant.safety));
    }
}

/// A stack's `aws:region` and the like.
fn check_provider_settings(context: &Context, report: &mut Report) {
    let providers = ProviderSettings::new(context.project, context.analysis);
    for (place, stack) in context.stacks() {
        for entry in &stack.entries {
            let Some((package, name)) = entry.name.split_once(':') else { continue };
            let Some(setting) = providers.of(package).find_map(|(_, settings)| settings.property(name)) else {
                continue;
            };
            let Some(text) = entry.value.string() else { continue };
            let Some(fault) = against_setting(context, setting, text) else { continue };

            let value = Value::new(ValueKind::String(text.clone()), entry.value.span, Derivation::Literal);
            let shown = context.quote(&value);
            let finding = report.add(value.span, message(&format!("`{}`", entry.name), shown.as_deref(), &fault));
            advise(finding.in_stack(place), &fault, shown.as_deref());
            if let (Some(meant), Some(_)) = (&fault.meant, shown) {
                finding.fix(rewrite(context, &value, &meant.text, meant.safety));
            }
        }
    }
}

fn against_setting(context: &Context, setting: &Property, text: &str) -> Option<Fault> {
    let expected = setting.ty.resolve(context.schemas);
    let given =
        Given { text, may_be_shown: false, property: Some(setting), expected: &expected, schemas: context.schemas };

    let constraints = constraints::of(&setting.owner);
    let own = constraints.iter().filter(|each| *each.path == *setting.name && each.terms().remarks.when.is_empty());
    own.filter_map(|constraint| judge::by_constraint(given, constraint)).next().or_else(|| judge::by_schema(given))
}

/// `shown` is the value, if it may be repeated.
fn message(title: &str, shown: Option<&str>, fault: &Fault) -> String {
    let value = shown.map_or("this value".into(), |text| format!("`{text}`"));
    let sentence = match (&fault.complaint, shown) {
        (Complaint::Refused, _) => format!("{title} cannot be {value}"),
        (Complaint::Unlisted, _) => format!("{value} is not a known value of {title}"),
        (Complaint::Retired, _) => format!("{title} no longer takes {value}"),
        (Complaint::Must(demand), Some(_)) => format!("{title} is {value}, but must {demand}"),
        (Complaint::Must(demand), None) => format!("{title} must {demand}"),
    };
    match fault.source {
        Some(source) => format!("{sentence} ({source})"),
        None => sentence,
    }
}

fn advise(finding: &mut Finding, fault: &Fault, shown: Option<&str>) {
    finding.level(fault.severity);
    // What was meant would give a secret away.
    match &fault.meant {
        Some(meant) if shown.is_some() => finding.suggest(Some(&meant.text)),
        _ => finding.maybe_help(fault.help.clone()),
    };
}
