//! Completion inside `${...}`, which works from the text, since the reference is not finished.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::cursor::{Cursor, within_quotes};
use super::stacks::exported_fields;
use super::{Completions, Item, ItemKind};
use crate::analysis::{Value, ValueKind};
use crate::base::Span;
use crate::ide::expect::{Expect, Walker};
use crate::ide::{Docs, View};
use crate::program::language::{PULUMI_OBJECT, Takes};
use crate::program::{Body, Declaration, Segment, Template};
use crate::schema::Type;
use crate::syntax::Node;
use crate::syntax::interpolation::{Accessor, parse_path};

pub fn complete(walker: &Walker, open: &OpenReference) -> Option<Completions> {
    let mut items = if open.finished.is_empty() { roots(walker, open)? } else { fields(walker.view, open)? };

    if !open.is_quoted {
        for item in &mut items {
            let accessor = Accessor::of(&item.label);
            if matches!(accessor, Accessor::Quoted(_)) {
                item.text = accessor.after("");
            }
        }
    }
    if let Some(scalar) = walker.view.source(open.start.file).scalar_at(open.start).and_then(Node::scalar) {
        for item in &mut items {
            item.text = within_quotes(&item.text, scalar.style);
        }
    }
    Some(Completions { span: open.segment, items, chosen_for: None })
}

/// A reference that the cursor is in.
pub struct OpenReference<'a> {
    /// Its `$`.
    start: Span,
    /// The part of its path before the segment at the cursor.
    finished: &'a str,
    segment: Span,
    /// Whether the segment is written as `["name"]`.
    is_quoted: bool,
    /// Whether its `}` is there already.
    is_closed: bool,
}

impl<'a> OpenReference<'a> {
    pub fn at(view: &View<'a>, at: Span) -> Option<Self> {
        let source = view.source(at.file);
        let line = source.line_at(at.start);
        let offset = at.start as usize;

        let (before, inside) = source.text.get(line.start..offset)?.rsplit_once("${")?;
        let dollars_before = before.len() - before.trim_end_matches('$').len();
        let is_escaped = !dollars_before.is_multiple_of(2);
        if is_escaped || inside.contains('}') {
            return None;
        }

        let at_open_quote = inside.rsplit_once("[\"").filter(|(_, typed)| !typed.contains('"'));
        let (finished, typed) = at_open_quote.or(inside.rsplit_once('.')).unwrap_or(("", inside));

        let after = source.text.get(offset..line.end)?;
        let is_closed = after.split("${").next().is_some_and(|own| own.contains('}'));
        let rest = if is_closed { after.find(ends_segment).unwrap_or(after.len()) } else { 0 };

        let start = line.start + before.len();
        Some(Self {
            start: at.at(start..start),
            finished,
            segment: at.at(offset - typed.len()..offset + rest),
            is_quoted: at_open_quote.is_some(),
            is_closed,
        })
    }
}

fn ends_segment(character: char) -> bool {
    character.is_whitespace() || ".[]{}\"'$,/".contains(character)
}

/// What a reference may start with.
fn roots(walker: &Walker, open: &OpenReference) -> Option<Vec<Item>> {
    let view = walker.view;
    if let Some(cursor) = Cursor::new(view, open.start)
        && let Expect::Option(takes) = walker.follow(&cursor.root, &cursor.steps())
        && let Some(mut items) = resources(view, open.start, takes)
    {
        // An option takes the resource itself, so the reference ends with its name.
        if !open.is_closed {
            for item in &mut items {
                item.text.push('}');
            }
        }
        return Some(items);
    }

    let template = view.template_at(open.start)?;
    let mut items: Vec<Item> = reachable(template, open.start).map(declaration_item).collect();
    items.extend(undeclared_stack_keys(view, template));
    items.push(Item::new("pulumi", ItemKind::Keyword));
    Some(items)
}

