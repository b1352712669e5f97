//! Holds one known scalar against what is known of its property. JSON is left to `json`.

use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::Value as Json;

use super::described::Description;
use super::{level, slips};
use crate::base::wording;
use crate::diagnostics::{Safety, Severity};
use crate::knowledge::constraints::{self, Constraint, Demand, Format};
use crate::schema::{Property, Schemas, Type};

#[derive(Clone)]
pub struct Fault {
    pub severity: Severity,
    pub complaint: Complaint,
    /// Where the fact comes from, unless from the schema.
    pub source: Option<&'static str>,
    pub help: Option<String>,
    pub meant: Option<Meant>,
    /// Whether the value may be a script or a key, and is not to be repeated.
    pub is_payload: bool,
}

#[derive(Clone)]
pub enum Complaint {
    Refused,
    /// It is not in a list that need not be whole.
    Unlisted,
    Retired,
    /// What the value must be or do, as in "be at most 900".
    Must(String),
}

/// The value to write in its place.
#[derive(Clone)]
pub struct Meant {
    pub text: String,
    pub safety: Safety,
}

/// A known scalar, and what takes it.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub text: &'a str,
    pub may_be_shown: bool,
    /// `None` for a key that the schema leaves open.
    pub property: Option<&'a Property>,
    pub expected: &'a Type,
    pub schemas: &'a dyn Schemas,
}

pub fn by_constraint(given: Given, constraint: &Constraint) -> Option<Fault> {
    let terms = constraint.terms();
    let text = given.text;
    if text.is_empty() {
        return None;
    }

    let mut fault = match &terms.demand {
        Demand::Enum(values) => outside_enum(given, &borrowed(values))?,
        Demand::EnumAnyCase(values) if values.iter().any(|value| value.eq_ignore_ascii_case(text)) => return None,
        Demand::EnumAnyCase(values) => outside_enum(given, &borrowed(values))?,
        Demand::Known(values) => slip_in_open_list(given, &borrowed(values))?,
        Demand::Instead(meant) => Fault::new(Complaint::Refused).meaning(meant.get(text)?),
        Demand::Retired(successors) => retired(successors.get(text)?),
        Demand::Range(bounds) if !bounds.contain(text.parse().ok()?) => Fault::must(format!("be {bounds}")),
        Demand::Length(bounds) if !fits(text, *bounds) => Fault::must(format!("be {bounds} characters long")),
        Demand::Format(format) if !format.accepts(text) => malformed(given, *format)?,
        Demand::Pattern(pattern) if !pattern.matches(text) => {
            Fault { help: Some(format!("it must match `{}`", pattern.source)), ..Fault::new(Complaint::Refused) }
        }
        _ => return None,
    };

    // This comes last, since most values are right and compiling a pattern is slow.
    if terms.remarks.shape.as_ref().is_some_and(|shape| !shape.matches(text)) {
        return None;
    }
    if let Complaint::Must(demand) = &mut fault.complaint {
        demand.push_str(&constraints::condition(terms));
    }
    fault.severity = level(&terms.remarks, fault.severity);
    fault.source = Some(constraint.table.source());
    fault.help = terms.remarks.help.clone().or(fault.help);
    Some(fault)
}

/// Whether [`by_schema`] could find fault with any value of the property.
pub fn has_choices(given: Given) -> bool {
    given.expected.alternatives(given.schemas).iter().any(|alternative| matches!(alternative, Type::Enum(_)))
        || given.property.is_some_and(|property| !Description::of(property).listed().is_empty())
}

/// A slip in an open enum, or a typo of a value that the description lists.
pub fn by_schema(given: Given) -> Option<Fault> {
    const LONGEST_VALUE: usize = 80;
    if given.text.len() > LONGEST_VALUE {
        return None;
    }

    let alternatives = given.expected.alternatives(given.schemas);
    let members = enum_members(&alternatives);
    if !members.is_empty() {
        // Many clouds ignore case.
        if members.iter().any(|member| member.eq_ignore_ascii_case(given.text)) {
            return None;
        }
        return slip_in_open_list(given, &members);
    }

    let description = Description::of(given.property?);
    let listed = description.listed();
    let meant = slips::typo(given.text, &listed)?;
    if description.mentions(given.text) || slips::respelling(given.text, &listed).is_some() || is_free_text(given) {
        return None;
    }
    Some(Fault::new(Complaint::Unlisted).meaning(meant))
}

/// A name may be anything, however near it is to an example.
fn is_free_text(given: Given) -> bool {
    let name = given.property.map_or("", |property| &property.name);
    ["name", "description"].contains(&name) || !matches!(given.expected, Type::String)
}

