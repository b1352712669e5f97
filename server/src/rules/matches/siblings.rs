//! Names that must differ from each other.

use foldhash::HashMap;

use super::parts::Part;
use super::scopes::Known;
use crate::diagnostics::Severity;
use crate::knowledge::matching::Siblings;
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report, resource: &Known) {
    for siblings in resource.matches.siblings {
        for holder in resource.holders(siblings.places, siblings.holders) {
            let items = holder.find(siblings.lists).parts;
            if items.len() > 1 {
                check_items(context, report, &items, siblings);
            }
        }
    }
}

fn check_items(context: &Context, report: &mut Report, items: &[Part], siblings: &Siblings) {
    let Siblings { key, noun, .. } = siblings;
    let mut firsts: HashMap<_, Part> = HashMap::default();

    for item in items {
        let found = item.find(&[key]);
        if found.is_nothing() && siblings.several_need_keys {
            let message = format!("this {noun} needs a `{key}`, since there are several");
            item.report(report, message).help(format!("give each {noun} its own `{key}`"));
        }

        let Some(&part) = found.parts.first() else { continue };
        let Some(name) = part.name().filter(|name| !name.is_empty()) else { continue };
        let Some(first) = firsts.get(&name) else {
            firsts.insert(name, part);
            continue;
        };
        // A variable may be extended, as in `$(PATH):/opt`.
        let own_use = format!("$({name})");
        if item.find(&["value"]).parts.iter().any(|value| value.name().is_some_and(|text| text.contains(&own_use))) {
            continue;
        }
        part.report(report, format!("{} is already the `{key}` of another {noun}", part.title(context)))
            .level(if siblings.is_refused { Severity::Error } else { Severity::Warning })
            .related(first.origin(), "the other one is here")
            .help(format!("give each {noun} its own `{key}`, or remove one"));
    }
}
