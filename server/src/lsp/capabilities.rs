//! What the server and the client can each do.

use serde_json::json;
use tower_lsp::lsp_types::{self as lsp, OneOf};

use super::commands;
use super::features::{FIX_ALL, TOKEN_TYPES};

pub fn of_server() -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = lsp::CompletionOptions {
        resolve_provider: Some(true),
        trigger_characters: Some([".", "{", ":", "\""].map(String::from).into()),
        ..Default::default()
    };
    let links = lsp::DocumentLinkOptions { resolve_provider: None, work_done_progress_options: Default::default() };
    let rename = lsp::RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    let code_actions = lsp::CodeActionOptions {
        code_action_kinds: Some(vec![lsp::CodeActionKind::QUICKFIX, FIX_ALL]),
        ..Default::default()
    };
    let semantic_tokens = lsp::SemanticTokensOptions {
        legend: lsp::SemanticTokensLegend { token_types: TOKEN_TYPES.into(), token_modifiers: Vec::new() },
        full: Some(lsp::SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let commands =
        lsp::ExecuteCommandOptions { commands: commands::ALL.map(String::from).into(), ..Default::default() };
    let folders = lsp::WorkspaceFoldersServerCapabilities {
        supported: Some(true),
        change_notifications: Some(OneOf::Left(true)),
    };

    lsp::ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(links),
        inlay_hint_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        code_action_provider: Some(code_actions.into()),
        semantic_tokens_provider: Some(semantic_tokens.into()),
        execute_command_provider: Some(commands),
        workspace: Some(lsp::WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        ..Default::default()
    }
}

/// The files whose changes the client is asked to tell of.
pub fn watched_files() -> lsp::Registration {
    // Any file may be one that a program names, but only some are read for their content.
    let watchers = json!([
        {"globPattern": "**/{*.yaml,*.yml,*.json,*.gz,pulint.lock,.gitignore}"},
        {"globPattern": "**/*", "kind": lsp::WatchKind::Create | lsp::WatchKind::Delete},
    ]);
    lsp::Registration {
        id: "files".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: Some(json!({"watchers": watchers})),
    }
}

/// Those of the client's capabilities that the server acts on.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClientSupport {
    pub snippets: bool,
    pub progress: bool,
    pub hint_refresh: bool,
    pub file_watching: bool,
}

impl ClientSupport {
    pub fn new(client: lsp::ClientCapabilities) -> Self {
        let completion = client.text_document.unwrap_or_default().completion.unwrap_or_default();
        let workspace = client.workspace.unwrap_or_default();
        Self {
            snippets: completion.completion_item.and_then(|item| item.snippet_support) == Some(true),
            progress: client.window.and_then(|window| window.work_done_progress) == Some(true),
            hint_refresh: workspace.inlay_hint.and_then(|hints| hints.refresh_support) == Some(true),
            file_watching: workspace.did_change_watched_files.and_then(|files| files.dynamic_registration)
                == Some(true),
        }
    }
}
