//! Code actions.

use serde_json::{Value as Json, json};

use super::View;
use crate::analysis::{Fit, SinkKind};
use crate::base::Span;
use crate::diagnostics::{Diagnostic, Fix, Remedy, Safety};
use crate::program::Target;
use crate::schema::{Property, Type};
use crate::syntax::edit::{self, Edit};
use crate::syntax::source::Source;
use crate::syntax::{Node, Step};

/// What can be done about a finding, the best first.
pub fn for_diagnostic(view: &View, diagnostic: &Diagnostic) -> Vec<Fix> {
    let (finding, span) = (&diagnostic.finding, diagnostic.finding.span);
    let action = |title: String, edit: Option<Edit>| Some(Fix { title, safety: Safety::Unsafe, edits: vec![edit?] });
    let mut actions: Vec<Fix> = finding.fix.iter().cloned().collect();
    match &finding.remedy {
        Some(Remedy::AddRequired) => {
            actions.extend(action("Add the required properties".into(), add_required(view, span)))
        }
        Some(remedy) => {
            let undeclared = view.reference_at(span).and_then(|(template, reference, _)| {
                if let Target::Outside(key) = template.resolve(&reference.root.text) { Some(key) } else { None }
            });
            if let Some(name) =
                undeclared.as_ref().filter(|name| crate::program::is_config_key(name) && !name.contains(':'))
            {
                actions.extend(action(format!("Declare `{name}` as a config key"), declare(view, span, name)));
            }
            if let Remedy::SetKey(name) = remedy {
                let key = if name.contains(':') { name.to_string() } else { format!("{}:{name}", view.project().name) };
                for stack in view.project().stacks.iter().filter(|stack| stack.get(name).is_none() && !stack.is_open())
                {
                    let source = view.source(stack.file);
                    actions.extend(action(
                        format!("Set `{name}` in stack {}", stack.name),
                        source.root().and_then(|root| add_under(source, root, "config", json!({ &key: "" }))),
                    ));
                }
            }
        }
        None => {}
    }
    actions.extend(action(
        format!("Ignore `{}` here", finding.rule.name),
        ignore(view.source(span.file), span, finding.rule.name),
    ));
    actions
}

fn add_required(view: &View, site: Span) -> Option<Edit> {
    let sinks = view.checked.analysis.outcomes().flat_map(|outcome| &outcome.evaluated.sinks);
    let (sink, part, lacking) = sinks.flat_map(|sink| sink.parts.iter().map(move |part| (sink, part))).find_map(
        |(sink, part)| match &part.fit {
            Fit::Lacks(lacking) if part.site == site => Some((sink, part, lacking)),
            _ => None,
        },
    )?;
    let fields: Json = lacking.iter().map(|property| (&*property.name, placeholder(view, property, 0))).collect();
    let (origin, source) = (part.value.origin(), view.source(part.value.origin().file));
    let steps = source.steps_to(origin);
    let owner = |step: &Step<'_>| if let Step::Entry(_, entry) = step { Some((*entry).clone()) } else { None };
    if let Some(step) = steps.iter().find(|step| step.node().span == origin) {
        return edit::add_fields(source, owner(step).as_ref(), step.node(), &fields);
    }
    // There is no mapping yet: the place is the resource's or the call's own key.
    let (step, section) =
        (steps.last()?, if matches!(sink.kind, SinkKind::Resource) { "properties" } else { "arguments" });
    let is_short = matches!(&sink.kind, SinkKind::Invoke(invoke) if invoke.is_short);
    edit::add_fields(
        source,
        owner(step).as_ref(),
        step.node(),
        &if is_short { fields } else { json!({ section: fields }) },
    )
}

/// A value of the right type, for the author to replace.
fn placeholder(view: &View, property: &Property, depth: usize) -> Json {
    const LEVELS: usize = 4;
    property.constant.clone().unwrap_or_else(|| {
        match property.ty.alternatives(view.schemas).into_iter().next().unwrap_or_default() {
            Type::Bool => false.into(),
            Type::Integer | Type::Number => 0.into(),
            Type::List(_) => json!([]),
            Type::Asset => json!({"fn::stringAsset": ""}),
            Type::Archive => json!({"fn::assetArchive": {}}),
            Type::Enum(values) => values.values.first().map(|(value, _)| value.clone()).unwrap_or_default(),
            Type::Object(object) if depth < LEVELS => object
                .properties
                .iter()
                .filter(|each| each.is_required)
                .map(|each| (&*each.name, placeholder(view, each, depth + 1)))
                .collect(),
            Type::Map(_) | Type::Object(_) => json!({}),
            _ => "".into(),
        }
    })
}

fn declare(view: &View, at: Span, name: &str) -> Option<Edit> {
    let (template, fields) = (view.template_at(at)?, json!({ name: {"type": "string"} }));
    match &template.component {
        Some(component) => add_under(
            view.source(at.file),
            view.source(at.file).steps_to(component.span).last()?.node(),
            "inputs",
            fields,
        ),
        None => {
            let manifest = view.source(view.project().sources.find(&view.project().manifest)?);
            add_under(manifest, manifest.root()?, "config", fields)
        }
    }
}

/// Adds fields to a section. One that is missing goes before the program's own sections.
fn add_under(source: &Source, mapping: &Node, section: &str, fields: Json) -> Option<Edit> {
    if let Some(entry) = mapping.entry(section) {
        return edit::add_fields(source, Some(entry), &entry.value, &fields);
    }
    let head =
        mapping.entries().iter().take_while(|entry| !matches!(entry.name(), "variables" | "resources" | "outputs"));
    Some(edit::add_fields_after(
        source,
        mapping,
        head.last().or(mapping.entries().last())?,
        &json!({ section: fields }),
    ))
}

/// A comment above the entry, since inside a scalar that spans lines it would be text.
fn ignore(source: &Source, span: Span, rule: &str) -> Option<Edit> {
    if source.path.extension()? == "json" {
        return None;
    }
    let line = source.line_at(source.steps_to(span).last().map_or(span, |step| step.span()).start);
    let text = &source.text[line.clone()];
    let indent = &text[..text.len() - text.trim_start_matches(' ').len()];
    Some(Edit::insert(span, line.start, format!("{indent}# pulint: ignore[{rule}]{}", source.newline())))
}
