//! Adding the required properties that a resource, a call or an object lacks.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::action;
use crate::analysis::{Fit, SinkKind};
use crate::base::Span;
use crate::diagnostics::Fix;
use crate::ide::View;
use crate::schema::{Property, Schemas, Type};
use crate::syntax::Step;
use crate::syntax::edit::{self, Edit};
use crate::syntax::source::Source;

/// Objects may require objects without end.
const MOST_LEVELS: usize = 4;

pub fn add(view: &View, site: Span) -> Option<Fix> {
    let gap = gap_at(view, site)?;
    let edit = fill(view.source(gap.origin.file), &gap, placeholders(view.schemas, gap.lacking, 0))?;
    Some(action("Add the required properties".into(), edit))
}

/// A value that lacks required properties.
struct Gap<'a> {
    lacking: &'a [Arc<Property>],
    /// Where the value is written.
    origin: Span,
    sent_to: &'a SinkKind,
}

fn gap_at<'a>(view: &View<'a>, site: Span) -> Option<Gap<'a>> {
    for sink in view.checked.analysis.outcomes().flat_map(|outcome| &outcome.evaluated.sinks) {
        for part in &sink.parts {
            if let Fit::Lacks(lacking) = &part.fit
                && part.site == site
            {
                return Some(Gap { lacking, origin: part.value.origin(), sent_to: &sink.kind });
            }
        }
    }
    None
}

fn fill(source: &Source, gap: &Gap, fields: Json) -> Option<Edit> {
    let steps = source.steps_to(gap.origin);
    if let Some(&mapping) = steps.iter().find(|step| step.node().span == gap.origin) {
        return add_fields(source, mapping, &fields);
    }

    // There is no mapping yet: the place is the resource's or the call's own key.
    let fields = match gap.sent_to {
        SinkKind::Resource => json!({ "properties": fields }),
        SinkKind::Invoke(invoke) if invoke.is_short => fields,
        _ => json!({ "arguments": fields }),
    };
    add_fields(source, *steps.last()?, &fields)
}

fn add_fields(source: &Source, step: Step, fields: &Json) -> Option<Edit> {
    let owner = match step {
        Step::Entry(_, entry) => Some(entry),
        Step::Item { .. } => None,
    };
    edit::add_fields(source, owner, step.node(), fields)
}

fn placeholders<'a>(
    schemas: &dyn Schemas,
    properties: impl IntoIterator<Item = &'a Arc<Property>>,
    depth: usize,
) -> Json {
    properties.into_iter().map(|property| (&*property.name, placeholder(schemas, property, depth))).collect()
}

/// A value of the right type, for the author to replace.
fn placeholder(schemas: &dyn Schemas, property: &Property, depth: usize) -> Json {
    if let Some(constant) = &property.constant {
        return constant.clone();
    }

    match property.ty.alternatives(schemas).into_iter().next().unwrap_or_default() {
        Type::Bool => false.into(),
        Type::Integer | Type::Number => 0.into(),
        Type::List(_) => json!([]),
        Type::Asset => json!({"fn::stringAsset": ""}),
        Type::Archive => json!({"fn::assetArchive": {}}),
        Type::Enum(allowed) => allowed.values.first().map(|(value, _)| value.clone()).unwrap_or_default(),
        Type::Object(object) if depth < MOST_LEVELS => {
            let required = object.properties.iter().filter(|inner| inner.is_required);
            placeholders(schemas, required, depth + 1)
        }
        Type::Map(_) | Type::Object(_) => json!({}),
        _ => "".into(),
    }
}
