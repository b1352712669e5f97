//! Values that are not known before a deployment. Two are the same if they are computed alike, from the same things.

use super::{Walk, content};
use crate::analysis::{Attribute, Read, Supplier, escaped, go};
use crate::plan::diff::effects::kept_input;
use crate::plan::diff::node::{Gap, Node, Piece, Unknown};
use crate::plan::diff::side::Origin;
use crate::syntax::interpolation::Accessor;

impl Walk<'_> {
    /// At least one of the two is unknown.
    pub(super) fn with_unknown(&mut self, old: &Node, new: &Node) {
        let progress = self.progress;
        let (old_unknown, new_unknown) = (as_unknown(old), as_unknown(new));
        let reads = || new_unknown.into_iter().flat_map(Unknown::gaps).flat_map(|gap| &gap.reads);

        if let (Some(earlier), Some(later)) = (old_unknown, new_unknown)
            && self.is_computed_alike(earlier, later)
        {
            match earlier.document.as_ref().zip(later.document.as_ref()) {
                Some((old_tree, new_tree)) => _ = self.documents(old_tree, new_tree),
                None => _ = self.follow(old, new, reads()),
            }
            return;
        }

        let old_filled = old_unknown.and_then(|unknown| {
            fill(unknown, &|key, path| progress.old.get(key).and_then(|resource| kept_input(resource, resource, path)))
        });
        let new_filled = new_unknown.and_then(|unknown| {
            fill(unknown, &|key, path| progress.earlier_output(key, path)).or_else(|| unknown.recalled.clone())
        });
        if old_filled.is_some() || new_filled.is_some() {
            if !self.follow(old, new, reads()) {
                self.filled(old_filled.as_ref().unwrap_or(old), new_filled.as_ref().unwrap_or(new));
            }
            return;
        }

        match (progress.old.side.origin, new_unknown) {
            (Origin::State, Some(unknown)) => self.against_recorded(old, new, unknown),
            (Origin::SavedPlan, Some(unknown)) if !unknown.is_whole() => self.against_saved(old, new, unknown),
            _ if old.shown() == new.shown() && old.document().is_none() => {
                // One that reads nothing is encrypted, and needs no explanation.
                let why = reads().next().map(|_| "it is computed from something else".to_owned());
                self.change(old, new, why);
            }
            _ => self.unlike(old, new),
        }
    }

    /// What was filled in may be unknown in its turn, as the old side has it. It is not filled in again.
    fn filled(&mut self, old: &Node, new: &Node) {
        if as_unknown(old).is_none() && as_unknown(new).is_none() {
            // What the engine marks in an output need not stay so in what reads it.
            let heeded_marks = std::mem::replace(&mut self.heeds_marks, false);
            self.values(old, new);
            self.heeds_marks = heeded_marks;
        } else if old.shown() != new.shown() {
            self.change(old, new, None);
        }
    }

    fn is_computed_alike(&self, old: &Unknown, new: &Unknown) -> bool {
        if old.pieces.is_empty() {
            let saved = old.shown.get("text").unwrap_or(&old.shown["$unknown"]);
            return old.is_whole() == new.is_whole() && saved.as_str() == Some(&self.with_former_names(new));
        }

        old.pieces.len() == new.pieces.len()
            && old.pieces.iter().zip(&new.pieces).all(|pieces| match pieces {
                (Piece::Text(old), Piece::Text(new)) => old == new,
                (Piece::Gap(old), Piece::Gap(new)) => {
                    (old.digest, old.escapes) == (new.digest, new.escapes) && self.read_the_same(&old.reads, &new.reads)
                }
                _ => false,
            })
    }

    /// Their digests are the same, so only the resources may differ.
    fn read_the_same(&self, old: &[Read], new: &[Read]) -> bool {
        old.iter().zip(new).all(|reads| match reads {
            (Read::Output { resource: old, .. }, Read::Output { resource: new, .. }) => {
                self.progress.is_same_resource(old, new)
            }
            _ => true,
        })
    }

    /// The text that a plan would have saved for it, before any resource was renamed.
    fn with_former_names(&self, unknown: &Unknown) -> String {
        let mut text = String::new();
        for piece in &unknown.pieces {
            match piece {
                Piece::Text(known) => text.push_str(known),
                Piece::Gap(gap) if unknown.is_whole() => text.push_str(&self.former_label(gap)),
                Piece::Gap(gap) => text.push_str(&format!("${{{}}}", escaped(&self.former_label(gap), gap.escapes))),
            }
        }
        text
    }

    fn former_label(&self, gap: &Gap) -> String {
        for read in &gap.reads {
            if let Read::Output { resource, .. } = read
                && let (Some(new), Some(old)) = (self.progress.new.get(resource), self.progress.former(resource))
                && let Some(rest) = gap.label.strip_prefix(&new.name).filter(|rest| rest.starts_with(['.', '[']))
            {
                return format!("{}{rest}", old.name);
            }
        }
        gap.label.clone()
    }

    /// A saved plan has only the text of a document, so the new one's text is read in the same way.
    fn against_saved(&mut self, old: &Node, new: &Node, unknown: &Unknown) {
        let trees = old.document().zip(Node::parse_document(&self.with_former_names(unknown)));
        if !trees.is_some_and(|(old_tree, new_tree)| self.documents(&old_tree, &new_tree)) {
            self.change(old, new, None);
        }
    }

    /// Whether it is an output that a state lacks of a resource that it has, which was then null.
    pub(super) fn is_unrecorded_output(&self, unknown: &Unknown) -> bool {
        let progress = self.progress;
        let output = unknown.gaps().next().filter(|_| unknown.is_whole()).and_then(Gap::output);
        self.has_predecessor
            && progress.old.side.origin == Origin::State
            && output.is_some_and(|(key, path)| {
                progress.former(key).is_some() && progress.earlier_output(key, path).is_none()
            })
    }

    /// A state has the value that an unknown once had, which may well be the same again.
    pub(super) fn against_recorded(&mut self, old: &Node, new: &Node, unknown: &Unknown) {
        if let Some((old_tree, new_tree)) = old.document().zip(new.document()) {
            self.documents(&old_tree, &new_tree);
            return;
        }
        if !unknown.is_whole() && !old.as_str().is_some_and(|text| could_be(unknown, text)) {
            return self.change(old, new, None);
        }
        if !self.follow(old, new, unknown.gaps().flat_map(|gap| &gap.reads))
            && let Some(gap) = unknown.gaps().find(|gap| !is_organization(gap))
        {
            self.doubt(format!("the state does not tell what comes of `{}`", gap.label));
        }
    }
}

