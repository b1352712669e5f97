//! The answers of `ide`, in LSP's types.

use serde_json::json;
use tower_lsp::lsp_types as lsp;

use super::convert;
use super::job::{Job, Snapshot, World};
use crate::analysis::Scenario;
use crate::base::{FileId, Span};
use crate::diagnostics::{Policy, Safety};
use crate::driver::dry_run::dry_run;
use crate::driver::fix;
use crate::ide::complete::{Completions, Item, ItemKind};
use crate::ide::navigate::{self, Role};
use crate::ide::outline::{self, OutlineItem, SymbolKind};
use crate::ide::{View, actions, hover};
use crate::plan;
use crate::syntax::edit::Edit;
use crate::syntax::source::Source;

/// In the order of [`outline::TokenKind`].
pub const TOKEN_TYPES: [lsp::SemanticTokenType; 7] = {
    use lsp::SemanticTokenType as Type;
    [Type::KEYWORD, Type::NAMESPACE, Type::PARAMETER, Type::VARIABLE, Type::CLASS, Type::PROPERTY, Type::NUMBER]
};
pub const FIX_ALL: lsp::CodeActionKind = lsp::CodeActionKind::new("source.fixAll.pulint");

/// A request about one file.
pub struct Asked<'a> {
    pub job: &'a Job,
    pub snapshot: &'a Snapshot,
    pub view: View<'a>,
    pub file: FileId,
}

