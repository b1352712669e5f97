use foldhash::HashMap;

use super::claims::{self, Claim, Root, Slot};
use crate::base::wording;
use crate::diagnostics::{Rule, Severity};
use crate::knowledge::naming::Uniqueness;
use crate::rules::{Context, Report};

pub static RULE: Rule =
    Rule { name: "name-collision", severity: Severity::Warning, docs: DOCS, needs_whole_program: true, ..Rule::USUAL };

const DOCS: &str = r#"One physical name for two resources of a stack, or a globally unique name, such as a bucket's, in several stacks.

The second to be deployed fails, or takes over the first. Resources with different providers, regions, namespaces or parents may share a name. Those that are read or imported do not count, nor do stacks named `example`, `sample` or `template`.

```yaml
resources:
  orders:
    type: aws:sqs:Queue
    properties:
      name: orders
  refunds:
    type: aws:sqs:Queue
    properties:
      name: orders # warning: name-collision
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    // The first claim to each slot in each stack, in the order of the stacks.
    let mut holders: HashMap<Slot, Vec<Claim>> = HashMap::default();
    for (slot, claim) in claims::all(context) {
        let held = holders.entry(slot).or_default();
        let rivals: Vec<&Claim> = match claim.stack() {
            Some(stack) => Vec::from_iter(holder_in(held, stack)),
            None => held.iter().collect(),
        };
        for first in &rivals {
            report_pair(context, first, &claim, report);
        }
        if rivals.is_empty() {
            held.insert(held.partition_point(|each| each.stack() < claim.stack()), claim);
        }
    }

    for (slot, held) in &holders {
        if slot.root == Root::Program && held[0].naming.uniqueness == Uniqueness::World {
            check_across_stacks(context, slot, held, report);
        }
    }
}

/// A claim that holds in every stack is the only one to its slot.
fn holder_in<'h, 'a>(held: &'h [Claim<'a>], stack: usize) -> Option<&'h Claim<'a>> {
    let own = || held.get(held.binary_search_by_key(&Some(stack), Claim::stack).ok()?);
    held.first().filter(|claim| claim.stack().is_none()).or_else(own)
}

fn report_pair(context: &Context, first: &Claim, later: &Claim, report: &mut Report) {
    let user = |claim: &Claim| claim.name.outcome.user.map(|user| user.key.clone());
    // Within one use of a component, the words are those for the component on its own, so that the two merge.
    let key = |claim: &Claim| {
        if user(first) == user(later) {
            claim.name.outcome.declaration.name.clone()
        } else {
            claim.resource.instance.handle.key.clone()
        }
    };

    let message = format!(
        "`{}` and `{}` have {}, but {} allows only one {} of that name",
        key(first),
        key(later),
        same_name(context, later),
        later.naming.cloud,
        later.naming.noun
    );
    let help = if first.name.part.site == later.name.part.site {
        "give each use of the component its own name for it, through an input"
    } else {
        "give each its own name"
    };

    let finding = report.about_value(later.name, message).help(help);
    finding.related(first.name.part.site, "the name is first taken here");
    finding.stacks = Vec::from_iter(later.stack().or(first.stack()));
}

fn check_across_stacks(context: &Context, slot: &Slot, held: &[Claim], report: &mut Report) {
    let stacks = &context.project.stacks;
    let is_everywhere = held[0].stack().is_none();
    let mut places: Vec<usize> =
        if is_everywhere { (0..stacks.len()).collect() } else { held.iter().filter_map(Claim::stack).collect() };
    places.retain(|&place| !stacks[place].is_model());

    let Some(claim) = places.first().and_then(|&first| holder_in(held, first)) else { return };
    if !is_everywhere && let Some(holders) = context.name_holders {
        places = holders.add(slot, &places);
    }
    // It is told once, in the turn of the first stack that takes the name.
    if places.len() < 2 || claim.stack().is_some_and(|own| own != places[0]) {
        return;
    }

    let message = format!(
        "this {} has {} in the stacks {}, but its name must be unique in all of {}",
        claim.naming.noun,
        same_name(context, claim),
        wording::list(places.iter().map(|&place| &*stacks[place].name), "and"),
        claim.naming.cloud
    );
    let finding = report.about_value(claim.name, message);
    finding.help("put `${pulumi.stack}` in the name, or give each stack its own");
    finding.names_stacks = true;
    if !is_everywhere {
        finding.stacks = places;
    }
}

fn same_name(context: &Context, claim: &Claim) -> String {
    context.quote(claim.name.value()).map_or("the same name".into(), |text| format!("the name `{text}`"))
}
