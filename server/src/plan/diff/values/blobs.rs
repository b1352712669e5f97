//! Two assets, or two archives.

use std::collections::{BTreeMap, BTreeSet};

use super::Walk;
use crate::base::wording;
use crate::plan::diff::node::{Blob, Contents, Node};
use crate::plan::diff::side::Origin;

const CHANGED: &str = "its contents change";

impl Walk<'_> {
    pub(super) fn blobs(&mut self, (old, old_blob): (&Node, &Blob), (new, new_blob): (&Node, &Blob)) {
        if old_blob.marker != new_blob.marker {
            return self.change(old, new, None);
        }

        let origin = self.progress.old.side.origin;
        match (old_blob.contents.as_deref(), new_blob.contents.as_deref()) {
            (
                Some(Contents::Hashed { digest: old_digest, files: old_files, .. }),
                Some(Contents::Hashed { digest, files, is_untracked }),
            ) => {
                if old_digest != digest {
                    let note = if self.is_in_secret { CHANGED.into() } else { changed_files(old_files, files) };
                    self.blob_change((old, old_blob), (new, new_blob), Some(note));
                } else if *is_untracked && origin == Origin::Program {
                    self.doubt(format!("git ignores {}, so its earlier contents are unknown", self.label(new_blob)));
                }
            }
            _ if old_blob.field != new_blob.field => self.change(old, new, None),
            _ if new_blob.field == "assets" => self.values(&old_blob.argument, &new_blob.argument),
            (old_contents, new_contents) => {
                let mut inner = self.aside();
                inner.values(&old_blob.argument, &new_blob.argument);
                if let Some(change) = inner.changes.into_iter().next() {
                    return self.blob_change((old, old_blob), (new, new_blob), change.note);
                }
                self.adopt_doubts(inner.doubts);

                let label = self.label(new_blob);
                match (old_contents, new_contents) {
                    (_, Some(Contents::Unseen(why))) | (Some(Contents::Unseen(why)), _) => {
                        self.doubt(format!("{label} cannot be compared: {why}"));
                    }
                    (None, Some(_)) if origin == Origin::State => {
                        self.doubt(format!("the state does not say which files {label} held"));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Where the text of either is hidden, so is the other's.
    fn blob_change(&mut self, (old, old_blob): (&Node, &Blob), (new, new_blob): (&Node, &Blob), note: Option<String>) {
        let is_hidden = |blob: &Blob| matches!(blob.argument, Node::Hidden(_));
        if is_hidden(old_blob) == is_hidden(new_blob) {
            return self.change(old, new, note);
        }
        let [old, new] = [old_blob, new_blob].map(|blob| {
            let argument = if is_hidden(blob) { blob.argument.clone() } else { Node::hidden(false, None) };
            Node::Blob(Box::new(Blob { argument, ..blob.clone() }))
        });
        self.change(&old, &new, note);
    }

    fn label(&self, blob: &Blob) -> String {
        let path = blob.argument.as_str().filter(|_| !self.is_in_secret);
        path.map_or("an asset's file".into(), |path| format!("`{path}`"))
    }
}

fn changed_files(old: &BTreeMap<String, String>, new: &BTreeMap<String, String>) -> String {
    if old.is_empty() || new.is_empty() {
        return CHANGED.into();
    }
    let changed: BTreeSet<&String> =
        old.keys().chain(new.keys()).filter(|name| old.get(*name) != new.get(*name)).collect();
    format!("{CHANGED}: {}", wording::list(changed, "and"))
}
