//! What the client shows in each file, and what it is to be sent next.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use tower_lsp::lsp_types::Diagnostic;

use super::calm::{Publication, Shown, identity};
use super::draft::Edit;
use super::findings::{Found, InFile, Judged};
use super::round::Round;
use super::typing::Typing;
use super::world::World;

#[derive(Default)]
pub struct Publications {
    by_file: HashMap<PathBuf, Publication>,
    /// The files that may not show just what the latest round has found.
    unsettled: BTreeSet<PathBuf>,
}

/// What a file is to show.
pub struct Update {
    pub path: PathBuf,
    pub publication: Publication,
    /// Whether it is all that `check` would say, and nothing else.
    is_final: bool,
}

impl Publications {
    /// Notes the files that have changed, or whose findings may have.
    pub fn unsettle(&mut self, changed: Vec<PathBuf>, world: &World) {
        self.unsettled.extend(changed);
        let out_of_step = world.documents.iter().filter(|(_, document)| document.out_of_step.is_some());
        self.unsettled.extend(out_of_step.map(|(path, _)| path.clone()));

        for (path, published) in &self.by_file {
            if !published.is_for(world.documents.get(path).map(|document| &document.bytes)) {
                self.unsettled.insert(path.clone());
            }
        }
    }

    /// What has changed in the open files since their findings were sent, if just one has.
    pub fn only_edit(&self, world: &World) -> Option<Edit> {
        let mut edited = self.by_file.iter().filter_map(|(path, published)| {
            let document = world.documents.get(path).filter(|document| !published.is_for(Some(&document.bytes)))?;
            Some(Edit::between(path, published.text.as_deref()?, &document.bytes))
        });
        edited.next().filter(|_| edited.next().is_none())
    }

    /// For each unsettled file that has been judged.
    pub fn updates(&self, round: &Round, typing: Option<&Typing>, world: &World) -> Vec<Update> {
        let mut by_file = round.in_files(&self.unsettled, world);
        by_file.retain(|_, in_file| in_file.judged != Judged::Not);
        let holds_back = typing.is_some_and(|typing| self.hold_back(&mut by_file, typing, world));

        let mut updates = Vec::new();
        for (path, InFile { found, judged }) in by_file {
            let mut diagnostics: Vec<_> = found.into_iter().map(|each| each.diagnostic).collect();
            let shown = LazyCell::new(|| self.shown(&path, world));
            if let Judged::OnLines(lines) = &judged {
                diagnostics.extend(shown.beyond_draft(lines));
            }
            if holds_back && !world.is_out_of_step(&path) {
                shown.keep_in(&mut diagnostics);
            }
            diagnostics.sort_by_key(|each| (each.range.start, each.range.end));

            let document = world.documents.get(&path);
            let (version, text) = document.map(|document| (document.version, document.bytes.clone())).unzip();
            let publication = Publication { version, text, diagnostics };
            updates.push(Update { path: path.clone(), publication, is_final: judged == Judged::Whole && !holds_back });
        }
        updates
    }

    /// Of what may only say that the line being written is unfinished, takes out all that is not shown already.
    /// Says whether there was any.
    fn hold_back(&self, by_file: &mut BTreeMap<PathBuf, InFile>, typing: &Typing, world: &World) -> bool {
        let Some(InFile { found, .. }) = by_file.get_mut(&typing.path) else { return false };
        let Some(document) = world.documents.get(&typing.path) else { return false };

        let area = LazyCell::new(|| typing.area(&document.bytes));
        let shown = LazyCell::new(|| self.shown(&typing.path, world).identities());
        let is_held = |Found { diagnostic, waits }: &mut Found| {
            area.excuses(*waits, diagnostic.range.start.line as usize) && !shown.contains(&identity(diagnostic))
        };
        found.extract_if(.., is_held).count() > 0
    }

    fn shown(&self, path: &Path, world: &World) -> Shown {
        let document = world.documents.get(path).map(Arc::as_ref);
        self.by_file.get(path).map(|published| Shown::new(published, document)).unwrap_or_default()
    }

    /// Takes the update as sent. Gives its findings, unless the client has them already.
    pub fn accept(&mut self, Update { path, publication, is_final }: Update) -> Option<Vec<Diagnostic>> {
        if is_final {
            self.unsettled.remove(&path);
        }

        let last = self.by_file.remove(&path).unwrap_or_default();
        let is_news = !last.is_for(publication.text.as_ref()) || publication.diagnostics != last.diagnostics;
        let news = is_news.then(|| publication.diagnostics.clone());
        if publication.version.is_some() || !publication.diagnostics.is_empty() {
            self.by_file.insert(path, publication);
        }
        news
    }
}
