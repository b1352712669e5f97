//! Inlay hints.

use foldhash::HashSet;

use super::View;
use crate::analysis::{Secrecy, Value, ValueKind};
use crate::base::Span;
use crate::program::{Body, Declaration, Expr, ExprKind, Part};

const LONGEST_HINT: usize = 100;

/// The known value of each string with `${...}` in a range, to show after it. In one that spans lines, such as a
/// script, each reference has its own.
pub fn inlay_hints(view: &View, range: Span) -> Vec<(Span, String)> {
    let source = view.source(range.file);
    let is_on_one_line = |span: Span| span.end as usize <= source.line_at(span.start).end;

    let mut hints = Vec::new();
    for template in view.project().templates().filter(|template| template.file == range.file) {
        let Some(mut probe) = view.probe(template) else { continue };

        for declaration in template.declarations.iter().filter(|declaration| declaration.span.overlaps(range)) {
            let mut values = Vec::new();
            let mut in_strings = HashSet::default();
            for (string, parts) in interpolations(declaration) {
                if string.span.overlaps(range) && is_on_one_line(string.span) {
                    values.push((string.span, probe.evaluate(string)));
                    in_strings.extend(parts.iter().filter_map(reference_span));
                }
            }

            let others = declaration.references.iter().filter(|reference| !in_strings.contains(&reference.span));
            for reference in others.filter(|reference| reference.span.overlaps(range)) {
                values.push((reference.span, probe.read(&reference.root.text, &reference.path).value));
            }
            hints.extend(values.iter().filter_map(|(span, value)| Some((*span, label(view, value)?))));
        }
    }
    hints.sort();
    hints
}

/// The strings that mix `${...}` with text, or with one another.
fn interpolations(declaration: &Declaration) -> Vec<(&Expr, &[Part])> {
    let mut pending = Vec::new();
    match &declaration.body {
        Body::Variable(value) | Body::Output(value) | Body::Setting(value) => pending.push(value),
        Body::Config(key) => pending.extend(&key.default),
        Body::Resource(resource) => {
            pending.extend([&resource.properties, &resource.get_id, &resource.get_state].into_iter().flatten());
            pending.extend(resource.options.0.iter().map(|(.., value)| value));
        }
    }

    let mut found = Vec::new();
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Interpolation(parts) => found.push((expr, &parts[..])),
            ExprKind::List(items) => pending.extend(items),
            ExprKind::Object { fields, .. } => {
                pending.extend(fields.iter().flat_map(|field| [&field.key, &field.value]))
            }
            ExprKind::Call(call) => pending.extend(&call.arguments),
            ExprKind::Invoke(invoke) => pending.push(&invoke.arguments),
            _ => {}
        }
    }
    found
}

fn reference_span(part: &Part) -> Option<Span> {
    if let Part::Reference(reference) = part { Some(reference.span) } else { None }
}

fn label(view: &View, value: &Value) -> Option<String> {
    if value.secrecy != Secrecy::Public {
        return Some("[secret]".into());
    }
    if value.summary().has_unknown || matches!(value.kind, ValueKind::Resource(_) | ValueKind::Blob(..)) {
        return None;
    }
    Some(view.show(value, LONGEST_HINT))
}
