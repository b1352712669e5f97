//! JSON in strings that does not parse.

mod scan;

use foldhash::HashSet;

use super::{constrained, holds_for};
use crate::analysis::{SentPart, StringPiece, Value};
use crate::base::Span;
use crate::knowledge::constraints::{self, Constraint, Demand, Format};
use crate::knowledge::{iam, json_inputs};
use crate::rules::{Context, Report, Sent};
use crate::syntax::interpolation::{self, Piece};
use scan::{Flaw, HOLE};

pub fn check(context: &Context, report: &mut Report) {
    let mut judged: HashSet<*const SentPart> = HashSet::default();
    let mut judge = |sent: Sent, is_meant_as_json: &dyn Fn(&[u8]) -> bool| {
        if let Some(text) = text_with_holes(sent)
            && is_meant_as_json(&text)
            && judged.insert(sent.part)
            && let Some(flaw) = scan::first_flaw(&text)
        {
            tell(context, report, sent, &text, &flaw);
        }
    };

    for (object, constraints) in constrained(context) {
        for constraint in constraints.iter().filter(|constraint| may_demand_json(constraint)) {
            for sent in object.select(constraint.path).into_iter().flat_map(Sent::each) {
                judge(sent, &|text| demands_json(constraint, text) && holds_for(&constraint.terms().remarks, object));
            }
        }
    }

    for resource in context.resources() {
        let kind = resource.kind();
        for path in iam::inputs_of(kind).map(|input| input.path).chain(json_inputs::of(kind)) {
            for sent in resource.inputs.select(path) {
                judge(sent, &starts_as_json);
            }
        }
    }
}

pub fn starts_as_json(text: &[u8]) -> bool {
    matches!(text.trim_ascii_start().first(), Some(b'{' | b'['))
}

/// Whether a table has an input's text judged here, however it starts.
pub fn is_demanded_by_table(sent: Sent) -> bool {
    let Some(text) = text_with_holes(sent) else { return false };
    let mut path = String::new();
    for (inner, holder) in sent.sink.ancestry(sent.part).zip(sent.sink.ancestry(sent.part).skip(1)) {
        if let Some(name) = inner.name() {
            path = if path.is_empty() { name.to_string() } else { format!("{name}.{path}") };
        }
        let Some(object) = (Sent { part: holder, ..sent }).object() else { continue };
        if constraints::of(&object.owner).iter().any(|each| each.path == path && demands_json(each, &text)) {
            return true;
        }
    }
    false
}

fn may_demand_json(constraint: &Constraint) -> bool {
    constraint.is_on_values() && matches!(constraint.terms().demand, Demand::Format(Format::Json | Format::JsonOrYaml))
}

fn demands_json(constraint: &Constraint, text: &[u8]) -> bool {
    let terms = constraint.terms();
    let is_json = match terms.demand {
        Demand::Format(Format::Json) => true,
        Demand::Format(Format::JsonOrYaml) => text.trim_ascii_start().starts_with(b"{"),
        _ => false,
    };
    is_json && terms.remarks.shape.as_ref().is_none_or(|shape| shape.matches(&String::from_utf8_lossy(text)))
}

/// What is known of a string, unless it is empty or starts with what is not known.
fn text_with_holes(sent: Sent) -> Option<Vec<u8>> {
    let value = sent.value();
    if sent.part.is_faulty() || value.read_from().is_some() {
        return None;
    }

    let mut text = value.string().map(|text| text.as_bytes().to_vec()).unwrap_or_default();
    for piece in value.pieces().into_iter().flat_map(|pieces| pieces.iter()) {
        match piece {
            StringPiece::Text(known) => text.extend(known.bytes()),
            StringPiece::Gap { .. } => text.push(HOLE),
        }
    }
    if *text.trim_ascii_start().first()? == HOLE { None } else { Some(text) }
}

fn tell(context: &Context, report: &mut Report, sent: Sent, text: &[u8], flaw: &Flaw) {
    let value = sent.value();
    let mut message = format!("{} is not valid JSON: {}", sent.title(), flaw.cause.description());

    let finding = match place_in_source(context, value, flaw) {
        Some(span) => {
            let finding = report.add_in(sent.outcome, span, message).caused_by(value);
            if !sent.is_written_in_place() {
                finding.related(sent.part.site, "it is used here");
            }
            finding
        }
        None => {
            if text.contains(&b'\n') && !text.contains(&HOLE) {
                let line = text[..flaw.range.start].split(|byte| *byte == b'\n').count();
                message.push_str(&format!(", on line {line} of the JSON"));
            }
            report.about_value(sent, message)
        }
    };
    finding.help(flaw.cause.advice());
}

/// Where the flaw is written, if it is in the string's own text and not in what a reference brings.
fn place_in_source(context: &Context, value: &Value, flaw: &Flaw) -> Option<Span> {
    let origin = value.origin();
    let steps = context.source(origin).steps_to(origin);
    let scalar = steps.last().map(|step| step.node()).filter(|node| node.span == origin)?.scalar()?;

    let mut text = scalar.text.as_bytes().to_vec();
    for piece in interpolation::parse(&scalar.text).unwrap_or_default() {
        if let Piece::Access { range, .. } = piece {
            text[range].fill(HOLE);
        }
    }
    let written = scan::first_flaw(&text).filter(|written| written.cause == flaw.cause)?;
    let range = scalar.text.floor_char_boundary(written.range.start)..scalar.text.ceil_char_boundary(written.range.end);
    Some(scalar.locate(origin, range))
}
