//! Findings for people, each with the lines that it is about.

use std::ops::Range;
use std::path::Path;

use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Location, Results, locate, without_escapes};
use crate::base::Span;
use crate::base::wording::printable;
use crate::cli::terminal;
use crate::diagnostics::{Diagnostic, Severity};
use crate::syntax::source::Source;

/// Places this many lines from the finding share its snippet.
const NEARBY_LINES: usize = 40;
/// A place in a longer line is named, but not shown.
const LONGEST_EXCERPT: usize = 16 * 1024;

pub fn render(results: &Results) -> String {
    let renderer = if terminal::has_colour() { Renderer::styled() } else { Renderer::plain() };
    results.diagnostics.iter().map(|diagnostic| renderer.render(&[group(diagnostic, results.cwd)]) + "\n\n").collect()
}

/// A place to underline. The one with no label is the finding's own.
struct Underline<'a> {
    span: Span,
    label: Option<&'a str>,
}

fn group<'a>(diagnostic: &'a Diagnostic, cwd: &Path) -> Group<'a> {
    let finding = &diagnostic.finding;
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let mut group = Group::with_title(level.primary_title(printable(&finding.message)).id(finding.rule.name));

    for underlines in underlines_by_excerpt(diagnostic) {
        group = group.element(excerpt(diagnostic, &underlines, cwd));
    }
    if let Some(help) = &finding.help {
        group = group.element(Level::HELP.message(printable(help)));
    }
    if let Some(fix) = &finding.fix {
        let advice = if fix.is_safe() { "`--fix` does this" } else { "`--fix --unsafe-fixes` does this" };
        group = group.element(Level::NOTE.with_name("fix").message(advice));
    }
    group
}

/// First the finding's place with those near it, and then each other place alone.
fn underlines_by_excerpt(diagnostic: &Diagnostic) -> Vec<Vec<Underline<'_>>> {
    let own = diagnostic.finding.span;
    let line = |span: Span| diagnostic.source().lines().line_of(span.start as usize);

    let mut excerpts = vec![vec![Underline { span: own, label: None }]];
    for (span, label) in &diagnostic.finding.related {
        let underline = Underline { span: *span, label: Some(label) };
        if span.file == own.file && line(*span).abs_diff(line(own)) <= NEARBY_LINES {
            excerpts[0].push(underline);
        } else {
            excerpts.push(vec![underline]);
        }
    }
    excerpts
}

/// The lines that hold some places of one file.
fn excerpt<'a>(diagnostic: &'a Diagnostic, underlines: &[Underline<'a>], cwd: &Path) -> Element<'a> {
    let first = underlines[0].span;
    let source = diagnostic.sources.get(first.file);
    let Location { path, range } = locate(diagnostic, first, cwd);
    let path = printable(&path).into_owned();

    let lines = covered_lines(source, underlines);
    if lines.len() > LONGEST_EXCERPT || source.text.is_empty() {
        return Origin::path(path).line(range.start.line).char_column(range.start.column).into();
    }

    let masked = diagnostic.redactor.excerpt(first.file, &source.text, lines.clone());
    // Each replacement keeps the length, so that offsets hold.
    let text = without_escapes(&masked).replace("\r\n", " \n").replace('\r', "\n");
    let annotations: Vec<_> = underlines.iter().map(|each| annotation(each, source, &text, lines.start)).collect();

    let first_line = source.position(lines.start as u32).line;
    Snippet::source(text).path(path).line_start(first_line).annotations(annotations).into()
}

/// The bytes of the whole lines from the first place to the last.
fn covered_lines(source: &Source, underlines: &[Underline]) -> Range<usize> {
    let mut covered = source.line_at(underlines[0].span.start);
    for underline in &underlines[1..] {
        let line = source.line_at(underline.span.start);
        covered = covered.start.min(line.start)..covered.end.max(line.end);
    }
    covered
}

/// Only a place's first line is underlined. `excerpt` starts at byte `offset` of the source.
fn annotation<'a>(underline: &Underline<'a>, source: &Source, excerpt: &str, offset: usize) -> Annotation<'a> {
    let span = underline.span;
    let start = span.start as usize;
    let end = (span.end as usize).min(source.line_at(span.start).end).max(start);
    let range = excerpt.floor_char_boundary(start - offset)..excerpt.floor_char_boundary(end - offset);

    match underline.label {
        Some(label) => AnnotationKind::Context.span(range).label(printable(label)),
        None => AnnotationKind::Primary.span(range),
    }
}
