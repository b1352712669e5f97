//! Values that would do, but whose types the checker refuses.

use foldhash::{HashMap, HashSet};

use super::advise_brackets;
use crate::analysis::SinkKind;
use crate::analysis::checker::{Demand, Misfit, MisfitCause, Shape, Typing, misfit};
use crate::base::Span;
use crate::diagnostics::Finding;
use crate::rules::{Context, Report, Sent};
use crate::schema::Type;

pub fn in_inputs(context: &Context, shapes: &HashMap<Span, Shape>, faults: &HashSet<Span>, report: &mut Report) {
    // The checker sees no values, so its verdict is the same in every stack and use.
    let mut judged = HashSet::default();
    for sent in context.sent().filter(|sent| matches!(sent.sink.kind, SinkKind::Resource) && !sent.part.is_carried) {
        let span = sent.value().span;
        let Some(shape) = shapes.get(&span) else { continue };
        let is_skipped = sent.sink.ancestry(sent.part).skip(1).any(|holder| shapes.contains_key(&holder.value.span));
        if is_skipped || faults.contains(&sent.part.site) || !judged.insert(span) {
            continue;
        }
        if let Some(misfit) = misfit(shape, declared_type(sent), context.schemas) {
            add(context, report, span, &sent.title(), &misfit).by_schema(sent.sink.binding());
        }
    }
}

pub fn in_demands(context: &Context, typing: &Typing, faults: &HashSet<Span>, report: &mut Report) {
    for Demand { by, span, wanted } in typing.demands.iter().filter(|demand| !faults.contains(&demand.span)) {
        let Some(misfit) = typing.shapes.get(span).and_then(|shape| misfit(shape, wanted, context.schemas)) else {
            continue;
        };
        if !matches!(misfit.cause, MisfitCause::OtherType) {
            add(context, report, *span, &format!("`{by}`"), &misfit);
        }
    }
}

/// The type that takes it, before any member of a union is chosen.
fn declared_type(sent: Sent<'_>) -> &Type {
    match (&sent.part.property, sent.parent().map(|holder| &holder.part.expected)) {
        (Some(property), _) => &property.ty,
        (None, Some(Type::List(item) | Type::Map(item))) => item,
        (None, _) => &sent.part.expected,
    }
}

fn add<'a>(context: &Context, report: &'a mut Report, span: Span, taker: &str, misfit: &Misfit) -> &'a mut Finding {
    let path = misfit.path();
    let it = if path.is_empty() { "it".into() } else { format!("its `{path}`") };
    let why = match misfit.cause {
        MisfitCause::Enum => format!("{it} has an enum's type, which fits no typed input"),
        MisfitCause::OtherItem => format!("{it} is an item of a list, and every item must fit"),
        MisfitCause::OtherMember => format!("{it} has a union's type, and every member must fit"),
        MisfitCause::MapAsObject => format!("{it} is a map, whose values must fit every field of the object"),
        MisfitCause::StoppedAt(_) => {
            "it stops at a dotted key of a map, and takes the type there for the whole path".into()
        }
        MisfitCause::OtherType => format!("the type of {it} does not fit"),
    };

    let finding = report.add(span, format!("pulumi-yaml's checker refuses this for {taker}: {why}"));
    match misfit.cause {
        MisfitCause::StoppedAt(key) => advise_brackets(context, finding, key),
        MisfitCause::OtherType => {}
        _ => {
            finding.help("hide its type from the checker: make it the only item of a list under `fn::singleOrNone`");
        }
    }
    finding
}
