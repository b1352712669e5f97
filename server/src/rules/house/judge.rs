//! Holds a datum against a schema, in Kleene's logic of true, false and unknown.

use std::cell::Cell;

use foldhash::HashSet;
use serde_json::Value as Json;

use super::datum::{Content, Datum};
use super::equality::is_among;
use super::verdict::{Breach, Complaint, Evidence, Verdict};
use crate::syntax::json_schema::{JsonKind, Keyword, ScalarTest, SchemaId, UserSchema};

/// Only `$ref`s make a subschema meet a value more than once, and they can do so exponentially often.
const MEETINGS: usize = 64;
/// Subschemas within subschemas, through `$ref`s.
const DEEPEST: usize = 400;

pub struct Judge<'a> {
    schema: &'a UserSchema,
    /// 0 once it has given up.
    steps_left: Cell<usize>,
    depth: Cell<usize>,
}

impl<'a> Judge<'a> {
    /// `None` if it takes too many steps.
    pub fn verdict(schema: &'a UserSchema, whole: &'a Datum<'a>) -> Option<Verdict<'a>> {
        let steps = schema.size().saturating_mul(whole.size()).saturating_mul(MEETINGS);
        let judge = Self { schema, steps_left: Cell::new(steps), depth: Cell::new(0) };
        let verdict = judge.judge(UserSchema::ROOT, whole);
        if judge.steps_left.get() == 0 { None } else { Some(verdict) }
    }

    pub fn keywords(&self, id: SchemaId) -> &'a [Keyword] {
        self.schema.keywords(id)
    }

    pub fn judge<'d>(&self, id: SchemaId, datum: &'d Datum<'d>) -> Verdict<'d>
    where
        'a: 'd,
    {
        let depth = self.depth.get();
        self.steps_left.update(|left| if depth > DEEPEST { 0 } else { left.saturating_sub(1) });
        if self.steps_left.get() == 0 {
            return Verdict::Unknown;
        }

        self.depth.set(depth + 1);
        let verdicts = self.keywords(id).iter().map(|keyword| self.keyword(keyword, datum));
        let verdict = verdicts.fold(Verdict::TRIVIAL, Verdict::and);
        self.depth.set(depth);
        verdict
    }

    fn keyword<'d>(&self, keyword: &'a Keyword, datum: &'d Datum<'d>) -> Verdict<'d>
    where
        'a: 'd,
    {
        let each = |ids: &[SchemaId]| ids.iter().map(|&id| self.judge(id, datum)).collect::<Vec<_>>();
        match (keyword, &datum.content) {
            (Keyword::Never, _) => Verdict::breach(datum, Complaint::Forbidden),
            (Keyword::AllOf(ids), _) => each(ids).into_iter().fold(Verdict::TRIVIAL, Verdict::and),
            (Keyword::AnyOf(ids), _) => any_of(each(ids), datum),
            (Keyword::OneOf(ids), _) => one_of(each(ids), datum),
            (Keyword::Not(id), _) => not(self.judge(*id, datum), datum),
            (&Keyword::If { condition, then, otherwise }, _) => {
                let branch = |id: Option<SchemaId>| id.map_or(Verdict::TRIVIAL, |id| self.judge(id, datum));
                match self.judge(condition, datum) {
                    Verdict::Holds(grounds) => branch(then).given(&grounds),
                    Verdict::Fails(breaches) => branch(otherwise).given(&as_evidence(&breaches)),
                    Verdict::Unknown => either(branch(then), branch(otherwise), datum),
                }
            }

            (_, Content::Unknown) => Verdict::Unknown,
            (Keyword::Type(kinds), _) => match kinds.iter().any(|&kind| is_of_kind(datum, kind)) {
                true => Verdict::TRIVIAL,
                false => Verdict::breach(datum, Complaint::Fails(keyword)),
            },
            (Keyword::Among(values), _) => Verdict::of_test(is_among(datum, values), datum, keyword),
            (_, Content::Scalar(forms)) => self.scalar(keyword, datum, forms),
            (_, Content::List(items)) => self.list(keyword, datum, items),
            (_, Content::Object(object)) => self.object(keyword, datum, object),
        }
    }

    fn scalar<'d>(&self, keyword: &'d Keyword, datum: &'d Datum<'d>, forms: &[Json]) -> Verdict<'d> {
        let text = forms.iter().find(|form| form.is_string());
        let number = forms.iter().find(|form| form.is_number());
        let outcome = match keyword {
            Keyword::Scalar(test) if test.argument.is_number() => number.map(|number| self.accepts(test, number)),
            Keyword::Scalar(test) => text.map(|text| self.accepts(test, text)),
            Keyword::Range(bound) => number.and_then(Json::as_f64).map(|number| Some(bound.allows(number))),
            Keyword::Size(JsonKind::String, bound) => {
                text.and_then(Json::as_str).map(|text| Some(bound.allows(text.chars().count() as f64)))
            }
            _ => None,
        };
        outcome.map_or(Verdict::TRIVIAL, |outcome| Verdict::of_test(outcome, datum, keyword))
    }

    pub fn accepts(&self, test: &ScalarTest, scalar: &Json) -> Option<bool> {
        let outcome = if self.steps_left.get() == 0 { None } else { test.accepts(scalar) };
        if outcome.is_none() {
            self.steps_left.set(0);
        }
        outcome
    }
}

