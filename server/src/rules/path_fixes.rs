//! Fixes to the path of a `${...}`.

use super::Context;
use crate::base::Span;
use crate::diagnostics::{Fix, Safety};
use crate::syntax::interpolation::Accessor;

/// Writes `.name` for `["name"]`. `span` is the name inside the quotes.
pub fn with_dot(context: &Context, span: Span, name: &str) -> Option<Fix> {
    let brackets = Span { start: span.start.checked_sub(2)?, end: span.end + 2, ..span };
    if context.text(brackets) != format!("[\"{name}\"]") || !matches!(Accessor::of(name), Accessor::Name(_)) {
        return None;
    }
    Some(Fix::replace(brackets, &format!(".{name}"), Safety::Safe))
}

/// Writes `["name"]` for `.name`, in a string that is one `${...}`. `key` is the name.
pub fn with_brackets(context: &Context, key: Span) -> Option<Fix> {
    let dotted = Span { start: key.start.checked_sub(1)?, ..key };
    let name = context.text(dotted).strip_prefix('.').filter(|name| !name.contains(['"', '\\']))?;

    let (outside, _) = context.source(key).text.get(..key.start as usize)?.rsplit_once("${")?;
    let quote = if outside.ends_with('"') { "\\\"" } else { "\"" };
    Some(Fix::replace(dotted, &format!("[{quote}{name}{quote}]"), Safety::Safe))
}
