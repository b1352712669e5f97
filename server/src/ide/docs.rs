//! What a schema or the language says of a thing, as Markdown.

use std::sync::Arc;

use crate::base::{Text, wording};
use crate::knowledge::constraints;
use crate::schema::docs::{clean, registry_url};
use crate::schema::{Member, Package, Property, token};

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

    if package.version.is_some() || member.token.starts_with("pulumi:providers:") {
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

/// The fence is longer than any run of backticks in the text, so that users' text stays text.
pub(super) fn code_block(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}yaml\n{}\n{fence}", wording::printable(text))
}
