//! Ranges that end before they begin.

use std::net::IpAddr;

use foldhash::HashSet;

use crate::analysis::SentPart;
use crate::diagnostics::{Finding, Safety, Severity};
use crate::knowledge::constraints::{Constraint, Demand};
use crate::knowledge::networks::{ADDRESS_ENDS, Ends, PORT_ENDS, PORT_RANGES, PROTOCOL_INPUTS, has_ports};
use crate::rules::constraints::{constrained, holds_for, level};
use crate::rules::{Context, Presence, Report, Sent};

pub fn check(context: &Context, report: &mut Report) {
    let mut ranges = Ranges { context, report, told: HashSet::default() };
    for (object, constraints) in constrained(context) {
        for field in object.children() {
            ranges.check_field(object, field);
        }
        for constraint in constraints.iter().filter(|constraint| constraint.is_on_values()) {
            ranges.check_constraint(object, constraint);
        }
    }
}

struct Ranges<'a, 'r> {
    context: &'a Context<'a>,
    report: &'r mut Report,
    /// A minimum above its maximum also puts what lies between them out of bounds.
    told: HashSet<*const SentPart>,
}

impl Ranges<'_, '_> {
    fn check_field(&mut self, object: Sent, field: Sent) {
        let Some(name) = field.part.name() else { return };
        let last_of = |all: &[Ends]| object.child(all.iter().find(|ends| *ends.first == **name)?.last);

        if let Some(last) = last_of(&PORT_ENDS)
            && is_above(field, last)
            && is_about_ports(object)
        {
            self.tell(field, last, "");
        }
        if let Some(last) = last_of(&ADDRESS_ENDS)
            && let (Some(from), Some(to)) = (address(field), address(last))
            && from.is_ipv4() == to.is_ipv4()
            && from > to
        {
            self.tell(field, last, "");
        }
        if PORT_RANGES.contains(&&**name) {
            for range in field.each() {
                self.check_text(range);
            }
        }
    }

    /// A range of ports such as `8000-8080`.
    fn check_text(&mut self, range: Sent) {
        let Some(text) = range.text() else { return };
        let Some((first, last)) = text.split_once('-') else { return };
        let (Ok(first), Ok(last)) = (first.parse::<u16>(), last.parse::<u16>()) else { return };
        if first <= last {
            return;
        }

        let finding = self.report.about_value(range, format!("{} ends before it begins", range.title()));
        finding.help("write the lower port first");
        if self.context.quote(range.value()).is_some() {
            finding.fix(range.rewrite(self.context, &format!("{last}-{first}"), Safety::Unsafe));
        }
    }

    fn check_constraint(&mut self, object: Sent, constraint: &Constraint) {
        let terms = constraint.terms();
        let Demand::NotAbove(path) = &terms.demand else { return };
        for own in object.select(constraint.path).into_iter().filter(|own| own.number().is_some()) {
            let Some(bound) = counterpart(own, constraint.path, path) else { continue };
            if !is_above(own, bound) || !holds_for(&terms.remarks, object) || is_exempt(own) {
                continue;
            }
            if terms.remarks.shape.as_ref().zip(bound.text()).is_some_and(|(shape, text)| !shape.matches(&text)) {
                continue;
            }

            if let Some(finding) = self.tell(own, bound, &format!(" ({})", constraint.table.source())) {
                finding.level(level(&terms.remarks, Severity::Error)).maybe_help(terms.remarks.help.as_ref());
            }
        }
    }

    fn tell(&mut self, first: Sent, last: Sent, source: &str) -> Option<&mut Finding> {
        let parts = [first, last].map(|end| std::ptr::from_ref(end.part));
        if parts.iter().any(|part| self.told.contains(part)) {
            return None;
        }
        self.told.extend(parts);

        let [lower, upper] = [first, last].map(|end| match self.context.quote(end.value()) {
            Some(text) => format!("{} ({text})", end.title()),
            None => end.title(),
        });
        let finding = self.report.about_value(first, format!("{lower} is above {upper}{source}"));
        finding.related(last.part.site, "the upper end").help("lower the one, or raise the other");
        Some(finding.caused_by(last.value()))
    }
}

/// What `other` leads to in the same items of lists as `own`, which `path` led to.
fn counterpart<'a>(own: Sent<'a>, path: &str, other: &str) -> Option<Sent<'a>> {
    let shared = path.split('.').zip(other.split('.')).take_while(|(left, right)| left == right).count();
    let mut holder = own;
    for _ in path.split('.').skip(shared) {
        while holder.part.name().is_none() {
            holder = holder.parent()?;
        }
        holder = holder.parent()?;
    }

    let rest: Vec<&str> = other.split('.').skip(shared).collect();
    if let [only] = holder.select(&rest.join("."))[..] { Some(only) } else { None }
}

/// A negative bound stands for none.
fn is_above(first: Sent, last: Sent) -> bool {
    first.number().zip(last.number()).is_some_and(|(first, last)| first > last && last >= 0.0)
}

fn is_exempt(own: Sent) -> bool {
    let is_port = own.part.name().is_some_and(|name| PORT_ENDS.iter().any(|ends| *ends.first == **name));
    is_port && !own.parent().is_some_and(is_about_ports)
}

fn is_about_ports(object: Sent) -> bool {
    PROTOCOL_INPUTS.iter().all(|input| match object.presence(input) {
        Presence::Set(protocol) => protocol.text().is_some_and(|text| has_ports(&text)),
        Presence::Unset => true,
        Presence::Unclear => false,
    })
}

fn address(sent: Sent) -> Option<IpAddr> {
    sent.text()?.parse().ok()
}
