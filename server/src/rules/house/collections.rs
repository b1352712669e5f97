//! The keywords for lists and for mappings.

use foldhash::HashSet;
use serde_json::Value as Json;

use super::datum::{Datum, Object};
use super::equality::canonical;
use super::judge::Judge;
use super::verdict::{Complaint, Evidence, Verdict};
use crate::syntax::json_schema::{JsonKind, Keyword, Name, Properties, SchemaId};

impl<'a> Judge<'a> {
    pub fn list<'d>(&self, keyword: &'a Keyword, list: &'d Datum<'d>, items: &'d [Datum<'d>]) -> Verdict<'d>
    where
        'a: 'd,
    {
        match *keyword {
            Keyword::Size(JsonKind::Array, bound) => {
                Verdict::of_test(Some(bound.allows(items.len() as f64)), list, keyword)
            }
            Keyword::Items { ref first, rest } => {
                let judged = |(index, item)| Some(self.judge(first.get::<usize>(index).copied().or(rest)?, item));
                items.iter().enumerate().filter_map(judged).fold(Verdict::TRIVIAL, Verdict::and)
            }
            Keyword::Contains { schema, least, most } => {
                let verdicts: Vec<Verdict> = items.iter().map(|item| self.judge(schema, item)).collect();
                let sure = verdicts.iter().filter(|verdict| verdict.holds()).count();
                let possible = verdicts.iter().filter(|verdict| !matches!(verdict, Verdict::Fails(_))).count();
                let most = most.unwrap_or(usize::MAX);
                if possible < least || sure > most {
                    Verdict::breach(list, Complaint::Fails(keyword))
                } else if sure < least || possible > most {
                    Verdict::Unknown
                } else {
                    verdicts.into_iter().filter(Verdict::holds).take(least).fold(Verdict::TRIVIAL, Verdict::and)
                }
            }
            Keyword::UniqueItems => unique(items),
            _ => Verdict::TRIVIAL,
        }
    }

    pub fn object<'d>(&self, keyword: &'a Keyword, datum: &'d Datum<'d>, object: &'d Object<'d>) -> Verdict<'d>
    where
        'a: 'd,
    {
        match keyword {
            Keyword::Size(JsonKind::Object, bound) => {
                let fewest = object.fields.iter().filter(|(_, field)| !field.may_be_absent).count() as f64;
                let most = if object.is_open { f64::INFINITY } else { object.fields.len() as f64 };
                let outcome = bound.allows(fewest);
                Verdict::of_test(Some(outcome).filter(|_| outcome == bound.allows(most)), datum, keyword)
            }
            Keyword::Required(names) => required(names, datum, object),
            Keyword::Properties(properties) => self.properties(properties, object),
            Keyword::PropertyNames(schema) => {
                let verdicts =
                    object.fields.iter().map(|(name, field)| if_present(self.name(*schema, name, field), field));
                verdicts.fold(self.of_unseen(*schema, object), Verdict::and)
            }
            Keyword::Dependent(name, schema) => match object.get(&name.text) {
                Some(field) => {
                    if_present(self.judge(*schema, datum).given(&[Evidence { datum: field, is_presence: true }]), field)
                }
                None if object.is_open => self.judge(*schema, datum).in_doubt(),
                None => Verdict::TRIVIAL,
            },
            _ => Verdict::TRIVIAL,
        }
    }

    fn properties<'d>(&self, properties: &'a Properties, object: &'d Object<'d>) -> Verdict<'d>
    where
        'a: 'd,
    {
        let Properties { named, by_pattern, others } = properties;
        let mut verdict = Verdict::TRIVIAL;
        for (name, schema) in named {
            verdict = verdict.and(match object.get(&name.text) {
                Some(field) => if_present(self.judge(*schema, field), field),
                None => self.of_unseen(*schema, object),
            });
        }
        if by_pattern.is_empty() && others.is_none() {
            return verdict;
        }

        let names: HashSet<&str> = named.iter().map(|(name, _)| &*name.text).collect();
        for (name, field) in &object.fields {
            let key = Json::from(&**name);
            let matching = by_pattern.iter().filter(|(pattern, _)| self.accepts(pattern, &key) == Some(true));
            let mut schemas: Vec<SchemaId> = matching.map(|(_, schema)| *schema).collect();
            if schemas.is_empty() && !names.contains(&**name) {
                schemas.extend(others);
            }
            for schema in schemas {
                verdict = verdict.and(if_present(self.judge(schema, field), field));
            }
        }

        let for_any_key = by_pattern.iter().map(|(_, schema)| schema).chain(others);
        for_any_key.map(|&schema| self.of_unseen(schema, object)).fold(verdict, Verdict::and)
    }

    fn name<'d>(&self, schema: SchemaId, name: &str, field: &'d Datum<'d>) -> Verdict<'d>
    where
        'a: 'd,
    {
        let key = Datum::name_of(field, name);
        match self.judge(schema, &key) {
            Verdict::Holds(_) => Verdict::TRIVIAL,
            Verdict::Unknown => Verdict::Unknown,
            Verdict::Fails(breaches) => {
                let failed = |own: &&Keyword| {
                    breaches
                        .iter()
                        .any(|breach| matches!(breach.complaint, Complaint::Fails(it) if std::ptr::eq(it, *own)))
                };
                Verdict::breach(field, Complaint::BadName(self.keywords(schema).iter().find(failed)))
            }
        }
    }

    /// For the fields that an open object may have.
    fn of_unseen<'d>(&self, schema: SchemaId, object: &Object) -> Verdict<'d> {
        if object.is_open && !self.keywords(schema).is_empty() { Verdict::Unknown } else { Verdict::TRIVIAL }
    }
}

/// For a schema that applies only if `field` is there.
fn if_present<'d>(verdict: Verdict<'d>, field: &Datum) -> Verdict<'d> {
    if field.may_be_absent { verdict.in_doubt() } else { verdict }
}

fn required<'d>(names: &'d [Name], datum: &'d Datum<'d>, object: &'d Object<'d>) -> Verdict<'d> {
    let mut verdict = Verdict::TRIVIAL;
    let mut lacking = Vec::new();
    for name in names {
        match object.get(&name.text) {
            Some(field) if !field.may_be_absent => {
                verdict = verdict.and(Verdict::Holds(vec![Evidence { datum: field, is_presence: true }]));
            }
            None if !object.is_open => lacking.push(&*name.text),
            _ => verdict = Verdict::Unknown,
        }
    }
    if lacking.is_empty() { verdict } else { Verdict::breach(datum, Complaint::Lacks(lacking)) }
}

fn unique<'d>(items: &'d [Datum<'d>]) -> Verdict<'d> {
    let mut verdict = Verdict::TRIVIAL;
    let mut seen = HashSet::default();
    for item in items {
        verdict = verdict.and(match canonical(item).map(|text| seen.insert(text)) {
            Some(false) => Verdict::breach(item, Complaint::Repeats),
            None if items.len() > 1 => Verdict::Unknown,
            _ => Verdict::TRIVIAL,
        });
    }
    verdict
}
