//! A breach in plain words.

use serde_json::Value as Json;

use super::datum::{Content, Datum};
use super::judge::smallest;
use super::verdict::{Breach, Complaint, Evidence};
use crate::base::wording::{count, list};
use crate::rules::Context;
use crate::syntax::json_schema::{JsonKind, Keyword};

/// How many parts or alternatives a sentence names.
const TOLD: usize = 5;

#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub context: &'a Context<'a>,
    /// What to call it.
    pub resource: &'a str,
    pub section: Section,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Inputs,
    Options,
}

/// The owner's sentence as it is written, and then the cause.
pub fn after_sentence(sentence: &str, cause: &str) -> String {
    match sentence.chars().last() {
        None => cause.to_owned(),
        Some('.' | '!' | '?' | ':' | '。') => format!("{sentence} {cause}"),
        Some(_) => format!("{sentence}: {cause}"),
    }
}

impl Wording<'_> {
    pub fn cause(self, breach: &Breach) -> String {
        let title = match breach.at {
            whole if whole.is_whole() => self.title(whole),
            part => format!("{} of `{}`", self.title(part), self.resource),
        };
        let cause = format!("{title} {}", self.predicate(breach));

        let is_told = match &breach.complaint {
            Complaint::Refused(evidence) => !evidence.is_empty(),
            other => matches!(other, Complaint::FitsNone(_)),
        };
        let mut grounds = smallest(breach.grounds.clone());
        grounds.retain(|ground| !std::ptr::eq(ground.datum, breach.at) && !ground.datum.is_whole());
        if is_told || grounds.is_empty() { cause } else { format!("{cause}, since {}", self.facts(&grounds)) }
    }

    fn title(self, datum: &Datum) -> String {
        match self.section {
            _ if datum.is_whole() => format!("`{}`", self.resource),
            Section::Inputs => format!("`{}`", datum.path),
            Section::Options => format!("`options.{}`", datum.path),
        }
    }

    fn predicate(self, breach: &Breach) -> String {
        let datum = breach.at;
        match (&breach.complaint, self.quote(datum)) {
            (Complaint::Fails(keyword), Some(value)) => format!("is {value}, but must {}", demand(keyword)),
            (Complaint::Fails(keyword), None) => format!("must {}", demand(keyword)),
            (Complaint::Lacks(names), _) if datum.is_whole() && self.section == Section::Options => {
                format!("lacks the {} {}", if names.len() == 1 { "option" } else { "options" }, list(names, "and"))
            }
            (Complaint::Lacks(names), _) => format!("lacks {}", list(names, "and")),
            (Complaint::Forbidden, _) if datum.is_whole() => "is not allowed".into(),
            (Complaint::Forbidden, _) => "must not be set".into(),
            (Complaint::BadName(Some(keyword)), _) => format!("is a key, and those must {}", demand(keyword)),
            (Complaint::BadName(None), _) => "is a key that is not allowed".into(),
            (Complaint::Refused(evidence), _) if !evidence.is_empty() => {
                format!("is not allowed, since {}", self.facts(evidence))
            }
            (Complaint::Refused(_), Some(value)) => format!("must not be {value}"),
            (Complaint::Refused(_), None) => "has a value that is not allowed".into(),
            (Complaint::FitsNone(alternatives), _) => self.alternatives(datum, alternatives),
            (Complaint::FitsSeveral, _) => "fits more than one of the alternatives".into(),
            (Complaint::Repeats, _) => "repeats an earlier item".into(),
        }
    }

    fn alternatives(self, datum: &Datum, alternatives: &[Breach]) -> String {
        let mut failures = Vec::new();
        for breach in alternatives {
            let subject = if std::ptr::eq(breach.at, datum) { "it".into() } else { self.title(breach.at) };
            failures.push(format!("{subject} {}", self.predicate(breach)));
        }
        failures.dedup();
        format!("fits none of the alternatives ({})", cut_short(failures).join("; "))
    }

    fn facts(self, evidence: &[Evidence]) -> String {
        let fact = |&Evidence { datum, is_presence }: &Evidence| match self.quote(datum) {
            _ if is_presence => format!("{} is set", self.title(datum)),
            Some(value) => format!("{} is {value}", self.title(datum)),
            None => format!("{} meets the condition", self.title(datum)),
        };
        let mut facts = cut_short(evidence.iter().map(fact).collect());
        let last = facts.pop().unwrap_or_default();
        if facts.is_empty() { last } else { format!("{} and {last}", facts.join(", ")) }
    }

    fn quote(self, datum: &Datum) -> Option<String> {
        let Content::Scalar(_) = datum.content else { return None };
        let text = match datum.value.resource() {
            Some(handle) => handle.key.to_string(),
            None => self.context.quote(&datum.value)?,
        };
        Some(if text.is_empty() { "empty".into() } else { format!("`{text}`") })
    }
}

/// What a keyword wants, to follow "must".
fn demand(keyword: &Keyword) -> String {
    match keyword {
        Keyword::Type(kinds) => {
            format!("be {}", kinds.iter().map(|kind| kind.in_words()).collect::<Vec<_>>().join(" or "))
        }
        Keyword::Among(values) => format!("be {}", list(values.iter().map(as_written), "or")),
        Keyword::Scalar(test) => match (test.keyword, as_written(&test.argument)) {
            ("pattern", pattern) => format!("match `{pattern}`"),
            ("format", format) => format!("have the format `{format}`"),
            (_, divisor) => format!("be a multiple of {divisor}"),
        },
        Keyword::Range(bound) => format!("be {}", bound.in_words()),
        Keyword::Size(JsonKind::String, bound) => format!("have a length of {}", bound.in_words()),
        Keyword::Size(_, bound) => format!("have a size of {}", bound.in_words()),
        Keyword::Contains { least, most: None, .. } => {
            format!("have at least {} of the kind that the rule asks for", count(*least, "item"))
        }
        Keyword::Contains { least, most: Some(most), .. } => {
            format!("have from {least} to {} of the kind that the rule names", count(*most, "item"))
        }
        _ => "fit the rule".into(),
    }
}

fn as_written(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn cut_short(mut phrases: Vec<String>) -> Vec<String> {
    if phrases.len() > TOLD {
        let more = phrases.len() - TOLD;
        phrases.truncate(TOLD);
        phrases.push(format!("{more} more"));
    }
    phrases
}
