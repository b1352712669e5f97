//! The dry run, its changes and its graph, as editors show them: each piece with its kind and its place in the source.

use serde_json::{Value as Json, json};
use tower_lsp::lsp_types::{Location, Url};

use super::convert;
use super::features::FileContext;
use crate::analysis::{Inputs, Purpose, Scenario};
use crate::base::locked;
use crate::base::wording::{count, printable};
use crate::diagnostics::masking::KnownSecrets;
use crate::diagnostics::{Diagnostic, Severity, Topic};
use crate::driver::diff::{Histories, OneStack, one_stack};
use crate::driver::dry_run::{self, DryRun};
use crate::driver::evaluate::{EvaluateOptions, apply_baseline};
use crate::plan::diff::Origin;
use crate::plan::line::{Line, Owner, PartKind, Subject};
use crate::plan::origins::Origins;
use crate::plan::{graph, text};
use crate::schema::token;
use crate::workspace::Neighbours;
use crate::{files, program};

const REVISION: &str = "HEAD";

pub fn plan_text(context: &FileContext) -> String {
    let run = evaluate(context);
    let mut text = text::plan(&run.plan, &context.view.project().name, text::plain);
    if let errors @ 1.. = errors(&run).len() {
        text.push_str(&format!("The program has {}, which may leave values unknown.\n", count(errors, "error")));
    }
    text
}

pub fn dry_run(context: &FileContext) -> Json {
    let run = evaluate(context);
    report(context, text::plan_lines(&run.plan, &context.view.project().name), run)
}

/// The editor's text, saved or not, against the last commit. What prevents a comparison is the report's one line.
pub fn changes(context: &FileContext) -> Option<Json> {
    let view = &context.view;
    let project = program::load(&context.job.manifest, view.files, Some(view.chunks))?;
    let stack = view.stack.map(|stack| &*view.project().stacks[stack].name);
    let options = EvaluateOptions { stack, purpose: Purpose::Compared, ..EvaluateOptions::default() };
    // Not the session's neighbours, which would go on hiding what only the revision treats as secret.
    let today = Neighbours::new(&context.world.workspace, view.files);

    let mut kept = locked(&context.world.disk.histories);
    let histories = kept.get_or_insert_with(|| Histories::at(REVISION));
    histories.refresh();

    match one_stack(project, histories, context.snapshot.surroundings.clone(), &today, &options) {
        Ok(OneStack { now, difference, .. }) => {
            let subject = text::subject(&now.plan, &view.project().name);
            let mut lines = vec![Line::new(0, PartKind::Title, format!("Changes to {subject} since {REVISION}"))];
            lines.push(Line::new(0, PartKind::Plain, text::scope(Origin::Program)));
            lines.extend(text::change_lines(&difference));
            lines.extend([Line::default(), Line::new(0, PartKind::Title, text::tally(&difference))]);
            Some(report(context, lines, now))
        }
        Err(trouble) => {
            let line = Line::new(0, PartKind::Error, printable(&format!("Not compared: {trouble}")));
            Some(json!({"lines": [located(&line, None)]}))
        }
    }
}

pub fn graph(context: &FileContext) -> Json {
    let mut run = evaluate(context);
    take_out_accepted(context, &mut run);

    let mut origins = origins(context);
    let mut nodes = Vec::new();
    for resource in &run.plan.resources {
        let subject = Subject::new(Owner::Resource(resource.key.clone()));
        nodes.push(json!({
            "key": printable(&resource.key),
            "type": printable(&token::short(&resource.token)),
            "kind": if resource.read.is_some() { PartKind::Read } else { PartKind::Create },
            "location": locate(context, &mut origins, &subject),
        }));
    }
    let title = text::subject(&run.plan, &context.view.project().name);
    json!({"title": title, "nodes": nodes, "edges": graph::edges(&run.plan), "errors": errors(&run).len()})
}

/// What tells projects apart, so that a client can keep one view for each.
pub fn project(context: &FileContext) -> Json {
    let manifest = &context.job.manifest;
    let name: &str = &context.view.project().name;
    let name = if name.is_empty() { files::file_name(files::parent(manifest)) } else { name };
    json!({"name": printable(name), "uri": Url::from_file_path(manifest).ok()})
}

/// `lines`, and then what makes them doubtful.
fn report(context: &FileContext, mut lines: Vec<Line>, mut run: DryRun) -> Json {
    take_out_accepted(context, &mut run);
    let errors = errors(&run);
    // The list itself comes last, so that the lines do not jump while an error comes and goes.
    if let Some(title) = lines.first_mut().filter(|_| !errors.is_empty()) {
        *title =
            std::mem::take(title).and(PartKind::Error, format!(" ({}, listed below)", count(errors.len(), "error")));
    }
    if run.unchecked > 0 {
        let warning = format!("warning: a schema is unavailable for {} of the resources and invokes", run.unchecked);
        lines.extend([Line::default(), Line::new(0, PartKind::Warning, warning)]);
    }
    if !errors.is_empty() {
        lines.extend([Line::default(), Line::new(0, PartKind::Title, "Errors, which may leave values unknown:")]);
    }

    let mut origins = origins(context);
    let mut shown = Vec::new();
    for line in &lines {
        shown.push(located(line, line.subject.as_ref().and_then(|subject| locate(context, &mut origins, subject))));
    }
    shown.extend(errors.into_iter().map(|error| error_line(context, error)));
    json!({"lines": shown})
}

fn error_line(context: &FileContext, error: &Diagnostic) -> Json {
    let (source, span) = (error.source(), error.finding.span);
    let place = format!("{}:{}", files::file_name(&source.path), source.position(span.start).line);
    let line = Line::new(1, PartKind::Error, printable(&place))
        .and(PartKind::Plain, format!(" {}", printable(&error.finding.message)));
    located(&line, convert::location(context.world, &error.sources, span))
}

fn located(line: &Line, location: Option<Location>) -> Json {
    let mut shown = json!({"indent": line.indent(), "parts": line.parts});
    if let Some(location) = location {
        shown["location"] = json!(location);
    }
    shown
}

fn evaluate(context: &FileContext) -> DryRun {
    let view = &context.view;
    let inputs = Inputs {
        project: view.project(),
        schemas: view.schemas,
        files: view.files,
        others: view.neighbours,
        stacks: view.stack.as_slice(),
        scenario: &Scenario::default(),
        withheld: &[],
    };
    dry_run::dry_run(inputs, &context.job.policy(&context.snapshot.surroundings), &KnownSecrets::default())
}

fn take_out_accepted(context: &FileContext, run: &mut DryRun) {
    // A baseline that cannot be read is reported among the findings.
    let _ = apply_baseline(run, &context.snapshot.surroundings);
}

fn errors(run: &DryRun) -> Vec<&Diagnostic> {
    let faults = run.diagnostics.iter().filter(|each| each.finding.rule.topic != Topic::House);
    faults.filter(|each| each.finding.severity == Severity::Error).collect()
}

fn origins<'a>(context: &FileContext<'a>) -> Origins<'a> {
    let view = &context.view;
    Origins::new(view.project(), view.project().program.as_ref().and_then(|program| view.run(program)))
}

fn locate(context: &FileContext, origins: &mut Origins, subject: &Subject) -> Option<Location> {
    convert::location(context.world, &context.view.project().sources, origins.of(subject)?)
}
