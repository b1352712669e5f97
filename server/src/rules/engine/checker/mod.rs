//! What the engine's type checker refuses, though it would run.

mod misfits;
mod panics;
mod reads;

use foldhash::{HashMap, HashSet};

use crate::analysis::checker::typing;
use crate::analysis::{Fact, Fit};
use crate::base::Span;
use crate::diagnostics::Finding;
use crate::rules::path_fixes::with_brackets;
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report) {
    let faults = true_faults(context);
    let mut shapes = HashMap::default();
    for template in context.project.templates() {
        let typing = typing(context.inputs, template, &context.analysis.catalog);
        panics::check(template, report);
        reads::check(context, &typing, &faults, report);
        misfits::in_demands(context, &typing, &faults, report);
        shapes.extend(typing.shapes);
    }
    misfits::in_inputs(context, &shapes, &faults, report);
}

/// The places where the program is at fault, and not the checker.
fn true_faults(context: &Context) -> HashSet<Span> {
    let of_facts = context.facts().filter_map(|(_, fact)| match fact {
        Fact::Missed(missed) => Some(missed.segment.span),
        Fact::Failed { span, .. } => Some(*span),
        Fact::BadArgument { value, .. } => Some(value.span),
        _ => None,
    });
    let of_parts = context.sent().filter(|sent| !matches!(sent.part.fit, Fit::Fits)).map(|sent| sent.part.site);
    of_facts.chain(of_parts).collect()
}

/// Advises brackets for the dotted key of a map at `key`.
fn advise_brackets(context: &Context, finding: &mut Finding, key: Span) {
    let name = context.text(key);
    finding.help(format!("write `[\"{name}\"]` in place of `.{name}`")).fix(with_brackets(context, key));
    if !finding.span.contains(key) {
        finding.related(key, "it stops here");
    }
}
