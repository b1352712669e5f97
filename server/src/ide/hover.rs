//! Hover.

use super::View;
use super::docs::{Markdown, about_member, about_property_in_full, code_block, code_span};
use super::expect::{Expect, Walker};
use super::stack_outputs::stack_named_at;
use super::view::{DeclarationIn, ReferenceAt};
use crate::analysis::{Exports, Handle, Receiver, Secrecy, SentPart, Sink, Value, ValueKind};
use crate::base::{Span, wording};
use crate::program::language::{self, Builtin};
use crate::program::{Body, Declaration, Template, config_name};
use crate::schema::{MemberKind, Property};
use crate::syntax::{Entry, Node, Step};

const LONGEST_VALUE: usize = 600;

/// The span that a place's hover is about, and its Markdown.
pub fn hover(view: &View, at: Span) -> Option<(Span, String)> {
    if let Some(found) = view.reference_at(at) {
        let span = found.path_so_far.last().map_or(found.reference.root.span, |segment| segment.span);
        return Some((span, about_reference(view, &found)?));
    }
    if let Some(found) = view.declaration_at(at)
        && found.declaration.key.contains(at)
    {
        return Some((found.declaration.key, about_declaration(view, found)?));
    }
    if let Some((span, stack)) = stack_named_at(view, at) {
        return Some((span, about_stack(stack)));
    }

    let walker = Walker::new(view, at);
    let root = view.source(at.file).root()?;
    let steps = root.steps_to(at);
    let (&last, above) = steps.split_last()?;
    if let Step::Entry(_, entry) = last
        && entry.key.span.contains(at)
    {
        return Some((entry.key.span, about_key(&walker, root, above, entry)?));
    }

    let node = last.node();
    if !node.span.contains(at) {
        return None;
    }
    let text = node.string()?;
    Some((node.span, about_string(&walker, walker.follow(root, &steps), text)?))
}

fn about_reference(view: &View, found: &ReferenceAt) -> Option<String> {
    let &ReferenceAt { template, reference, path_so_far } = found;
    let receiver = view.probe(template)?.read(&reference.root.text, path_so_far);
    let declaration = if path_so_far.is_empty() { template.declaration(&reference.root.text) } else { None };
    Some(about_value(view, template, &reference.prefix(path_so_far.len()), &receiver, declaration))
}

fn about_declaration(view: &View, found: DeclarationIn) -> Option<String> {
    let receiver = Receiver { value: view.evaluated(found)?.value.clone(), property: None };
    Some(about_value(view, found.template, &found.declaration.name, &receiver, Some(found.declaration)))
}

/// `declaration` is given if the value is the whole of one.
fn about_value(
    view: &View,
    template: &Template,
    name: &str,
    receiver: &Receiver,
    declaration: Option<&Declaration>,
) -> String {
    let value = &receiver.value;
    if let ValueKind::Resource(handle) = &value.kind {
        return about_resource(value, handle).unwrap_or_else(|| code_block(&format!("{name}: {}", handle.token)));
    }

    let mut page = Markdown::default();
    let key = declaration.and_then(Declaration::config);
    if let Some(property) = &receiver.property {
        page.paragraph(&about_property_in_full(property, view.schemas));
    } else if let Some(declared) = key.and_then(|key| key.declared.as_ref()) {
        page.code(&format!("{name}: {declared}"));
    } else {
        page.code(&format!("{name}: {}", value.static_type()));
    }

    if let Some(declaration) = declaration
        && !matches!(declaration.body, Body::Setting(_))
    {
        let secret = if key.is_some_and(|key| key.is_secret) { ", secret" } else { "" };
        page.paragraph(&format!("{}{secret}", declaration.noun()));
    }
    if let Some(description) = key.and_then(|key| key.description.as_deref()) {
        page.paragraph(description);
    }

    if let Some(export) = value.export() {
        let secret = if value.secrecy == Secrecy::Public { "" } else { ", secret" };
        page.paragraph(&format!("from {}{secret}", code_span(&export.stack.title())));
    }

    page.paragraph(&current_value(view, template, value));
    page.finish()
}

fn about_stack(stack: &Exports) -> String {
    const MOST_LISTED: usize = 30;

    let mut page = Markdown::default();
    page.code(&format!("stack: {}", stack.title()));
    let outputs = stack.outputs.fields();
    let names: Vec<_> =
        outputs.iter().take(MOST_LISTED).map(|field| wording::printable(&field.name).replace('`', "'")).collect();
    page.paragraph(&match outputs.len() {
        0 => "It exports nothing.".into(),
        1..=MOST_LISTED => format!("It exports {}.", wording::list(&names, "and")),
        count => format!("It exports {count} outputs."),
    });
    page.finish()
}