fn outside_enum(given: Given, values: &[&str]) -> Option<Fault> {
    if values.contains(&given.text) || is_in_schema(given) {
        return None;
    }

    let mut fault = Fault::new(Complaint::Refused);
    if let Some(meant) = slips::respelling(given.text, values) {
        fault.severity = Severity::Error;
        fault.meant = Some(Meant { text: meant.into(), safety: Safety::of_respelling(given.text, meant) });
    } else if let Some(meant) = slips::typo(given.text, values) {
        fault = Fault { severity: Severity::Error, ..fault.meaning(meant) };
    }
    fault.help = Some(format!("use {}", wording::list(nearest_first(given, values), "or")));
    Some(fault)
}

/// A message has room for few of a long list. Their order would hint at a secret.
fn nearest_first<'a>(given: Given, values: &[&'a str]) -> Vec<&'a str> {
    let distance = |value: &str| match (given.text.parse::<f64>(), value.parse::<f64>()) {
        (Ok(written), Ok(number)) => (written - number).abs(),
        _ => 1.0 - strsim::jaro_winkler(given.text, value),
    };
    let mut values = values.to_vec();
    if given.may_be_shown {
        values.sort_by(|left, right| distance(left).total_cmp(&distance(right)));
    }
    values
}

fn slip_in_open_list(given: Given, values: &[&str]) -> Option<Fault> {
    if values.contains(&given.text) {
        return None;
    }
    let name = given.property.map_or("", |property| &property.name);
    let meant = slips::respelling(given.text, values)
        .or_else(|| slips::typo(given.text, values))
        .or_else(|| slips::lacks_prefix(given.text, values))
        .or_else(|| slips::repeats_name(given.text, name, values))?;
    if is_in_schema(given) { None } else { Some(Fault::new(Complaint::Unlisted).meaning(meant)) }
}

/// The user's schema may be newer than a table, and then it is right.
fn is_in_schema(given: Given) -> bool {
    given.property.is_some_and(|property| Description::of(property).names(given.text))
        || enum_members(&given.expected.alternatives(given.schemas)).contains(&given.text)
}

/// The values of a type that is an enum or any string.
fn enum_members(alternatives: &[Type]) -> Vec<&str> {
    let mut members = Vec::new();
    for alternative in alternatives {
        if let Type::Enum(choices) = alternative {
            members.extend(choices.values.iter().filter_map(|(value, _)| Json::as_str(value)));
        }
    }
    members
}

fn retired(successor: &str) -> Fault {
    Fault { help: Some(format!("move to `{successor}`")), ..Fault::new(Complaint::Retired) }
}

/// Some providers count bytes and some characters, so both must be out of bounds.
fn fits(text: &str, bounds: constraints::Bounds) -> bool {
    bounds.contain(text.len() as f64) || bounds.contain(text.chars().count() as f64)
}

fn malformed(given: Given, format: Format) -> Option<Fault> {
    if is_in_schema(given) {
        return None;
    }
    let mut fault = Fault::must(format!("be {}", format.noun()));
    fault.help = Some(format.advice());
    fault.is_payload = format == Format::Base64;

    let is_block = matches!(format, Format::Network | Format::CidrV4 | Format::CidrV6);
    if format.is_settled() || (is_block && !Format::Cidr.accepts(given.text)) {
        fault.severity = Severity::Error;
    }
    // A network and one host are far apart, and only the author knows which is meant.
    if given.may_be_shown && (is_block || format == Format::Cidr) {
        if let Ok(block) = given.text.parse::<IpNet>()
            && format == Format::Network
        {
            fault.help = Some(format!(
                "write `{}` for the network, or `{}` for one host",
                block.trunc(),
                IpNet::from(block.addr())
            ));
        } else if let Ok(host) = given.text.parse::<IpAddr>() {
            fault.help = Some(format!("add a prefix length: `{}` is this host alone", IpNet::from(host)));
        }
    }
    Some(fault)
}

fn borrowed(values: &[String]) -> Vec<&str> {
    values.iter().map(String::as_str).collect()
}

impl Fault {
    fn new(complaint: Complaint) -> Self {
        Self { severity: Severity::Warning, complaint, source: None, help: None, meant: None, is_payload: false }
    }

    pub fn must(demand: String) -> Self {
        Self::new(Complaint::Must(demand))
    }

    fn meaning(self, text: &str) -> Self {
        Self { meant: Some(Meant { text: text.into(), safety: Safety::Unsafe }), ..self }
    }
}