fn is_of_kind(datum: &Datum, kind: JsonKind) -> bool {
    match &datum.content {
        Content::Scalar(forms) => forms.iter().any(|form| kind.includes(form)),
        Content::List(_) => kind == JsonKind::Array,
        Content::Object(_) => kind == JsonKind::Object,
        Content::Unknown => false,
    }
}

fn any_of<'d>(verdicts: Vec<Verdict<'d>>, datum: &'d Datum<'d>) -> Verdict<'d> {
    let mut failures = Vec::new();
    let mut is_in_doubt = false;
    for verdict in verdicts {
        match verdict {
            Verdict::Holds(_) => return verdict,
            Verdict::Unknown => is_in_doubt = true,
            Verdict::Fails(breaches) => failures.push(breaches),
        }
    }
    if is_in_doubt { Verdict::Unknown } else { fits_none(failures, datum) }
}

fn one_of<'d>(verdicts: Vec<Verdict<'d>>, datum: &'d Datum<'d>) -> Verdict<'d> {
    match verdicts.iter().filter(|verdict| verdict.holds()).count() {
        2.. => {
            let held = verdicts.into_iter().filter(Verdict::holds).fold(Verdict::TRIVIAL, Verdict::and);
            let grounds = if let Verdict::Holds(grounds) = held { grounds } else { Vec::new() };
            Verdict::breach(datum, Complaint::FitsSeveral).given(&grounds)
        }
        _ if verdicts.iter().any(|verdict| matches!(verdict, Verdict::Unknown)) => Verdict::Unknown,
        _ => any_of(verdicts, datum),
    }
}

/// One of two schemas applies, and which is not known.
fn either<'d>(one: Verdict<'d>, other: Verdict<'d>, datum: &'d Datum<'d>) -> Verdict<'d> {
    match (one, other) {
        (Verdict::Holds(_), Verdict::Holds(_)) => Verdict::TRIVIAL,
        (Verdict::Fails(one), Verdict::Fails(other)) => fits_none(vec![one, other], datum),
        _ => Verdict::Unknown,
    }
}

fn fits_none<'d>(mut failures: Vec<Vec<Breach<'d>>>, datum: &'d Datum<'d>) -> Verdict<'d> {
    // An alternative for another type of value is not the one that was meant.
    let is_of_other_type = |breach: &Breach| {
        std::ptr::eq(breach.at, datum) && matches!(breach.complaint, Complaint::Fails(Keyword::Type(_)))
    };
    let is_meant = |breaches: &Vec<Breach>| !breaches.iter().any(is_of_other_type);
    if failures.iter().any(is_meant) {
        failures.retain(is_meant);
    }
    if failures.len() == 1 {
        return Verdict::Fails(failures.remove(0));
    }

    let firsts: Vec<Breach> = failures.into_iter().filter_map(|breaches| breaches.into_iter().next()).collect();
    let at = match &firsts[..] {
        [first, rest @ ..] if rest.iter().all(|other| std::ptr::eq(other.at, first.at)) => first.at,
        _ => datum,
    };
    let grounds = as_evidence(&firsts);
    Verdict::breach(at, Complaint::FitsNone(firsts)).given(&grounds)
}

fn not<'d>(verdict: Verdict<'d>, datum: &'d Datum<'d>) -> Verdict<'d> {
    let evidence = match verdict {
        Verdict::Unknown => return Verdict::Unknown,
        Verdict::Fails(breaches) => return Verdict::Holds(as_evidence(&breaches)),
        Verdict::Holds(evidence) => smallest(evidence),
    };
    let breach = match evidence[..] {
        [Evidence { datum, is_presence: true }] => Verdict::breach(datum, Complaint::Forbidden),
        [Evidence { datum, .. }] => Verdict::breach(datum, Complaint::Refused(Vec::new())),
        _ => Verdict::breach(datum, Complaint::Refused(evidence.clone())),
    };
    if evidence.len() == 1 { breach } else { breach.given(&evidence) }
}

fn as_evidence<'d>(breaches: &[Breach<'d>]) -> Vec<Evidence<'d>> {
    breaches.iter().filter_map(Breach::as_evidence).collect()
}

/// Each part once, and none for being there if its value, or a part of it, counts too.
pub fn smallest(mut evidence: Vec<Evidence>) -> Vec<Evidence> {
    let mut implied = HashSet::<&str>::default();
    for Evidence { datum, is_presence } in &evidence {
        let path = datum.path.as_str();
        implied.extend(path.match_indices(['.', '[']).map(|(end, _)| &path[..end]));
        if !is_presence {
            implied.insert(path);
        }
    }

    let mut told = HashSet::default();
    evidence.retain(|&Evidence { datum, is_presence }| {
        !(is_presence && implied.contains(datum.path.as_str())) && told.insert(datum.path.as_str())
    });
    evidence
}
