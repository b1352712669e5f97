//! What a schema or the language says of a thing, as Markdown.

use std::sync::Arc;

use crate::base::{Text, wording};
use crate::knowledge::constraints;
use crate::schema::docs::{clean, example, first_sentence, registry_url};
use crate::schema::token::PROVIDER_PREFIX;
use crate::schema::{EnumType, Member, ObjectType, Package, Property, Schemas, Type, token};

const MOST_SHAPES: usize = 3;
const MOST_ITEMS: usize = 30;
const MOST_EXAMPLE_LINES: usize = 60;

/// What can be turned into Markdown when it is asked for.
#[derive(Clone)]
pub enum Docs {
    Text(Text),
    Property(Arc<Property>),
    Member { member: Arc<Member>, package: Arc<Package> },
}

impl Docs {
    pub fn markdown(&self) -> String {
        match self {
            Self::Text(text) => clean(text),
            Self::Property(property) => about_property(property),
            Self::Member { member, package } => about_member(member, package),
        }
    }
}

pub(super) fn about_property(property: &Property) -> String {
    let mut page = Markdown::default();
    page.code(&format!("{}: {}", property.name, property.ty));
    page.paragraph(&property.marks().collect::<Vec<_>>().join(", "));
    page.notes(property.deprecation.as_deref(), property.description.as_deref());
    let demands: Vec<String> = constraints::describe(property).iter().map(|demand| format!("- {demand}")).collect();
    page.paragraph(&demands.join("\n"));
    page.finish()
}

/// With the fields of its object, or the values of its enum.
pub(super) fn about_property_in_full(property: &Property, schemas: &dyn Schemas) -> String {
    let mut page = Markdown::default();
    page.paragraph(&about_property(property));
    for shape in property.ty.shapes(schemas).iter().take(MOST_SHAPES) {
        match shape {
            Type::Object(object) => page.list(&format!("Fields of {}:", code_span(&shape.to_string())), fields(object)),
            Type::Enum(choices) => page.list("Values:", values(choices)),
            _ => {}
        }
    }
    page.finish()
}

/// The required ones come first.
fn fields(object: &ObjectType) -> Vec<String> {
    let mut properties: Vec<_> = object.properties.iter().collect();
    properties.sort_by_key(|property| !property.is_required);

    let item = |property: &Arc<Property>| {
        let required = if property.is_required { " (required)" } else { "" };
        let field = code_span(&format!("{}: {}", property.name, property.ty));
        described(format!("{field}{required}"), property.description.as_deref())
    };
    properties.into_iter().map(item).collect()
}

fn values(choices: &EnumType) -> Vec<String> {
    let written = |value: &serde_json::Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    choices.values.iter().map(|(value, about)| described(code_span(&written(value)), about.as_deref())).collect()
}

fn described(item: String, description: Option<&str>) -> String {
    match description.map(first_sentence).filter(|sentence| !sentence.is_empty()) {
        Some(sentence) => format!("{item}: {sentence}"),
        None => item,
    }
}

pub(super) fn about_member(member: &Member, package: &Package) -> String {
    let mut summary = format!("A {} of {}.", member.noun(), package.title());
    let required = member.inputs.properties.iter().filter(|property| property.is_required);
    let required: Vec<_> = required.map(|property| &property.name).collect();
    if !required.is_empty() {
        summary.push_str(&format!(" It needs {}.", wording::list(required, "and")));
    }

    let mut page = Markdown::default();
    page.code(&token::short(&member.token));
    page.paragraph(&summary);
    page.notes(member.deprecation.as_deref(), member.description.as_deref());
    if let Some(example) = member.description.as_deref().and_then(example) {
        page.example(&example);
    }

    if package.version.is_some() || member.token.starts_with(PROVIDER_PREFIX) {
        page.registry_link(member);
    }
    page.finish()
}

/// Markdown, written a paragraph at a time.
#[derive(Default)]
pub(super) struct Markdown(String);

impl Markdown {
    /// An empty one is left out.
    pub fn paragraph(&mut self, text: &str) {
        if !self.0.is_empty() && !text.is_empty() {
            self.0.push_str("\n\n");
        }
        self.0.push_str(text);
    }

    pub fn code(&mut self, text: &str) {
        self.paragraph(&code_block(text));
    }

    pub fn registry_link(&mut self, member: &Member) {
        self.paragraph(&format!("[Registry]({})", registry_url(&member.token)));
    }

    fn list(&mut self, title: &str, mut items: Vec<String>) {
        if items.is_empty() {
            return;
        }
        if items.len() > MOST_ITEMS {
            let rest = items.split_off(MOST_ITEMS).len();
            items.push(format!("and {rest} more"));
        }
        self.paragraph(title);
        self.paragraph(&format!("- {}", items.join("\n- ")));
    }

    fn example(&mut self, code: &str) {
        let mut lines: Vec<_> = code.lines().map(wording::printable).collect();
        if lines.len() > MOST_EXAMPLE_LINES {
            let rest = lines.split_off(MOST_EXAMPLE_LINES).len();
            lines
                .push(format!("# and {}, which `pulint schema show` prints", wording::count(rest, "more line")).into());
        }
        self.paragraph("Example:");
        self.paragraph(&fenced(&lines.join("\n")));
    }

    fn notes(&mut self, deprecation: Option<&str>, description: Option<&str>) {
        if let Some(advice) = deprecation {
            self.paragraph(&format!("**Deprecated:** {}", clean(advice)));
        }
        if let Some(description) = description {
            self.paragraph(&clean(description));
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}

pub(super) fn code_block(text: &str) -> String {
    fenced(&wording::printable(text))
}

/// The fence is longer than any run of backticks in the text, so that users' text stays text.
fn fenced(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}yaml\n{text}\n{fence}")
}

pub(super) fn code_span(text: &str) -> String {
    if text.is_empty() { "`\"\"`".into() } else { format!("`{}`", wording::printable(text).replace('`', "'")) }
}
