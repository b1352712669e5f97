//! Code actions.

pub(super) mod config;
mod required;
pub(super) mod sections;

use super::View;
use crate::base::Span;
use crate::diagnostics::{Diagnostic, Fix, Remedy, Safety};
use crate::syntax::edit::Edit;
use crate::syntax::indent_of;
use crate::syntax::source::Source;

/// What can be done about a finding, the best first.
pub fn for_diagnostic(view: &View, diagnostic: &Diagnostic) -> Vec<Fix> {
    let finding = &diagnostic.finding;
    let mut actions = vec![finding.fix.clone()];

    match &finding.remedy {
        Some(Remedy::AddRequired) => actions.push(required::add(view, finding.span)),
        Some(Remedy::SetKey(name)) => {
            actions.push(config::declare(view, finding.span));
            actions.extend(view.project().stacks.iter().map(|stack| config::set_in_stack(view, stack, name)));
        }
        Some(_) => actions.push(config::declare(view, finding.span)),
        None => {}
    }

    actions.push(ignore(view.source(finding.span.file), finding.span, finding.rule.name));
    actions.into_iter().flatten().collect()
}

/// An action is the author's choice, so none counts as safe to apply unasked.
fn action(title: String, edit: Edit) -> Fix {
    Fix::new(title, Safety::Unsafe, vec![edit])
}

/// A comment above the entry, since inside a scalar that spans lines it would be text.
fn ignore(source: &Source, span: Span, rule: &str) -> Option<Fix> {
    if source.path.extension()? == "json" {
        return None;
    }

    let entry = source.steps_to(span).last().map_or(span, |step| step.span());
    let line = source.line_at(entry.start);
    let text = &source.text[line.clone()];
    let indent = &text[..indent_of(text)];

    let comment = format!("{indent}# pulint: ignore[{rule}]{}", source.newline());
    Some(action(format!("Ignore `{rule}` here"), Edit::insert(span, line.start, comment)))
}
