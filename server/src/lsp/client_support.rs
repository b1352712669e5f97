//! What the client declares that it can take. It is sent nothing else.

use tower_lsp::lsp_types as lsp;

use super::features::TOKEN_TYPES;
use super::markup::Markup;

/// The client's command that opens the list of completions.
pub const TRIGGER_SUGGEST: &str = "editor.action.triggerSuggest";

#[derive(Debug, Default)]
pub struct ClientSupport {
    pub completion: CompletionSupport,
    pub diagnostics: DiagnosticSupport,
    pub hover_markup: Markup,
    pub nested_symbols: bool,
    /// Those beyond the protocol's first version must be among these.
    pub document_symbol_kinds: Vec<lsp::SymbolKind>,
    pub workspace_symbol_kinds: Vec<lsp::SymbolKind>,
    pub code_actions: bool,
    pub preferred_actions: bool,
    pub prepare_rename: bool,
    /// The legend: those of our types that it knows.
    pub token_types: Vec<lsp::SemanticTokenType>,
    pub progress: bool,
    pub hint_refresh: bool,
    pub file_watching: bool,
    /// Whether it takes the notifications of our own.
    pub status: bool,
}

#[derive(Debug, Default)]
pub struct CompletionSupport {
    pub markup: Markup,
    pub snippets: bool,
    /// Whether an item may ask for its later lines to be indented.
    pub indents_on_request: bool,
    /// Whether it says that it does not indent them unasked.
    pub inserts_as_is: bool,
    pub deprecated_tag: bool,
    pub deprecated_field: bool,
    pub enum_members: bool,
    pub folders: bool,
    /// Whether it has the command [`TRIGGER_SUGGEST`].
    pub reopens: bool,
}

#[derive(Debug, Default)]
pub struct DiagnosticSupport {
    pub related_information: bool,
    pub tags: Vec<lsp::DiagnosticTag>,
    pub versions: bool,
}

impl ClientSupport {
    pub fn new(client: lsp::ClientCapabilities) -> Self {
        let reopens = has_trigger_suggest(&client);
        let document = client.text_document.unwrap_or_default();
        let workspace = client.workspace.unwrap_or_default();
        let symbols = document.document_symbol.unwrap_or_default();
        let actions = document.code_action.unwrap_or_default();
        let known_tokens = document.semantic_tokens.unwrap_or_default().token_types;

        Self {
            completion: CompletionSupport::new(document.completion.unwrap_or_default(), reopens),
            diagnostics: DiagnosticSupport::new(document.publish_diagnostics),
            hover_markup: Markup::preferred(document.hover.unwrap_or_default().content_format),
            nested_symbols: symbols.hierarchical_document_symbol_support == Some(true),
            document_symbol_kinds: symbol_kinds(symbols.symbol_kind),
            workspace_symbol_kinds: symbol_kinds(workspace.symbol.unwrap_or_default().symbol_kind),
            code_actions: actions.code_action_literal_support.is_some(),
            preferred_actions: actions.is_preferred_support == Some(true),
            prepare_rename: document.rename.unwrap_or_default().prepare_support == Some(true),
            token_types: TOKEN_TYPES.into_iter().filter(|ours| known_tokens.contains(ours)).collect(),
            progress: client.window.unwrap_or_default().work_done_progress == Some(true),
            hint_refresh: workspace.inlay_hint.unwrap_or_default().refresh_support == Some(true),
            status: client.experimental.is_some_and(|ours| ours["pulintStatus"] == true),
            file_watching: workspace.did_change_watched_files.unwrap_or_default().dynamic_registration == Some(true),
        }
    }
}

impl CompletionSupport {
    fn new(completion: lsp::CompletionClientCapabilities, reopens: bool) -> Self {
        let item = completion.completion_item.unwrap_or_default();
        let modes = item.insert_text_mode_support.unwrap_or_default().value_set;
        let kinds = completion.completion_item_kind.unwrap_or_default().value_set.unwrap_or_default();

        Self {
            markup: Markup::preferred(item.documentation_format),
            snippets: item.snippet_support == Some(true),
            indents_on_request: modes.contains(&lsp::InsertTextMode::ADJUST_INDENTATION),
            inserts_as_is: completion.insert_text_mode == Some(lsp::InsertTextMode::AS_IS),
            deprecated_tag: tags(item.tag_support).contains(&lsp::CompletionItemTag::DEPRECATED),
            deprecated_field: item.deprecated_support == Some(true),
            enum_members: kinds.contains(&lsp::CompletionItemKind::ENUM_MEMBER),
            folders: kinds.contains(&lsp::CompletionItemKind::FOLDER),
            reopens,
        }
    }
}

impl DiagnosticSupport {
    fn new(declared: Option<lsp::PublishDiagnosticsClientCapabilities>) -> Self {
        // A client that says nothing of diagnostics is a script, and scripts wait for a version's findings.
        let Some(declared) = declared else { return Self { versions: true, ..Self::default() } };

        Self {
            related_information: declared.related_information == Some(true),
            tags: tags(declared.tag_support),
            versions: declared.version_support == Some(true),
        }
    }
}

/// A client lists its commands as it does for rust-analyzer. VS Code's library lists none, but names its Markdown parser.
fn has_trigger_suggest(client: &lsp::ClientCapabilities) -> bool {
    let listed = client.experimental.as_ref().and_then(|all| all["commands"]["commands"].as_array());
    let markdown = client.general.as_ref().and_then(|general| general.markdown.as_ref());
    listed.is_some_and(|names| names.iter().any(|name| name == TRIGGER_SUGGEST))
        || markdown.is_some_and(|markdown| markdown.parser == "marked")
}

fn symbol_kinds(declared: Option<lsp::SymbolKindCapability>) -> Vec<lsp::SymbolKind> {
    declared.and_then(|kinds| kinds.value_set).unwrap_or_default()
}

fn tags<T>(declared: Option<lsp::TagSupport<T>>) -> Vec<T> {
    declared.map(|tags| tags.value_set).unwrap_or_default()
}
