//! Quick fixes, and the action that fixes all that is safe.

use std::time::Duration;

use similar::{DiffTag, TextDiff};
use tower_lsp::lsp_types::{self as lsp, CodeActionKind};

use super::FileContext;
use crate::base::{FileId, Span};
use crate::diagnostics::{Diagnostic, Safety};
use crate::driver::fix;
use crate::files::Files;
use crate::ide::actions;
use crate::lsp::convert;
use crate::syntax::LineIndex;
use crate::syntax::edit::Edit;
use crate::syntax::source::Source;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.pulint");

/// How many findings of a selection get quick fixes.
const MOST_FINDINGS: usize = 50;

impl FileContext<'_> {
    /// `only` holds the kinds that the client wants, if it names any.
    pub fn code_actions(&self, range: lsp::Range, only: Option<&[CodeActionKind]>) -> lsp::CodeActionResponse {
        if !self.support().code_actions {
            return Vec::new();
        }

        let mut offered = Vec::new();
        let mut has_finding = false;
        if is_wanted(&CodeActionKind::QUICKFIX, only) {
            offered.extend(self.remedies(range));
            let near = self.diagnostics().filter(|each| self.is_on_lines(each.finding.span, range));
            for diagnostic in near.take(MOST_FINDINGS) {
                has_finding = true;
                offered.extend(self.quick_fixes(diagnostic));
            }
        }

        // Editors ask at every move of the cursor, and fixing all is too dear for that.
        let is_worth_it = only.is_some() || has_finding;
        if is_worth_it
            && is_wanted(&FIX_ALL, only)
            && let Some(action) = self.fix_all()
        {
            offered.push(action);
        }
        offered.extend(self.refactorings(range, only));
        offered.into_iter().map(Into::into).collect()
    }

    fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.view.checked.verdict.diagnostics.iter().filter(|each| each.finding.span.file == self.file)
    }

    /// Whole lines count, since the cursor is seldom on the word itself.
    fn is_on_lines(&self, span: Span, selection: lsp::Range) -> bool {
        let lines = selection.start.line..=selection.end.line;
        let lsp::Range { start, end } = self.range(span);
        lines.contains(&start.line) || lines.contains(&end.line)
    }

    fn quick_fixes(&self, diagnostic: &Diagnostic) -> Vec<lsp::CodeAction> {
        let mut converted = Vec::new();
        for (index, fix) in actions::for_diagnostic(&self.view, diagnostic).into_iter().enumerate() {
            let is_rules_own = index == 0 && diagnostic.finding.fix.is_some();
            converted.push(lsp::CodeAction {
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![convert::diagnostic(self.world, diagnostic)]),
                edit: Some(self.workspace_edit(&fix.edits)),
                is_preferred: if self.support().preferred_actions { Some(is_rules_own) } else { None },
                title: fix.title,
                ..Default::default()
            });
        }
        converted
    }

    /// What `--fix` would do to this file.
    fn fix_all(&self) -> Option<lsp::CodeAction> {
        let has_safe_fix = self.diagnostics().any(|each| each.finding.fix.as_ref().is_some_and(|fix| fix.is_safe()));
        if !has_safe_fix {
            return None;
        }

        let check = |files: &dyn Files| self.job.try_files(files, self.view.neighbours, &self.snapshot.surroundings);
        let fixed = fix::fix(check(self.view.files)?, Safety::Safe, self.view.files, &check);
        let source = self.view.source(self.file);
        let change = fixed.changes.iter().find(|change| change.before.path == source.path)?;

        // These edits write whole lines, and U+FFFD may stand for something else in the editor's text.
        let edits = line_edits(self.file, source, &change.text);
        if edits.iter().any(|edit| edit.text.contains(char::REPLACEMENT_CHARACTER)) {
            return None;
        }

        Some(lsp::CodeAction {
            title: "Fix all that is safe to fix".into(),
            kind: Some(FIX_ALL),
            edit: Some(self.workspace_edit(&edits)),
            ..Default::default()
        })
    }
}

/// A kind takes in those below it, as `source.fixAll` does ours.
pub(super) fn is_wanted(kind: &CodeActionKind, only: Option<&[CodeActionKind]>) -> bool {
    let Some(only) = only else { return true };
    only.iter().any(|wanted| kind.as_str().starts_with(wanted.as_str()))
}

/// An edit for each run of changed lines.
fn line_edits(file: FileId, source: &Source, new_text: &str) -> Vec<Edit> {
    let difference = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(source.text.as_str(), new_text);
    let new_lines = LineIndex::new(new_text);
    let old_offset = |line| source.lines().start(&source.text, line);
    let new_offset = |line| new_lines.start(new_text, line);

    let mut edits = Vec::new();
    for operation in difference.ops().iter().filter(|operation| operation.tag() != DiffTag::Equal) {
        let old = operation.old_range();
        let new = operation.new_range();
        let span = Span::new(file, old_offset(old.start)..old_offset(old.end));
        edits.push(Edit::new(span, &new_text[new_offset(new.start)..new_offset(new.end)]));
    }
    edits
}
