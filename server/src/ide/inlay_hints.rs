//! Inlay hints.

use super::View;
use crate::analysis::{Secrecy, Value, ValueKind};
use crate::base::Span;

const LONGEST_HINT: usize = 40;

/// The known value of each reference in a range, to show after it.
pub fn inlay_hints(view: &View, range: Span) -> Vec<(Span, String)> {
    let mut hints = Vec::new();
    for template in view.project().templates().filter(|template| template.file == range.file) {
        let Some(mut probe) = view.probe(template) else { continue };

        for reference in template.references().filter(|reference| reference.span.overlaps(range)) {
            let value = probe.read(&reference.root.text, &reference.path).value;
            if let Some(label) = label(view, &value) {
                hints.push((reference.span, label));
            }
        }
    }
    hints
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
