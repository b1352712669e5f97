//! For people: snippets, one line each, or counts.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Results, locate, sentence, without_escapes};
use crate::base::Span;
use crate::base::wording::{count, printable};
use crate::cli::terminal;
use crate::diagnostics::{Diagnostic, Severity};

/// Places this many lines from the finding share its snippet.
const NEARBY_LINES: usize = 40;
/// A place in a longer line is named, but not shown.
const LONGEST_EXCERPT: usize = 16 * 1024;

pub fn snippets(report: &Results) -> String {
    let renderer = if terminal::has_colour() { Renderer::styled() } else { Renderer::plain() };
    report.diagnostics.iter().map(|diagnostic| renderer.render(&[group(diagnostic, report)]) + "\n\n").collect()
}

fn group<'a>(diagnostic: &'a Diagnostic, report: &Results) -> Group<'a> {
    let finding = &diagnostic.finding;
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let line = |span: Span| diagnostic.source().lines().line_of(span.start as usize);
    let is_near = |(span, _): &(Span, Option<&str>)| {
        span.file == finding.span.file && line(*span).abs_diff(line(finding.span)) <= NEARBY_LINES
    };
    let labelled = finding.related.iter().map(|(span, label)| (*span, Some(label.as_str())));
    let (near, far): (Vec<_>, Vec<_>) = std::iter::once((finding.span, None)).chain(labelled).partition(is_near);
    let excerpts = std::iter::once(&near[..]).chain(far.chunks(1)).map(|places| excerpt(diagnostic, places, report));
    let fix = finding
        .fix
        .as_ref()
        .map(|fix| if fix.is_safe() { "`--fix` does this" } else { "`--fix --unsafe-fixes` does this" });
    Group::with_title(level.primary_title(printable(&finding.message)).id(finding.rule.name))
        .elements(excerpts)
        .elements(finding.help.iter().map(|help| Level::HELP.message(printable(help))))
        .elements(fix.map(|fix| Level::NOTE.with_name("fix").message(fix)))
}

/// The lines that hold some places of one file. The place with no label is the finding's own.
fn excerpt<'a>(diagnostic: &'a Diagnostic, places: &[(Span, Option<&'a str>)], report: &Results) -> Element<'a> {
    let (first, source) = (places[0].0, diagnostic.sources.get(places[0].0.file));
    let (path, range) = locate(diagnostic, first, report.cwd);
    let path = printable(&path).into_owned();
    let lines = places.iter().map(|(span, _)| source.line_at(span.start));
    let (start, end) = lines.fold((usize::MAX, 0), |(start, end), line| (start.min(line.start), end.max(line.end)));
    if end - start > LONGEST_EXCERPT || source.text.is_empty() {
        return Origin::path(path).line(range.start.line).char_column(range.start.column).into();
    }
    let text = without_escapes(&diagnostic.redactor.excerpt(first.file, &source.text, start..end))
        .replace("\r\n", " \n")
        .replace('\r', "\n");
    let annotation = |&(span, label): &(Span, Option<&'a str>)| {
        let inside = |offset: usize| text.floor_char_boundary(offset - start);
        let range = inside(span.start as usize)
            ..inside((span.end as usize).min(source.line_at(span.start).end).max(span.start as usize));
        label.map_or(AnnotationKind::Primary, |_| AnnotationKind::Context).span(range).label(label.map(printable))
    };
    let annotations: Vec<_> = places.iter().map(annotation).collect();
    Snippet::source(text).path(path).line_start(source.position(start as u32).line).annotations(annotations).into()
}

pub fn concise(report: &Results) -> String {
    let line = |diagnostic: &Diagnostic| {
        let (finding, (path, range)) = (&diagnostic.finding, locate(diagnostic, diagnostic.finding.span, report.cwd));
        let line = format!(
            "{path}:{}:{}: {}[{}]: {}",
            range.start.line,
            range.start.column,
            finding.severity,
            finding.rule.name,
            sentence(diagnostic)
        );
        format!("{}\n", printable(&line))
    };
    report.diagnostics.iter().map(line).collect()
}

pub fn statistics(report: &Results) -> String {
    report.tally().iter().map(|(rule, level, count)| format!("{count:6}  {:8} {rule}\n", level.to_string())).collect()
}

pub fn summary(report: &Results) -> String {
    let summary = report.summary;
    let levels = [(summary.errors, "error"), (summary.warnings, "warning"), (summary.notes, "note")];
    let found: Vec<String> =
        levels.iter().filter(|(number, _)| *number > 0).map(|(number, noun)| count(*number, noun)).collect();
    let mut out = format!(
        "Checked {}: {}.",
        count(summary.projects, "project"),
        if found.is_empty() { "no findings".into() } else { found.join(", ") }
    );
    let fixable =
        report.diagnostics.iter().filter(|each| each.finding.fix.as_ref().is_some_and(|fix| fix.is_safe())).count();
    let remarks =
        [(summary.fixed, "fixed"), (fixable, "can be fixed with --fix"), (summary.baselined, "in the baseline")];
    for (number, remark) in remarks.iter().filter(|(number, _)| *number > 0) {
        let _ = write!(out, " {number} {remark}.");
    }
    if summary.unchecked > 0 {
        let _ = write!(out, "\nUnchecked, for want of a schema: {} of the resources and invokes.", summary.unchecked);
    }
    let mut titles: Vec<String> = summary
        .packages
        .iter()
        .map(|used| format!("{} {}", used.name, used.version.as_ref().map_or("(local)".into(), ToString::to_string)))
        .collect();
    titles.dedup();
    if !titles.is_empty() {
        let _ = write!(out, "\nSchemas: {}.", printable(&titles.join(", ")));
    }
    out + "\n"
}
