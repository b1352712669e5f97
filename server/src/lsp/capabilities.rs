//! What the server offers, and what it asks of the client.

use serde_json::json;
use tower_lsp::lsp_types::{self as lsp, OneOf};

use super::client_support::ClientSupport;
use super::commands;
use super::features::FIX_ALL;

pub fn of_server(client: &ClientSupport) -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::INCREMENTAL),
        // The saved text mends a copy that has missed an edit.
        save: Some(lsp::SaveOptions { include_text: Some(true) }.into()),
        ..Default::default()
    };
    let completion = lsp::CompletionOptions {
        resolve_provider: Some(true),
        trigger_characters: Some([".", "{", ":", "\"", " ", "-", "/", "["].map(String::from).into()),
        ..Default::default()
    };
    let links = lsp::DocumentLinkOptions { resolve_provider: None, work_done_progress_options: Default::default() };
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
        rename_provider: Some(rename(client)),
        code_action_provider: code_actions(client),
        semantic_tokens_provider: semantic_tokens(client),
        execute_command_provider: Some(commands),
        workspace: Some(lsp::WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        ..Default::default()
    }
}

fn rename(client: &ClientSupport) -> OneOf<bool, lsp::RenameOptions> {
    if !client.prepare_rename {
        return OneOf::Left(true);
    }
    OneOf::Right(lsp::RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() })
}

fn code_actions(client: &ClientSupport) -> Option<lsp::CodeActionProviderCapability> {
    if !client.code_actions {
        return None;
    }

    let kinds = vec![
        lsp::CodeActionKind::QUICKFIX,
        lsp::CodeActionKind::REFACTOR_EXTRACT,
        lsp::CodeActionKind::REFACTOR_REWRITE,
        FIX_ALL,
    ];
    Some(lsp::CodeActionOptions { code_action_kinds: Some(kinds), ..Default::default() }.into())
}

fn semantic_tokens(client: &ClientSupport) -> Option<lsp::SemanticTokensServerCapabilities> {
    if client.token_types.is_empty() {
        return None;
    }

    let legend = lsp::SemanticTokensLegend { token_types: client.token_types.clone(), token_modifiers: Vec::new() };
    let full = Some(lsp::SemanticTokensFullOptions::Bool(true));
    Some(lsp::SemanticTokensOptions { legend, full, ..Default::default() }.into())
}

/// The files whose changes the client is asked to tell of.
pub fn watched_files() -> lsp::Registration {
    // Any file may be one that a program names, but only some are read for their content.
    let watchers = json!([
        // Neovim 0.11 matches no `*` inside braces.
        {"globPattern": "**/*.{yaml,yml,json,gz}"},
        {"globPattern": "**/pulint.lock"},
        {"globPattern": "**/.gitignore"},
        {"globPattern": "**/*", "kind": lsp::WatchKind::Create | lsp::WatchKind::Delete},
    ]);
    lsp::Registration {
        id: "files".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: Some(json!({"watchers": watchers})),
    }
}
