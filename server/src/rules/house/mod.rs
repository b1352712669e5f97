//! House rules: a repository's own JSON Schemas, held against each resource's inputs and options.

mod collections;
mod datum;
mod default_tags;
mod equality;
mod judge;
mod options;
mod subjects;
mod verdict;
mod wording;

use datum::Datum;
use judge::Judge;
use subjects::Subject;
use verdict::{Breach, Complaint, Verdict};
use wording::{Section, Wording};

use super::{Context, Report};
use crate::diagnostics::house::HouseRule;
use crate::diagnostics::{Finding, Severity};
use crate::syntax::json_schema::UserSchema;

/// One report for each rule.
pub(super) fn check(context: &Context) -> Vec<Report> {
    let rules = &context.house_rules.usable;
    let mut checks: Vec<Check> =
        rules.iter().map(|rule| Check { context, rule, report: Report::new(rule.rule), has_given_up: false }).collect();
    if !checks.is_empty() {
        subjects::for_each(context, |subject| checks.iter_mut().for_each(|check| check.resource(subject)));
    }
    checks.into_iter().map(|check| check.report).collect()
}

struct Check<'a> {
    context: &'a Context<'a>,
    rule: &'a HouseRule,
    report: Report,
    has_given_up: bool,
}

impl Check<'_> {
    fn resource(&mut self, subject: &Subject) {
        let rule = self.rule;
        let token = &subject.instance.handle.token;
        if self.has_given_up || !rule.holds_in(subject.stack) || !rule.types.iter().any(|ty| ty.matches_token(token)) {
            return;
        }
        if let Some(schema) = &rule.inputs {
            self.section(subject, schema, subject.inputs(), Section::Inputs);
        }
        if let Some(schema) = &rule.options {
            self.section(subject, schema, subject.options(), Section::Options);
        }
    }

    fn section(&mut self, subject: &Subject, schema: &UserSchema, whole: &Datum, section: Section) {
        let name = &subject.outcome.declaration.name;
        let Some(verdict) = Judge::verdict(schema, whole) else {
            self.has_given_up = true;
            let message = format!("this rule takes too many steps on `{name}`, and is not checked from here on");
            let finding = self.report.add_in(subject.outcome, subject.outcome.declaration.key, message);
            finding.level(Severity::Warning).help("use fewer `$ref`s within alternatives, or a simpler pattern");
            return;
        };
        let Verdict::Fails(breaches) = verdict else { return };

        let wording = Wording { context: self.context, resource: name, section };
        for mut breach in breaches {
            if section == Section::Options || self.keep_what_can_be_set(&mut breach, subject) {
                self.tell(subject, &breach, wording);
            }
        }
    }

    /// A pattern such as `aws:rds:*` also matches types that take no `tags`, and no one could give them any.
    /// Says whether something is left of the breach.
    fn keep_what_can_be_set(&self, breach: &mut Breach, subject: &Subject) -> bool {
        let handle = &subject.instance.handle;
        let is_named = || self.rule.types.iter().any(|ty| ty.is_exact() && ty.matches_token(&handle.token));
        match (&mut breach.complaint, &handle.member) {
            (Complaint::Lacks(names), Some(member)) if breach.at.is_whole() && !is_named() => {
                names.retain(|name| member.inputs.property(name).is_some());
                !names.is_empty()
            }
            (Complaint::FitsNone(alternatives), _) => {
                alternatives.retain_mut(|alternative| self.keep_what_can_be_set(alternative, subject));
                !alternatives.is_empty()
            }
            _ => true,
        }
    }

    fn tell(&mut self, subject: &Subject, breach: &Breach, wording: Wording) {
        let is_for_caller = wording.section == Section::Options && options::is_for_caller_to_set(breach);
        let resource = if is_for_caller { &subject.instance.handle.key } else { wording.resource };
        let cause = Wording { resource, ..wording }.cause(breach);
        let message = wording::after_sentence(&self.rule.message, &cause);
        let finding = place(&mut self.report, subject, breach, message);
        finding.detail = cause;
        for ground in &breach.grounds {
            ground.datum.blame(finding);
        }

        let Some(user) = subject.outermost_user else { return };
        if is_for_caller {
            finding.move_to(user.key, "the component makes it here");
        } else if !finding.blames_caller() {
            finding.related(user.key, "the component is used here");
        }
    }
}

fn place<'r>(report: &'r mut Report, subject: &Subject, breach: &Breach, message: String) -> &'r mut Finding {
    let datum = breach.at;
    let is_about_key = breach.is_about_key();
    let finding = match datum.sent {
        Some(sent) if is_about_key => report.about_key(sent, message),
        Some(sent) => report.about_value(sent, message),
        None if is_about_key => report.add_in(subject.outcome, datum.key_site, message),
        None => report.add_in(subject.outcome, datum.site, message),
    };
    if datum.sent.is_none() && !datum.is_whole() && !datum.site.contains(datum.value.origin()) {
        finding.related(datum.value.origin(), "it comes from here");
    }
    if !is_about_key {
        datum.blame(finding);
    }
    finding
}
