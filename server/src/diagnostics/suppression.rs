//! `# pulint: ignore[rule] reason` and `# pulint: ignore-file[rule] reason`.

use foldhash::HashMap;

use crate::base::{FileId, Span};
use crate::diagnostics::Finding;
use crate::program::Literal;
use crate::syntax::source::{Source, Sources};

/// One rule's name in one comment.
pub struct Suppression {
    pub rule: Literal,
    pub covers: Span,
}

pub fn find(sources: &Sources) -> Vec<Suppression> {
    let comments =
        sources.iter().flat_map(|(_, source)| source.document.comments.iter().map(move |&comment| (source, comment)));
    comments.filter_map(|(source, comment)| read(source, comment)).flatten().collect()
}

fn read(source: &Source, comment: Span) -> Option<Vec<Suppression>> {
    let text = &source.text[comment.range()];
    let (before, directive) = text.split_once("pulint:")?;
    let (verb, rest) = directive.split_once('[').filter(|_| before.trim_end().ends_with('#'))?;
    let covers = match verb.trim() {
        "ignore" => scope(source, comment),
        "ignore-file" => comment.at(0..source.text.len()),
        _ => return None,
    };
    let mut at = comment.end as usize - rest.len();
    let suppression = |name: &str| {
        let start = at + name.len() - name.trim_start().len();
        at += name.len() + 1;
        Suppression {
            rule: Literal { text: name.trim().into(), span: comment.at(start..start + name.trim().len()) },
            covers,
        }
    };
    Some(rest.split_once(']')?.0.split(',').map(suppression).collect())
}

/// The comment's line, or the next if it stands alone, with any block that the line opens.
fn scope(source: &Source, comment: Span) -> Span {
    let content = |line: &std::ops::Range<usize>| source.text[line.clone()].trim_start();
    let mut line = source.line_at(comment.start);
    while line.end < source.text.len() && (content(&line).starts_with('#') || content(&line).is_empty()) {
        line = source.line_at(source.next_line(line.start as u32) as u32);
    }
    let first = line.end - content(&line).trim_start_matches(['-', ' ']).len();
    let steps = source.steps_to(comment.at(first..first));
    let opened = steps.iter().map(|step| step.span()).find(|span| span.start as usize >= line.start);
    comment.at(line.start..opened.map_or(line.end, |span| line.end.max(span.end as usize)))
}

/// For each finding, the suppression that silences it.
pub fn matches(suppressions: &[Suppression], findings: &[Finding]) -> Vec<Option<usize>> {
    // By rule and file, in order of their starts, each with the one that reaches furthest so far.
    let mut by_rule = HashMap::<(&str, FileId), Vec<(usize, usize)>>::default();
    let mut order: Vec<usize> = (0..suppressions.len()).collect();
    order.sort_by_key(|&index| suppressions[index].covers.start);
    for index in order {
        let Suppression { rule, covers } = &suppressions[index];
        let list = by_rule.entry((&rule.text, covers.file)).or_default();
        let furthest =
            list.last().map(|&(_, furthest)| furthest).filter(|&other| suppressions[other].covers.end > covers.end);
        list.push((index, furthest.unwrap_or(index)));
    }
    let silencer = |finding: &Finding| {
        let list = by_rule.get(&(finding.rule.name, finding.span.file))?;
        let (nearest, furthest) = list[list
            .partition_point(|&(index, _)| suppressions[index].covers.start <= finding.span.start)
            .checked_sub(1)?];
        [nearest, furthest].into_iter().find(|&index| finding.span.start <= suppressions[index].covers.end)
    };
    findings.iter().map(silencer).collect()
}