/// A stack stays in its organization.
fn is_organization(gap: &Gap) -> bool {
    gap.digest == Attribute::from(Supplier::Pulumi).then(Accessor::of("organization")).trace().digest
}

fn as_unknown(node: &Node) -> Option<&Unknown> {
    if let Node::Unknown(unknown) = node { Some(unknown) } else { None }
}

/// The value with each gap filled by `output`, which takes a resource's key and a path. `None` if one stays open.
fn fill<'a>(unknown: &Unknown, output: &dyn Fn(&str, &[Accessor]) -> Option<&'a Node>) -> Option<Node> {
    let filling = |gap: &Gap| gap.output().and_then(|(key, path)| output(key, path));
    if unknown.is_whole() {
        return filling(unknown.gaps().next()?).cloned();
    }
    // A document's parts are filled one by one, since they need not be strings.
    if unknown.pieces.is_empty() || unknown.document.is_some() {
        return None;
    }

    let mut text = String::new();
    let mut is_hidden = false;
    for piece in &unknown.pieces {
        match piece {
            Piece::Text(known) => text.push_str(known),
            Piece::Gap(gap) => {
                let filling = filling(gap)?;
                is_hidden |= matches!(filling, Node::Hidden(_));
                let Node::Scalar(scalar) = content(filling)? else { return None };
                text.push_str(&escaped(&go::printed(scalar), gap.escapes));
            }
        }
    }
    Some(if is_hidden { Node::hidden(false, Some(Node::text(&text))) } else { Node::text(&text) })
}

/// Whether some filling of the gaps gives `text`.
fn could_be(unknown: &Unknown, mut text: &str) -> bool {
    let last = unknown.pieces.len().saturating_sub(1);
    for (place, piece) in unknown.pieces.iter().enumerate() {
        let Piece::Text(known) = piece else { continue };
        let rest = match place {
            0 => text.strip_prefix(known),
            _ if place == last => text.strip_suffix(known),
            _ => text.split_once(known).map(|(_, rest)| rest),
        };
        let Some(rest) = rest else { return false };
        text = rest;
    }
    true
}