/// The resources that an option can take; `None` if it does not take resources.
pub fn resources(view: &View, at: Span, takes: Takes) -> Option<Vec<Item>> {
    let wants_provider = match takes {
        Takes::Resource | Takes::Resources => false,
        Takes::Provider | Takes::Providers => true,
        _ => return None,
    };

    let mut items = Vec::new();
    for declaration in reachable(view.template_at(at)?, at) {
        let Some(resource) = declaration.resource() else { continue };
        if !wants_provider || resource.provides().is_some() {
            items.push(declaration_item(declaration));
        }
    }
    Some(items)
}

/// Every declaration that can be referred to from a place without making a cycle.
pub fn reachable(template: &Template, at: Span) -> impl Iterator<Item = &Declaration> {
    // A line that is still empty lies past the end of its declaration, so only the start counts.
    let declarations = &template.declarations;
    let own = declarations.iter().rposition(|each| each.key.file == at.file && each.key.start <= at.start);
    let barred = with_dependents(declarations, own);
    let free = declarations.iter().enumerate().filter(move |(index, _)| !barred.contains(index));
    free.map(|(_, each)| each).filter(|each| each.is_named() && !each.is_shadowed)
}

/// A declaration, and all that depend on it at any remove.
fn with_dependents(declarations: &[Declaration], start: Option<usize>) -> HashSet<usize> {
    let mut dependents = vec![Vec::new(); declarations.len()];
    for (index, declaration) in declarations.iter().enumerate() {
        for &needed in &declaration.dependencies {
            dependents[needed].push(index);
        }
    }

    let mut found = HashSet::default();
    let mut waiting = Vec::from_iter(start);
    while let Some(index) = waiting.pop() {
        if found.insert(index) {
            waiting.extend(&dependents[index]);
        }
    }
    found
}

fn declaration_item(declaration: &Declaration) -> Item {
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

fn undeclared_stack_keys(view: &View, template: &Template) -> Vec<Item> {
    let mut names = BTreeSet::<&str>::new();
    for entry in view.project().stacks_of(template).iter().flat_map(|stack| &stack.entries) {
        if !template.names.contains_key(&entry.name) {
            names.insert(&entry.name);
        }
    }
    names.into_iter().map(|name| Item { detail: "stack key".into(), ..Item::new(name, ItemKind::Variable) }).collect()
}

/// The fields of what the finished part of the path reads: those of its type, then those of its value.
fn fields(view: &View, open: &OpenReference) -> Option<Vec<Item>> {
    let mut accessors = parse_path(open.finished).ok()?.into_iter().map(|(accessor, _)| accessor);
    let root = accessors.next()?.name()?.clone();
    let path: Vec<_> = accessors.map(|accessor| Segment { accessor, span: open.start }).collect();
    let value = view.probe(view.template_at(open.start)?)?.read(&root, &path).value;
    let ty = value.static_type().resolve(view.schemas);

    let mut items = Vec::new();
    for &name in identity_fields(&value, &ty) {
        items.push(Item { detail: "string".into(), ..Item::new(name, ItemKind::Property) });
    }
    for property in ty.fields(view.schemas).iter().flat_map(|object| &object.properties) {
        items.push(Item { detail: property.ty.to_string(), ..Item::of_property(property) });
    }
    for field in value.fields() {
        let keyword = if &*root == "pulumi" { PULUMI_OBJECT.find(&field.name) } else { None };
        items.push(Item {
            detail: field.value.static_type().to_string(),
            docs: keyword.map(|word| Docs::Text(word.help.into())),
            ..Item::new(&*field.name, ItemKind::Property)
        });
    }
    items.extend(value.export().map(exported_fields).unwrap_or_default());

    let mut seen = HashSet::default();
    items.retain(|item| seen.insert(item.label.clone()));
    Some(items)
}

/// The fields that a resource has beside those of its schema.
fn identity_fields(value: &Value, ty: &Type) -> &'static [&'static str] {
    match ty {
        Type::Resource(member) if member.is_component => &["urn"],
        Type::Resource(_) => &["id", "urn"],
        _ if matches!(value.kind, ValueKind::Resource(_)) => &["id", "urn"],
        _ => &[],
    }
}