/// `None` without its schema.
fn about_resource(value: &Value, handle: &Handle) -> Option<String> {
    Some(about_member(handle.member.as_ref()?, value.binding()?.package()?))
}

fn current_value(view: &View, template: &Template, value: &Value) -> String {
    let title = match view.run(template).and_then(|run| run.stack) {
        Some(stack) => format!("In stack {}:", code_span(&view.project().stacks[stack].name)),
        None => "Value:".into(),
    };
    format!("{title}\n{}", code_block(&view.show(value, LONGEST_VALUE)))
}

/// `above` leads from `root` to the mapping that holds the entry.
fn about_key(walker: &Walker, root: &Node, above: &[Step], entry: &Entry) -> Option<String> {
    let key = entry.name();
    match walker.follow(root, above) {
        Expect::Record(record, _) => record.find(key).map(|word| about_word(word.name, word.help)),
        Expect::StackKeys => about_stack_key(walker, entry),
        Expect::Value(_) if let Some(builtin) = Builtin::find(key) => Some(about_word(builtin.name(), builtin.help())),
        Expect::Value(_) if let Some(token) = language::short_invoke(key) => {
            about_token(walker, token, MemberKind::Function)
        }
        Expect::Value(ty) => {
            let property = walker.property(&ty, above.last()?.node(), key)?;
            Some(about_input(walker.view, &property, entry.key.span))
        }
        _ => None,
    }
}

fn about_string(walker: &Walker, expect: Expect, text: &str) -> Option<String> {
    match expect {
        Expect::Token { kind } => about_token(walker, text, kind),
        Expect::NameIn(object) => Some(about_property_in_full(object.property(text)?, walker.view.schemas)),
        _ => None,
    }
}

/// A keyword or a built-in.
fn about_word(name: &str, help: &str) -> String {
    let mut page = Markdown::default();
    page.code(name);
    page.paragraph(help);
    page.finish()
}

fn about_token(walker: &Walker, token: &str, kind: MemberKind) -> Option<String> {
    let member = walker.packages.member(token, kind)?;
    let package = walker.packages.binding(token).package()?.clone();
    Some(about_member(&member, &package))
}

/// A property that is being set, with the value that is sent for it.
fn about_input(view: &View, property: &Property, key: Span) -> String {
    let mut page = Markdown::default();
    page.paragraph(&about_property_in_full(property, view.schemas));

    if let Some(found) = view.declaration_at(key)
        && let Some(evaluated) = view.evaluated(found)
        && let Some((sink, part)) = sent_under(&evaluated.sinks, key)
    {
        page.paragraph(&current_value(view, found.template, &as_sent(sink, part)));
        if let Some(member) = sink.member() {
            page.registry_link(member);
        }
    }
    page.finish()
}

fn sent_under(sinks: &[Sink], key: Span) -> Option<(&Sink, &SentPart)> {
    for sink in sinks {
        if let Some(part) = sink.parts.iter().find(|part| part.key.is_some_and(|own| key.contains(own))) {
            return Some((sink, part));
        }
    }
    None
}

/// Whatever goes into a secret input is a secret, however deep it lies.
fn as_sent(sink: &Sink, part: &SentPart) -> Value {
    let is_secret = sink.ancestry(part).any(|outer| outer.property.as_ref().is_some_and(|property| property.is_secret));
    part.value.clone().with_secrecy(if is_secret { Secrecy::Secret } else { part.secrecy })
}

/// A key that the program declares, or else a provider's setting.
fn about_stack_key(walker: &Walker, entry: &Entry) -> Option<String> {
    let key = entry.name();
    let template = walker.view.template_at(entry.key.span)?;
    let name = config_name(key, &walker.view.project().name);
    let Some(config) = template.declaration(&name).and_then(Declaration::config) else {
        let setting = walker.packages.setting(key)?;
        return Some(about_property_in_full(&setting, walker.view.schemas));
    };

    let mut page = Markdown::default();
    let ty = config.declared.as_ref().map_or("any".into(), ToString::to_string);
    page.code(&format!("{key}: {ty}"));
    if config.is_secret {
        page.paragraph("secret");
    }
    if let Some(description) = &config.description {
        page.paragraph(description);
    }
    Some(page.finish())
}