impl Asked<'_> {
    fn source(&self) -> &Source {
        self.view.source(self.file)
    }

    pub fn at(&self, position: lsp::Position) -> Span {
        convert::span(self.source(), self.file, lsp::Range::new(position, position))
    }

    pub fn range(&self, span: Span) -> lsp::Range {
        convert::range(self.view.source(span.file), span)
    }

    pub fn locations(&self, spans: impl IntoIterator<Item = Span>) -> Vec<lsp::Location> {
        spans
            .into_iter()
            .filter_map(|span| convert::location(&self.job.world, &self.view.project().sources, span))
            .collect()
    }

    pub fn edit(&self, edits: &[Edit]) -> lsp::WorkspaceEdit {
        convert::workspace_edit(&self.job.world, &self.view.project().sources, edits)
    }

    pub fn occurrences(&self, position: lsp::Position) -> Option<Vec<(Span, Role)>> {
        Some(navigate::symbol_at(&self.view, self.at(position))?.occurrences(&self.view))
    }

    /// Each item's `data` is `number` and its place, by which its docs are found later.
    pub fn completion_list(&self, completions: &Completions, number: u64, takes_snippets: bool) -> lsp::CompletionList {
        let range = self.range(completions.span);
        let item = |(place, item): (usize, &Item)| {
            let snippet = item.snippet.as_ref().filter(|_| takes_snippets);
            lsp::CompletionItem {
                label: item.label.clone(),
                kind: Some(match item.kind {
                    ItemKind::Keyword => lsp::CompletionItemKind::KEYWORD,
                    ItemKind::Property => lsp::CompletionItemKind::PROPERTY,
                    ItemKind::Value => lsp::CompletionItemKind::ENUM_MEMBER,
                    ItemKind::Package => lsp::CompletionItemKind::MODULE,
                    ItemKind::Resource => lsp::CompletionItemKind::CLASS,
                    ItemKind::Function => lsp::CompletionItemKind::FUNCTION,
                    ItemKind::Variable => lsp::CompletionItemKind::VARIABLE,
                }),
                detail: Some(item.detail.clone()).filter(|detail| !detail.is_empty()),
                tags: item.is_deprecated.then(|| vec![lsp::CompletionItemTag::DEPRECATED]),
                sort_text: Some(format!("{place:05}")),
                // Neovim would drop an item that does not start with what was typed.
                filter_text: completions.chosen_for.as_ref().map(|typed| format!("{typed} {}", item.label)),
                insert_text_format: snippet.map(|_| lsp::InsertTextFormat::SNIPPET),
                insert_text_mode: snippet.map(|_| lsp::InsertTextMode::ADJUST_INDENTATION),
                text_edit: Some(lsp::TextEdit::new(range, snippet.unwrap_or(&item.text).clone()).into()),
                data: item.docs.as_ref().map(|_| json!([number, place])),
                ..Default::default()
            }
        };
        lsp::CompletionList {
            is_incomplete: completions.chosen_for.is_some(),
            items: completions.items.iter().enumerate().map(item).collect(),
        }
    }

    pub fn inlay_hints(&self, range: lsp::Range) -> Vec<lsp::InlayHint> {
        let hint = |(span, text): (Span, String)| lsp::InlayHint {
            position: self.range(span).end,
            label: text.into(),
            kind: None,
            text_edits: None,
            tooltip: None,
            padding_left: Some(true),
            padding_right: None,
            data: None,
        };
        hover::inlay_hints(&self.view, convert::span(self.source(), self.file, range)).into_iter().map(hint).collect()
    }

    pub fn document_symbol(&self, item: OutlineItem) -> lsp::DocumentSymbol {
        // The field `deprecated` is itself deprecated, but must be given.
        #[allow(deprecated)]
        lsp::DocumentSymbol {
            name: visible_name(&item),
            detail: item.detail,
            kind: symbol_kind(item.kind),
            tags: None,
            deprecated: None,
            range: self.range(item.span),
            selection_range: self.range(item.key),
            children: Some(item.children.into_iter().map(|child| self.document_symbol(child)).collect()),
        }
    }

    pub fn semantic_tokens(&self) -> Vec<lsp::SemanticToken> {
        let mut previous = lsp::Position::default();
        let token = |(span, kind): (Span, outline::TokenKind)| {
            let lsp::Range { start, end } = Some(self.range(span))
                .filter(|range| range.start.line == range.end.line && range.start != range.end)?;
            let before = std::mem::replace(&mut previous, start);
            let delta_start = start.character - if start.line == before.line { before.character } else { 0 };
            Some(lsp::SemanticToken {
                delta_line: start.line - before.line,
                delta_start,
                length: end.character - start.character,
                token_type: kind as u32,
                token_modifiers_bitset: 0,
            })
        };
        outline::semantic_tokens(&self.view, self.file).into_iter().filter_map(token).collect()
    }

    pub fn code_actions(
        &self,
        range: lsp::Range,
        only: Option<&[lsp::CodeActionKind]>,
    ) -> Vec<lsp::CodeActionOrCommand> {
        const MOST_FINDINGS: usize = 50;
        let is_wanted = |kind: &lsp::CodeActionKind| {
            only.is_none_or(|only| only.iter().any(|wanted| kind.as_str().starts_with(wanted.as_str())))
        };
        let in_file =
            || self.view.checked.verdict.diagnostics.iter().filter(|each| each.finding.span.file == self.file);
        // The whole line counts, since the cursor is seldom on the word itself.
        let lines = range.start.line..=range.end.line;
        let is_near =
            |span: Span| lines.contains(&self.range(span).start.line) || lines.contains(&self.range(span).end.line);
        let mut offered = Vec::new();
        for diagnostic in in_file()
            .filter(|each| is_wanted(&lsp::CodeActionKind::QUICKFIX) && is_near(each.finding.span))
            .take(MOST_FINDINGS)
        {
            for (place, fix) in actions::for_diagnostic(&self.view, diagnostic).into_iter().enumerate() {
                offered.push(lsp::CodeAction {
                    kind: Some(lsp::CodeActionKind::QUICKFIX),
                    diagnostics: Some(vec![convert::diagnostic(&self.job.world, diagnostic)]),
                    edit: Some(self.edit(&fix.edits)),
                    is_preferred: Some(place == 0 && diagnostic.finding.fix.is_some()),
                    title: fix.title,
                    ..Default::default()
                });
            }
        }
        // Editors ask at every move of the cursor, and fixing all is too dear for that.
        let is_asked = is_wanted(&FIX_ALL) && (only.is_some() || !offered.is_empty());
        if is_asked && in_file().any(|each| each.finding.fix.as_ref().is_some_and(|fix| fix.is_safe())) {
            offered.extend(self.fix_all().map(|edits| lsp::CodeAction {
                title: "Fix all that is safe to fix".into(),
                kind: Some(FIX_ALL),
                edit: Some(self.edit(&edits)),
                ..Default::default()
            }));
        }
        offered.into_iter().map(Into::into).collect()
    }

    /// What `--fix` would do to this file, as an edit for each run of changed lines.
    fn fix_all(&self) -> Option<Vec<Edit>> {
        let (surroundings, source) = (&self.snapshot.surroundings, self.source());
        let fixed = fix::fix(self.job.check(surroundings, self.view.files)?, Safety::Safe, self.view.files, &|files| {
            self.job.check(surroundings, files)
        });
        let text = &fixed.changes.iter().find(|change| change.before.path == source.path)?.text;
        let difference =
            similar::TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(&source.text, text);
        let lines = crate::syntax::LineIndex::new(text);
        let edit = |operation: &similar::DiffOp| {
            let (old, new) = (operation.old_range(), operation.new_range());
            let old = source.lines().start(&source.text, old.start)..source.lines().start(&source.text, old.end);
            Edit::new(Span::new(self.file, old), &text[lines.start(text, new.start)..lines.start(text, new.end)])
        };
        Some(difference.ops().iter().filter(|operation| operation.tag() != similar::DiffTag::Equal).map(edit).collect())
    }

    pub fn plan(&self) -> String {
        let (view, policy) = (&self.view, self.snapshot.surroundings.policy(&Policy::default()));
        let run = dry_run(view.project(), view.schemas, view.files, view.stack, Scenario::default(), &policy);
        let errors =
            run.diagnostics.iter().filter(|each| each.finding.severity == crate::diagnostics::Severity::Error).count();
        let warning = if errors > 0 {
            format!(
                "The program has {}, which may leave values unknown.\n",
                crate::base::wording::count(errors, "error")
            )
        } else {
            String::new()
        };
        plan::text::plan(&run.plan, &view.project().name, plan::text::plain) + &warning
    }

    pub fn stacks(&self) -> serde_json::Value {
        let name = |stack: usize| &self.view.project().stacks[stack].name;
        json!({"stacks": self.view.checked.stacks.iter().map(|&stack| name(stack)).collect::<Vec<_>>(), "current": self.view.stack.map(name)})
    }
}

