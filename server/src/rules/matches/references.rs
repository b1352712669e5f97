//! Names that must be among those that are declared.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::parts::{Found, Part};
use super::scopes::Known;
use crate::base::{NameIndex, names, wording};
use crate::diagnostics::{Finding, Severity};
use crate::knowledge::matching::Names;
use crate::rules::{Context, Report};

/// How many of the declared names a finding draws on, besides those that are near the one that is written.
const MOST_LISTED: usize = 100;

pub fn check(context: &Context, report: &mut Report, resource: &Known) {
    for reference in resource.matches.references {
        let names = &reference.names;
        for holder in resource.holders(reference.places, reference.holders) {
            let uses = holder.find(names.uses);
            if uses.parts.is_empty() {
                continue;
            }
            let Some(declared) = Declared::in_all(&[holder], names) else { continue };

            let misses = declared.misses(&uses);
            for &miss in &misses {
                declared.tell(context, report, miss, names.noun);
            }
            // A wrong use leaves the name that it was meant as unused.
            if misses.is_empty() {
                declared.check_all_are_used(context, report, &uses);
            }
        }
    }
}

/// All the names that a use may have.
pub struct Declared<'a> {
    parts: Vec<Part<'a>>,
    /// The first place in `parts` of each name.
    known: HashMap<String, usize>,
    near: OnceCell<NameIndex<String>>,
    names: &'static Names,
}

impl<'a> Declared<'a> {
    /// `None` if there may be others.
    pub fn in_all(holders: &[Part<'a>], names: &'static Names) -> Option<Self> {
        let mut declared = Self { parts: Vec::new(), known: HashMap::default(), near: OnceCell::new(), names };
        for holder in holders {
            if !holder.find(names.unless).is_nothing() {
                return None;
            }
            let found = holder.find(names.among);
            for (name, place) in found.names()?.into_iter().zip(declared.parts.len()..) {
                declared.known.entry(name.into()).or_insert(place);
            }
            declared.parts.extend(found.parts);
        }
        if declared.parts.is_empty() && !names.needs_declarations { None } else { Some(declared) }
    }

    pub fn misses<'u>(&self, uses: &Found<'u>) -> Vec<Part<'u>> {
        let is_miss = |name: &str| {
            let is_number = self.names.takes_numbers && name.parse::<f64>().is_ok();
            let needs_none = name.is_empty() || is_number || self.names.reserved.contains(&name);
            !needs_none && !self.known.contains_key(name)
        };
        uses.parts.iter().copied().filter(|part| part.name().is_some_and(|name| is_miss(&name))).collect()
    }

    pub fn tell<'r>(&self, context: &Context, report: &'r mut Report, miss: Part, noun: &str) -> &'r mut Finding {
        let finding = miss.report(report, format!("{} matches no {noun}", miss.title(context)));
        finding.level(if self.names.is_refused { Severity::Error } else { Severity::Warning });

        let compared = self.compared_with(miss);
        let mut shown: Vec<String> = compared.iter().filter_map(|part| part.shown(context)).collect();
        shown.sort();
        shown.dedup();
        let written = miss.shown(context).filter(|name| name.parse::<f64>().is_err());
        let meant = written.and_then(|written| names::related(&written, shown.iter().map(String::as_str)));

        let declaration = compared.iter().find(|part| meant.is_none() || part.name().as_deref() == meant);
        if let Some(declaration) = declaration {
            finding.related(declaration.origin(), "this one is declared");
        }
        match meant {
            Some(meant) => finding.suggest(Some(meant)).fix(miss.rewrite(context, meant)),
            None if shown.is_empty() => finding.help("declare it"),
            None => finding.help(format!("use {}, or declare it", wording::list(&shown, "or"))),
        }
    }

    fn compared_with(&self, miss: Part) -> Vec<Part<'a>> {
        let index = || self.parts.iter().filter_map(|part| part.name()).map(String::from).collect();
        let near = self.near.get_or_init(index).candidates(&miss.name().unwrap_or_default());
        let near = near.into_iter().map(|name| self.parts[self.known[name]]);
        self.parts.iter().copied().take(MOST_LISTED).chain(near).collect()
    }

    fn check_all_are_used(&self, context: &Context, report: &mut Report, uses: &Found) {
        let (Some(user), Some(used)) = (self.names.required_user, uses.names()) else { return };
        let used: HashSet<_> = used.into_iter().collect();

        for part in self.parts.iter().filter(|part| part.name().is_some_and(|name| !used.contains(&name))) {
            let message = format!("the {} {} is no {user}", self.names.noun, part.title(context));
            part.report(report, message).help("remove it: only those may be declared");
        }
    }
}
