//! A repository's own rules, as its settings declare them.

use std::collections::BTreeMap;
use std::sync::Mutex;

use regex::{Regex, RegexBuilder};

use super::{Rule, Severity, Topic};
use crate::base::{Span, Text, locked};
use crate::schema::token;
use crate::syntax::json_schema::UserSchema;

/// The name that stands for all house rules. Each one's own is `house/NAME`.
pub const HOUSE: &str = "house";

#[derive(Default)]
pub struct HouseRules {
    pub usable: Vec<HouseRule>,
    /// The full names of those that have a fault, and are not applied.
    pub faulty: Vec<String>,
    /// Whether the section has a fault that hides which rules it declares.
    pub is_unreadable: bool,
}

pub struct HouseRule {
    pub rule: &'static Rule,
    /// The owner's sentence, on one line. It may be empty.
    pub message: String,
    pub types: Vec<Pattern>,
    /// `None` for all.
    pub stacks: Option<Vec<Pattern>>,
    pub inputs: Option<UserSchema>,
    pub options: Option<UserSchema>,
    /// Its entry in the settings.
    pub span: Span,
}

/// A token or a stack's name, in which `*` is any text. Case does not count.
pub struct Pattern {
    pub text: Text,
    pub span: Span,
    regex: Regex,
}

/// Whether a rule's name is `house`, or starts with `house/`.
pub fn is_house_name(name: &str) -> bool {
    name.split('/').next() == Some(HOUSE)
}

impl HouseRules {
    pub fn find(&self, name: &str) -> Option<&HouseRule> {
        self.usable.iter().find(|each| each.rule.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.usable.iter().map(|each| each.rule.name).chain(self.faulty.iter().map(String::as_str))
    }

    pub fn declares(&self, name: &str) -> bool {
        name == HOUSE || self.find(name).is_some() || self.has_faulty(name)
    }

    /// Whether a name stands for a rule that is not applied, for a fault in the settings.
    pub fn has_faulty(&self, name: &str) -> bool {
        (self.is_unreadable && is_house_name(name)) || self.faulty.iter().any(|faulty| name == faulty || name == HOUSE)
    }
}

impl HouseRule {
    /// Whether it holds in a stack, or where there is none.
    pub fn holds_in(&self, stack: Option<&str>) -> bool {
        let Some(stacks) = &self.stacks else { return true };
        stack.is_some_and(|name| stacks.iter().any(|pattern| pattern.matches(name)))
    }
}

impl Pattern {
    /// `None` if it is too long to be compiled.
    pub fn new(text: &Text, span: Span) -> Option<Self> {
        let pieces: Vec<String> = text.split('*').map(regex::escape).collect();
        let regex = RegexBuilder::new(&format!("^{}$", pieces.join(".*"))).case_insensitive(true).build().ok()?;
        Some(Self { text: text.clone(), span, regex })
    }

    pub fn is_exact(&self) -> bool {
        !self.text.contains('*')
    }

    fn matches(&self, text: &str) -> bool {
        self.regex.is_match(text)
    }

    /// Whether it matches any spelling of a token.
    pub fn matches_token(&self, token: &str) -> bool {
        if self.is_exact() {
            return token::is_same(&self.text, token);
        }
        self.matches(token) || token::spellings(&token::short(token)).iter().any(|spelling| self.matches(spelling))
    }
}

impl Rule {
    /// The rule that a house rule's findings name. Findings outlive settings, so each distinct one is kept for good.
    pub fn of_house(name: &str, severity: Severity, message: &str) -> &'static Self {
        static KEPT: Mutex<BTreeMap<(String, Severity, String), &'static Rule>> = Mutex::new(BTreeMap::new());

        let docs = if message.is_empty() { "A house rule of this repository." } else { message };
        locked(&KEPT).entry((name.to_owned(), severity, docs.to_owned())).or_insert_with(|| {
            let (name, docs) = (name.to_owned().leak(), docs.to_owned().leak());
            // A resource has the default tags of a config key that it does not depend on.
            Box::leak(Box::new(Self {
                name,
                severity,
                docs,
                topic: Topic::House,
                needs_whole_program: true,
                ..Self::USUAL
            }))
        })
    }
}
