//! Hover, the docs of completion items, and inlay hints.

use std::sync::Arc;

use super::View;
use super::expect::{Expect, Walker};
use crate::analysis::{Receiver, Secrecy, Value, ValueKind};
use crate::base::{Span, Text};
use crate::program::language::{self, Builtin};
use crate::program::{Body, Declaration, Template, config_name};
use crate::schema::{Member, MemberKind, Property, docs, token};
use crate::syntax::Step;

const LONGEST_VALUE: usize = 600;
const LONGEST_HINT: usize = 40;

/// What can be turned into Markdown when it is asked for.
#[derive(Clone)]
pub enum Docs {
    Text(Text),
    Property(Arc<Property>),
    /// With its package's name and version.
    Member(Arc<Member>, String),
}

impl Docs {
    pub fn markdown(&self) -> String {
        let notes = |deprecation: &Option<Text>, description: &Option<Text>| {
            let deprecation = deprecation.iter().map(|advice| format!("**Deprecated:** {}", docs::clean(advice)));
            deprecation.chain(description.as_deref().map(docs::clean)).collect::<Vec<_>>()
        };
        paragraphs(match self {
            Self::Text(text) => vec![docs::clean(text)],
            Self::Property(property) => {
                let marks = property.marks().collect::<Vec<_>>().join(", ");
                [
                    vec![code(&format!("{}: {}", property.name, property.ty)), marks],
                    notes(&property.deprecation, &property.description),
                ]
                .concat()
            }
            Self::Member(member, package) => {
                let required: Vec<_> = member
                    .inputs
                    .properties
                    .iter()
                    .filter(|property| property.is_required)
                    .map(|property| &property.name)
                    .collect();
                let needs = if required.is_empty() {
                    String::new()
                } else {
                    format!(" It needs {}.", crate::base::wording::list(required, "and"))
                };
                let head =
                    vec![code(&token::short(&member.token)), format!("A {} of {package}.{needs}", member.noun())];
                let link = member.token.starts_with("pulumi:providers:") || package.contains(' ');
                let link = link.then(|| format!("[Registry]({})", docs::registry_url(&member.token)));
                [head, notes(&member.deprecation, &member.description), link.into_iter().collect()].concat()
            }
        })
    }
}

fn paragraphs(parts: Vec<String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// A fence longer than any run of backticks in the text, so that users' text stays text.
fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|found| found != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}yaml\n{}\n{fence}", crate::base::wording::printable(text))
}

/// Markdown for a place, and the span that it is about.
pub fn hover(view: &View, at: Span) -> Option<(Span, String)> {
    if let Some((template, reference, segments)) = view.reference_at(at) {
        let receiver = view.probe(template)?.read(&reference.root.text, &reference.path[..segments]);
        let span = segments.checked_sub(1).map_or(reference.root.span, |last| reference.path[last].span);
        let declaration = template.declaration(&reference.root.text).filter(|_| segments == 0);
        return Some((span, about_value(view, template, &reference.prefix(segments), &receiver, declaration)));
    }
    if let Some((template, declaration)) =
        view.declaration_at(at).filter(|(_, declaration)| declaration.key.contains(at))
    {
        let index = template.declarations.element_offset(declaration)?;
        let value = view.run(template)?.results[index].as_ref()?.value.clone();
        return Some((
            declaration.key,
            about_value(view, template, &declaration.name, &Receiver { value, property: None }, Some(declaration)),
        ));
    }
    let (walker, root) = (Walker::new(view, at), view.source(at.file).root()?);
    let steps = root.steps_to(at);
    let (&last, above) = steps.split_last()?;
    let member = |token: &str, kind| {
        Some(Docs::Member(walker.member(token, kind)?, walker.binding(token).package()?.title()).markdown())
    };
    if let Step::Entry(_, entry) = last
        && entry.key.span.contains(at)
    {
        let key = entry.name();
        let markdown = match walker.follow(root, above) {
            Expect::Record(record, _) => {
                record.find(key).map(|word| paragraphs(vec![code(word.name), word.help.into()]))
            }
            Expect::StackKeys => about_stack_key(view, &walker, key),
            Expect::Value(_) if let Some(builtin) = Builtin::find(key) => {
                Some(paragraphs(vec![code(builtin.name()), builtin.help().into()]))
            }
            Expect::Value(_) if let Some(token) = language::short_invoke(key) => member(token, MemberKind::Function),
            Expect::Value(ty) => walker
                .property(&ty, above.last()?.node(), key)
                .map(|property| about_input(view, property, entry.key.span)),
            _ => None,
        };
        return Some((entry.key.span, markdown?));
    }
    let text = last.node().string().filter(|_| last.node().span.contains(at))?;
    let markdown = match walker.follow(root, &steps) {
        Expect::Token { kind } => member(text, kind),
        Expect::NameIn(object) => object.property(text).map(|property| Docs::Property(property.clone()).markdown()),
        _ => None,
    };
    Some((last.node().span, markdown?))
}