/// The matching declarations of every project that is open or lies below `folders`.
pub fn workspace_symbols(world: &World, folders: &[std::path::PathBuf], query: &str) -> Vec<lsp::SymbolInformation> {
    const MOST: usize = 500;
    let files = world.files();
    let mut manifests: std::collections::BTreeSet<_> =
        folders.iter().flat_map(|folder| world.disk.manifests_below(folder).to_vec()).collect();
    manifests.extend(world.documents.values().flat_map(|document| document.manifests.clone()));
    let symbols = |project: crate::program::Project| {
        let symbol = |item: OutlineItem| {
            let location = convert::location(world, &project.sources, item.key)?;
            #[allow(deprecated)]
            Some(lsp::SymbolInformation {
                name: visible_name(&item),
                kind: symbol_kind(item.kind),
                tags: None,
                deprecated: None,
                location,
                container_name: Some(project.name.to_string()),
            })
        };
        outline::search(&project, query).into_iter().filter_map(symbol).collect::<Vec<_>>()
    };
    let mut seen = foldhash::HashSet::default();
    let all = manifests
        .iter()
        .filter_map(|manifest| crate::program::load(manifest, &files, Some(&world.chunks)))
        .flat_map(symbols);
    all.filter(|symbol| {
        seen.insert((
            symbol.location.uri.clone(),
            symbol.location.range.start.line,
            symbol.location.range.start.character,
        ))
    })
    .take(MOST)
    .collect()
}

/// VS Code refuses a symbol with a blank name.
fn visible_name(item: &OutlineItem) -> String {
    if item.name.trim().is_empty() { format!("{:?}", item.name) } else { item.name.clone() }
}

fn symbol_kind(kind: SymbolKind) -> lsp::SymbolKind {
    match kind {
        SymbolKind::Section => lsp::SymbolKind::NAMESPACE,
        SymbolKind::Component => lsp::SymbolKind::CLASS,
        SymbolKind::Config => lsp::SymbolKind::CONSTANT,
        SymbolKind::Variable => lsp::SymbolKind::VARIABLE,
        SymbolKind::Resource => lsp::SymbolKind::OBJECT,
        SymbolKind::Output => lsp::SymbolKind::PROPERTY,
    }
}
