//! Completion inside `${...}`, which works from the text, since the reference is not finished.

use super::{Completions, Item, ItemKind};
use crate::analysis::FieldValue;
use crate::base::Span;
use crate::ide::View;
use crate::ide::expect::Expect;
use crate::ide::hover::Docs;
use crate::program::language::{PULUMI_OBJECT, Takes};
use crate::program::{Body, Declaration, Segment};
use crate::schema::Type;
use crate::syntax::interpolation::{Accessor, parse_path};

pub struct OpenReference<'a> {
    /// Its `$`.
    pub start: Span,
    /// The finished part of its path.
    finished: &'a str,
    /// The segment at the cursor.
    segment: Span,
    is_quoted: bool,
    is_closed: bool,
}

pub fn open_reference<'a>(view: &View<'a>, at: Span) -> Option<OpenReference<'a>> {
    let source = view.source(at.file);
    let (line, offset) = (source.line_at(at.start), at.start as usize);
    let (before, inside) = source.text.get(line.start..offset)?.rsplit_once("${")?;
    if inside.contains('}') || !(before.len() - before.trim_end_matches('$').len()).is_multiple_of(2) {
        return None;
    }
    let quoted = inside.rsplit_once("[\"").filter(|(_, partial)| !partial.contains('"'));
    let (finished, partial) = quoted.or(inside.rsplit_once('.')).unwrap_or(("", inside));
    let after = source.text.get(offset..line.end)?;
    let rest =
        after.split(|found: char| found.is_whitespace() || ".[]{}\"'$,/".contains(found)).next().unwrap_or_default();
    let (start, is_closed) =
        (line.start + before.len(), after.split("${").next().is_some_and(|rest| rest.contains('}')));
    let segment = at.at(offset - partial.len()..offset + if is_closed { rest.len() } else { 0 });
    Some(OpenReference { start: at.at(start..start), finished, segment, is_quoted: quoted.is_some(), is_closed })
}

pub fn complete(view: &View, open: &OpenReference, wanted: Option<&Expect>) -> Option<Completions> {
    let mut items = match wanted {
        _ if !open.finished.is_empty() => fields(view, open)?,
        Some(Expect::Option(takes)) if let Some(resources) = resources(view, open.start, *takes) => {
            let closer = if open.is_closed { "" } else { "}" };
            resources.into_iter().map(|item| Item { text: format!("{}{closer}", item.text), ..item }).collect()
        }
        _ => names(view, open.start)?,
    };
    for item in
        items.iter_mut().filter(|item| !open.is_quoted && matches!(Accessor::of(&item.label), Accessor::Quoted(_)))
    {
        item.text = Accessor::of(&item.label).after("");
    }
    Some(Completions { span: open.segment, items, chosen_for: None })
}

fn item(declaration: &Declaration) -> Item {
    match &declaration.body {
        Body::Resource(resource) => Item {
            detail: resource.token.as_ref().map(|token| token.text.to_string()).unwrap_or_default(),
            ..Item::new(&*declaration.name, ItemKind::Resource)
        },
        _ => Item {
            detail: declaration.noun().into(),
            docs: declaration.config().and_then(|key| key.description.clone()).map(Docs::Text),
            ..Item::new(&*declaration.name, ItemKind::Variable)
        },
    }
}

/// Every declaration that can be referred to from a place: all but the one that holds it.
fn others<'a>(view: &View<'a>, at: Span) -> Option<impl Iterator<Item = &'a Declaration>> {
    let declarations = &view.template_at(at)?.declarations;
    // A line that is still empty lies past the end of its declaration.
    let own =
        declarations.iter().rfind(|each| each.key.file == at.file && each.key.start <= at.start).map(|each| each.key);
    Some(declarations.iter().filter(move |each| each.is_named() && !each.is_shadowed && Some(each.key) != own))
}

/// The resources that an option can take; `None` if it does not take resources.
pub fn resources(view: &View, at: Span, takes: Takes) -> Option<Vec<Item>> {
    let wants_provider = match takes {
        Takes::Resource | Takes::Resources => false,
        Takes::Provider | Takes::Providers => true,
        _ => return None,
    };
    let suits =
        |each: &&Declaration| each.resource().is_some_and(|resource| !wants_provider || resource.provides().is_some());
    Some(others(view, at)?.filter(suits).map(item).collect())
}

fn names(view: &View, at: Span) -> Option<Vec<Item>> {
    let template = view.template_at(at)?;
    let stored = view
        .project()
        .stacks_of(template)
        .iter()
        .flat_map(|stack| &stack.entries)
        .filter(|entry| !template.names.contains_key(&entry.name));
    let stored: std::collections::BTreeSet<&str> = stored.map(|entry| &*entry.name).collect();
    let stored =
        stored.into_iter().map(|name| Item { detail: "stack key".into(), ..Item::new(name, ItemKind::Variable) });
    Some(others(view, at)?.map(item).chain(stored).chain([Item::new("pulumi", ItemKind::Keyword)]).collect())
}

fn fields(view: &View, open: &OpenReference) -> Option<Vec<Item>> {
    let mut path =
        parse_path(open.finished).ok()?.into_iter().map(|(accessor, _)| Segment { accessor, span: open.start });
    let root = path.next()?.accessor.name()?.clone();
    let value = view.probe(view.template_at(open.start)?)?.read(&root, &path.collect::<Vec<_>>()).value;
    let ty = value.static_type().resolve(view.schemas);
    let own: &[&str] = match &ty {
        Type::Resource(member) if member.is_component => &["urn"],
        Type::Resource(_) => &["id", "urn"],
        _ if matches!(value.kind, crate::analysis::ValueKind::Resource(_)) => &["id", "urn"],
        _ => &[],
    };
    let known = |field: &FieldValue| {
        let help =
            PULUMI_OBJECT.find(&field.name).filter(|_| &*root == "pulumi").map(|word| Docs::Text(word.help.into()));
        Item {
            detail: field.value.static_type().to_string(),
            docs: help,
            ..Item::new(&*field.name, ItemKind::Property)
        }
    };
    let objects = ty.fields(view.schemas);
    let mut items: Vec<Item> =
        own.iter().map(|&name| Item { detail: "string".into(), ..Item::new(name, ItemKind::Property) }).collect();
    items.extend(
        objects
            .iter()
            .flat_map(|object| &object.properties)
            .map(|property| Item { detail: property.ty.to_string(), ..Item::of_property(property) }),
    );
    items.extend(value.fields().iter().map(known));
    let mut seen = foldhash::HashSet::default();
    items.retain(|item| seen.insert(item.label.clone()));
    Some(items)
}