fn about_value(
    view: &View,
    template: &Template,
    name: &str,
    receiver: &Receiver,
    declaration: Option<&Declaration>,
) -> String {
    let value = &receiver.value;
    if let ValueKind::Resource(handle) = &value.kind {
        let package = value.binding().and_then(|binding| binding.package());
        let docs = handle
            .member
            .clone()
            .zip(package)
            .map(|(member, package)| Docs::Member(member, package.title()).markdown());
        return docs.unwrap_or_else(|| code(&format!("{name}: {}", handle.token)));
    }
    let key = declaration.and_then(Declaration::config);
    let head = match &receiver.property {
        Some(property) => Docs::Property(property.clone()).markdown(),
        None => code(&format!(
            "{name}: {}",
            key.and_then(|key| key.declared.as_ref())
                .map_or_else(|| value.static_type().to_string(), ToString::to_string)
        )),
    };
    let kind = declaration
        .filter(|each| !matches!(each.body, Body::Setting(_)))
        .map(|each| format!("{}{}", each.noun(), if key.is_some_and(|key| key.is_secret) { ", secret" } else { "" }));
    let description = key.and_then(|key| key.description.as_deref()).map(str::to_owned);
    paragraphs(
        [Some(head), kind, description, Some(current_value(view, template, value))].into_iter().flatten().collect(),
    )
}

fn current_value(view: &View, template: &Template, value: &Value) -> String {
    let stack = view.run(template).and_then(|run| run.stack).map(|stack| &view.project().stacks[stack].name);
    let title = stack.map_or("Value:".into(), |name| format!("In stack `{}`:", name.replace('`', "'")));
    format!("{title}\n{}", code(&view.show(value, LONGEST_VALUE)))
}

fn about_input(view: &View, property: Arc<Property>, key: Span) -> String {
    let sent = || {
        let (template, declaration) = view.declaration_at(key)?;
        let result = view.run(template)?.results[template.declarations.element_offset(declaration)?].as_ref()?;
        let (sink, part) = result.sinks.iter().find_map(|sink| {
            Some((sink, sink.parts.iter().find(|part| part.key.is_some_and(|own| key.contains(own)))?))
        })?;
        let is_secret =
            sink.ancestry(part).any(|part| part.property.as_ref().is_some_and(|property| property.is_secret));
        let value = part.value.clone().with_secrecy(if is_secret { Secrecy::Secret } else { part.secrecy });
        let link = sink.member().map(|member| format!("[Registry]({})", docs::registry_url(&member.token)));
        Some(paragraphs(vec![current_value(view, template, &value), link.unwrap_or_default()]))
    };
    paragraphs(vec![Docs::Property(property).markdown(), sent().unwrap_or_default()])
}

fn about_stack_key(view: &View, walker: &Walker, key: &str) -> Option<String> {
    let Some(declared) =
        walker.template?.declaration(&config_name(key, &view.project().name)).and_then(Declaration::config)
    else {
        return Some(Docs::Property(walker.provider_setting(key)?).markdown());
    };
    let head = code(&format!("{key}: {}", declared.declared.as_ref().map_or("any".into(), ToString::to_string)));
    Some(paragraphs(vec![
        head,
        if declared.is_secret { "secret" } else { "" }.into(),
        declared.description.as_deref().unwrap_or_default().into(),
    ]))
}

/// The known value of each reference in a range, to show after it.
pub fn inlay_hints(view: &View, range: Span) -> Vec<(Span, String)> {
    let mut hints = Vec::new();
    for template in view.project().templates().filter(|template| template.file == range.file) {
        let Some(mut probe) = view.probe(template) else { continue };
        for reference in template.references().filter(|reference| reference.span.overlaps(range)) {
            let value = probe.read(&reference.root.text, &reference.path).value;
            if value.secrecy != Secrecy::Public {
                hints.push((reference.span, "[secret]".into()));
            } else if !value.summary().has_unknown
                && !matches!(value.kind, ValueKind::Resource(_) | ValueKind::Blob(..))
            {
                hints.push((reference.span, view.show(&value, LONGEST_HINT)));
            }
        }
    }
    hints
}
