//! Refactorings of the value at a place.

mod extract;
mod proof;
mod secret;
mod site;

use std::sync::Arc;

use self::site::Site;
use super::View;
use crate::base::Span;
use crate::program::language::Builtin;
use crate::syntax::edit::Edit;
use crate::syntax::source::Source;

pub struct Refactoring {
    pub title: String,
    /// Each with its file, which may be of another project.
    pub edits: Vec<(Arc<Source>, Edit)>,
}

/// The ways to give the value a name that leave the dry run as it is.
pub fn extractions(view: &View, at: Span) -> Vec<Refactoring> {
    let Some(site) = Site::at(view, at).filter(|site| !site.holds_secret(view)) else { return Vec::new() };
    extract::offers(view, &site)
}

/// Replaces a secret in clear with a config key that has no value yet.
pub fn move_to_secret(view: &View, at: Span) -> Option<Refactoring> {
    let mut site = Site::at(view, at).filter(|site| site.holds_secret(view))?;
    if let [wrapper] = site.value.entries()
        && Builtin::find(wrapper.name()) == Some(Builtin::Secret)
    {
        site = Site::at(view, wrapper.value.span)?;
    }
    secret::offer(view, &site)
}

impl Refactoring {
    fn in_project(view: &View, title: String, edits: Vec<Edit>) -> Self {
        let with_source = |edit: Edit| (view.project().sources.get(edit.span.file).clone(), edit);
        Self { title, edits: edits.into_iter().map(with_source).collect() }
    }
}
