//! Completion lists, and the docs of their items.

use serde_json::json;
use tower_lsp::lsp_types as lsp;

use super::FileContext;
use crate::base::FileId;
use crate::files::{self, Files};
use crate::ide::Docs;
use crate::ide::complete::{Item, ItemKind, complete, complete_runtime};
use crate::lsp::client_support::{CompletionSupport, TRIGGER_SUGGEST};
use crate::lsp::convert;
use crate::lsp::documents::path_of;
use crate::lsp::markup::Markup;
use crate::lsp::session::Session;
use crate::program::locate;
use crate::syntax::source::Source;

impl FileContext<'_> {
    pub fn completion(&self, position: lsp::Position, session: &Session) -> Option<lsp::CompletionResponse> {
        let completions = complete(&self.view, self.at(position))?;
        let range = self.range(completions.span);
        let support = &self.support().completion;
        let list_number = session.state().completion_docs.replace(&completions.items);

        let mut items = Vec::with_capacity(completions.items.len());
        for (index, item) in completions.items.iter().enumerate() {
            let mut converted = completion_item(item, range, support);
            converted.sort_text = Some(format!("{index:05}"));
            if let Some(typed) = &completions.chosen_for {
                // Neovim would drop an item that does not start with what was typed.
                converted.filter_text = Some(format!("{typed} {}", item.label));
            }
            if let Some(change) = &item.indentation {
                let edit = lsp::TextEdit::new(self.range(change.span), " ".repeat(change.blanks));
                converted.additional_text_edits = Some(vec![edit]);
            }
            if item.docs.is_some() {
                converted.data = Some(json!([list_number, index]));
            }
            items.push(converted);
        }
        Some(lsp::CompletionList { is_incomplete: completions.chosen_for.is_some(), items }.into())
    }
}

/// Completion in a file that is not known to be a YAML project's.
pub fn completion_of_runtime(
    session: &Session,
    uri: &lsp::Url,
    position: lsp::Position,
) -> Option<lsp::CompletionResponse> {
    let path = path_of(uri).filter(|path| locate::is_manifest(files::file_name(path)))?;
    let world = session.state().world.clone();
    if world.is_out_of_step(&path) {
        return None;
    }

    let file = FileId::default();
    let source = Source::new(&path, world.files().read(&path), file, None);
    let completions = complete_runtime(&source, convert::span(&source, file, lsp::Range::new(position, position)))?;
    let range = convert::range(&source, completions.span);
    let items = completions.items.iter().map(|item| completion_item(item, range, &world.client_support.completion));
    Some(lsp::CompletionList { is_incomplete: false, items: items.collect() }.into())
}

/// The docs of the latest list, which the client asks for an item at a time.
/// An item's `data` is its list's number and its index there.
#[derive(Default)]
pub struct CompletionDocs {
    list_number: u64,
    by_index: Vec<Option<Docs>>,
}

impl CompletionDocs {
    /// `None` for an item of an earlier list.
    pub fn of(&self, item: &lsp::CompletionItem, markup: Markup) -> Option<lsp::Documentation> {
        let data = item.data.as_ref()?;
        if data[0] != self.list_number {
            return None;
        }

        let index = data[1].as_u64()? as usize;
        let docs = self.by_index.get(index)?.as_ref()?;
        let content = markup.render(docs.markdown());
        match markup {
            Markup::Markdown => Some(lsp::Documentation::MarkupContent(content)),
            Markup::PlainText => Some(lsp::Documentation::String(content.value)),
        }
    }

    /// Returns the new list's number.
    fn replace(&mut self, items: &[Item]) -> u64 {
        self.by_index = items.iter().map(|item| item.docs.clone()).collect();
        self.list_number += 1;
        self.list_number
    }
}

fn completion_item(item: &Item, range: lsp::Range, support: &CompletionSupport) -> lsp::CompletionItem {
    let mut converted = lsp::CompletionItem {
        label: item.label.clone(),
        kind: Some(item_kind(item.kind, support)),
        filter_text: item.filter.clone(),
        ..Default::default()
    };
    if !item.detail.is_empty() {
        converted.detail = Some(item.detail.clone());
    }
    if item.is_deprecated && support.deprecated_tag {
        converted.tags = Some(vec![lsp::CompletionItemTag::DEPRECATED]);
    } else if item.is_deprecated && support.deprecated_field {
        converted.deprecated = Some(true);
    }

    // A snippet's later lines are wrong unless the editor indents them.
    let will_indent = support.indents_on_request || !support.inserts_as_is;
    let mut text = &item.text;
    if support.snippets
        && let Some(snippet) = &item.snippet
        && (will_indent || !snippet.contains('\n'))
    {
        text = snippet;
        converted.insert_text_format = Some(lsp::InsertTextFormat::SNIPPET);
        if support.indents_on_request {
            converted.insert_text_mode = Some(lsp::InsertTextMode::ADJUST_INDENTATION);
        }
    }
    // Without its snippet, an item leaves the cursor somewhere else.
    if item.leads_on && support.reopens && item.snippet.is_some() == converted.insert_text_format.is_some() {
        converted.command = Some(lsp::Command::new("Suggest".into(), TRIGGER_SUGGEST.into(), None));
    }
    converted.text_edit = Some(lsp::TextEdit::new(range, text.clone()).into());
    converted
}

fn item_kind(kind: ItemKind, support: &CompletionSupport) -> lsp::CompletionItemKind {
    match kind {
        ItemKind::Keyword => lsp::CompletionItemKind::KEYWORD,
        ItemKind::Property => lsp::CompletionItemKind::PROPERTY,
        ItemKind::Value if support.enum_members => lsp::CompletionItemKind::ENUM_MEMBER,
        ItemKind::Value => lsp::CompletionItemKind::VALUE,
        ItemKind::Package => lsp::CompletionItemKind::MODULE,
        ItemKind::Resource => lsp::CompletionItemKind::CLASS,
        ItemKind::Function => lsp::CompletionItemKind::FUNCTION,
        ItemKind::Outline => lsp::CompletionItemKind::SNIPPET,
        ItemKind::Folder if support.folders => lsp::CompletionItemKind::FOLDER,
        ItemKind::File | ItemKind::Folder => lsp::CompletionItemKind::FILE,
        ItemKind::Variable => lsp::CompletionItemKind::VARIABLE,
    }
}
