//! `# pulint: ignore[rule] reason` and `# pulint: ignore-file[rule] reason`.

use std::ops::Range;

use foldhash::HashMap;

use super::house::HOUSE;
use super::{Finding, Topic};
use crate::base::{FileId, Span, Text};
use crate::program::Literal;
use crate::syntax::source::{Source, Sources};

/// The suppressions of a project.
pub struct Suppressions {
    pub all: Vec<Suppression>,
    /// By rule and file, in the order of their starts.
    by_rule: HashMap<(Text, FileId), Vec<Reach>>,
}

/// One rule's name in one comment.
pub struct Suppression {
    pub rule: Literal,
    pub covers: Span,
}

/// A suppression, and the one that reaches furthest among it and those that start before it.
#[derive(Clone, Copy)]
struct Reach {
    own: usize,
    furthest: usize,
}

impl Suppressions {
    pub fn find(sources: &Sources) -> Self {
        let mut all = Vec::new();
        for (_, source) in sources.iter() {
            all.extend(source.document.comments.iter().filter_map(|&comment| read(source, comment)).flatten());
        }
        all.sort_by_key(|suppression| suppression.covers.start);

        let mut by_rule = HashMap::<_, Vec<Reach>>::default();
        for (own, Suppression { rule, covers }) in all.iter().enumerate() {
            let reaches = by_rule.entry((rule.text.clone(), covers.file)).or_default();
            let furthest = match reaches.last() {
                Some(earlier) if all[earlier.furthest].covers.end > covers.end => earlier.furthest,
                _ => own,
            };
            reaches.push(Reach { own, furthest });
        }
        Self { all, by_rule }
    }

    /// The place in [`Self::all`] of what silences a finding: at its own place, or in the component that it is about.
    pub fn silencer(&self, finding: &Finding) -> Option<usize> {
        if self.all.is_empty() {
            return None;
        }
        let in_component = finding.in_use.as_ref().and_then(|in_use| in_use.moved_from);
        let family = (finding.rule.topic == Topic::House).then_some(HOUSE);
        let covering = |span| [finding.rule.name].into_iter().chain(family).find_map(|name| self.covering(name, span));
        [finding.span].into_iter().chain(in_component).find_map(covering)
    }

    fn covering(&self, rule: &str, span: Span) -> Option<usize> {
        let reaches = self.by_rule.get(&(rule.into(), span.file))?;
        let started = reaches.partition_point(|reach| self.all[reach.own].covers.start <= span.start);
        let nearest = reaches[..started].last()?;
        [nearest.own, nearest.furthest].into_iter().find(|&index| span.start <= self.all[index].covers.end)
    }
}

fn read(source: &Source, comment: Span) -> Option<Vec<Suppression>> {
    let (before, directive) = source.text[comment.range()].split_once("pulint:")?;
    if !before.trim_end().ends_with('#') {
        return None;
    }
    let (verb, rest) = directive.split_once('[')?;
    let covers = match verb.trim() {
        "ignore" => scope(source, comment),
        "ignore-file" => comment.at(0..source.text.len()),
        _ => return None,
    };

    let mut suppressions = Vec::new();
    let mut at = comment.end as usize - rest.len();
    for padded in rest.split_once(']')?.0.split(',') {
        let name = padded.trim();
        let start = at + padded.len() - padded.trim_start().len();
        let rule = Literal { text: name.into(), span: comment.at(start..start + name.len()) };
        suppressions.push(Suppression { rule, covers });
        at += padded.len() + 1;
    }
    Some(suppressions)
}

/// The comment's line, or the next if it stands alone, with any block that the line opens.
fn scope(source: &Source, comment: Span) -> Span {
    let content = |line: &Range<usize>| source.text[line.clone()].trim_start();
    let mut line = source.line_at(comment.start);
    while line.end < source.text.len() && (content(&line).starts_with('#') || content(&line).is_empty()) {
        line = source.line_at(source.next_line(line.start as u32) as u32);
    }

    let first = line.end - content(&line).trim_start_matches(['-', ' ']).len();
    let steps = source.steps_to(comment.at(first..first));
    let opened = steps.iter().map(|step| step.span()).find(|span| span.start as usize >= line.start);
    comment.at(line.start..opened.map_or(line.end, |span| line.end.max(span.end as usize)))
}
