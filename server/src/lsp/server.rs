//! The handlers. Each takes what it needs from the state before its first `await`, which keeps messages in order.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::Value as Json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::client_support::ClientSupport;
use super::documents::{OpenDocument, path_of};
use super::downloads::Downloads;
use super::features::{self, FileContext};
use super::publisher::Publisher;
use super::session::{Needs, Session};
use super::state::State;
use super::{capabilities, commands, convert, editor_process, survey};
use crate::files;
use crate::program::locate;
use crate::store::StoreOptions;

pub struct Server {
    pub session: Arc<Session>,
}

impl Server {
    pub fn start(client: Client, options: StoreOptions) -> Self {
        let session = Session::new(client, State::new(options));
        let downloads = Downloads::start(session.clone());
        Publisher::start(session.clone(), downloads);
        survey::start(session.clone());
        Self { session }
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let version = env!("CARGO_PKG_VERSION");
        let folders = folders_of(&params);
        let options = params.initialization_options.unwrap_or_default();
        let support = ClientSupport::new(params.capabilities);
        tracing::info!(version, client = ?params.client_info, ?support, folders = folders.len(), "a client came");

        if let Some(id) = params.process_id {
            editor_process::exit_with(id);
        }

        let capabilities = capabilities::of_server(&support);
        let mut state = self.session.state();
        state.folders = folders;
        state.settings = state.settings.updated(options.get("pulint").unwrap_or(&options));
        state.world.client_support = Arc::new(support);

        let server_info = ServerInfo { name: "pulint".into(), version: Some(version.into()) };
        Ok(InitializeResult { capabilities, server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        self.session.ask_for_survey();
        if self.session.client_support().file_watching {
            let client = self.session.client.clone();
            tokio::spawn(async move { client.register_capability(vec![capabilities::watched_files()]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        let Some(path) = path_of(&uri) else { return };
        self.session.change(|state| state.open(&path, OpenDocument::new(uri, version, &text)));

        if self.session.state().turn_to(&path) {
            self.session.tell_of_other_stack().await;
        }
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let Some(path) = path_of(&params.text_document.uri) else { return };
        // First, so that a draft is of the stack that is being edited.
        let has_turned = self.session.state().turn_to(&path);
        self.session.change(|state| state.edit(&path, params.text_document.version, params.content_changes));

        let is_stack_file = locate::stack_name(files::file_name(&path)).is_some();
        if has_turned {
            self.session.tell_of_other_stack().await;
        } else if is_stack_file {
            self.session.refresh_hints();
        }
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        if let Some(path) = path_of(&params.text_document.uri)
            && let Some(text) = &params.text
        {
            self.session.state().mend(&path, text);
        }
        self.session.state().typing = None;
        self.session.change_workspace(State::reread_disk);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let Some(path) = path_of(&params.text_document.uri) else { return };
        self.session.change_workspace(|state| state.close(&path));

        if self.session.state().chosen_stacks.leave(&path) {
            self.session.tell_of_other_stack().await;
        }
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.session.change_workspace(State::reread_disk);
        self.session.refresh_hints();
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        self.session.change_workspace(|state| {
            state.settings = state.settings.updated(&params.settings["pulint"]);
            state.reread_disk();
        });
        self.session.refresh_hints();
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let removed = paths_of(&params.event.removed);
        self.session.change_workspace(|state| {
            state.folders.retain(|folder| !removed.contains(folder));
            state.folders.extend(paths_of(&params.event.added));
            state.renew_all_jobs();
        });
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        let session = self.session.clone();
        let uri = &text_document.uri;
        let offered = self.session.answer(uri, move |context| context.completion(position, &session)).await?;
        Ok(offered.or_else(|| features::completion_of_runtime(&self.session, uri, position)))
    }

    async fn completion_resolve(&self, item: CompletionItem) -> Result<CompletionItem> {
        let markup = self.session.client_support().completion.markup;
        let documentation = self.session.state().completion_docs.of(&item, markup);
        Ok(CompletionItem { documentation, ..item })
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.session.answer(&text_document.uri, move |context| context.hover(position)).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        if !self.session.state().settings.inlay_hints {
            return Ok(Some(Vec::new()));
        }
        self.session.answer(&params.text_document.uri, move |context| Some(context.inlay_hints(params.range))).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.session.answer(&text_document.uri, move |context| Some(context.definitions(position))).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        let find = move |context: &FileContext| context.references(position, params.context);
        self.session.answer_with(Needs::AllStacks, &text_document.uri, find).await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        self.session.answer(&text_document.uri, move |context| context.highlights(position)).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.session.answer(&params.text_document.uri, |context| Some(context.document_symbols())).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        let world = self.session.state().world.clone();
        let folders = self.session.state().folders.clone();
        self.session.work_on_request(move || Some(features::workspace_symbols(&world, &folders, &params.query))).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.session.answer(&params.text_document.uri, |context| Some(context.links())).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.session.answer(&params.text_document.uri, |context| Some(context.semantic_tokens().into())).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let prepare = move |context: &FileContext| Some(context.prepare_rename(params.position));
        let prepared = self.session.answer(&params.text_document.uri, prepare).await?;
        prepared.transpose().map_err(convert::refusal)
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        let rename = move |context: &FileContext| Some(context.rename(position, &params.new_name));
        let renamed = self.session.answer_with(Needs::AllStacks, &text_document.uri, rename).await?;
        renamed.transpose().map_err(convert::refusal)
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let CodeActionParams { text_document, range, context: CodeActionContext { only, trigger_kind, .. }, .. } =
            params;
        // Editors also ask by themselves, at every move of the cursor.
        let is_users_wish = only.is_some() || trigger_kind == Some(CodeActionTriggerKind::INVOKED);
        let needs = if is_users_wish { Needs::AllStacks } else { Needs::AllStacksAtPause };
        let offer = move |context: &FileContext| Some(context.code_actions(range, only.as_deref()));
        self.session.answer_with(needs, &text_document.uri, offer).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Json>> {
        commands::execute(&self.session, params).await
    }
}

/// A client that knows nothing of workspace folders names one root.
fn folders_of(params: &InitializeParams) -> Vec<PathBuf> {
    match &params.workspace_folders {
        Some(folders) => paths_of(folders),
        None => params.root_uri.iter().filter_map(path_of).collect(),
    }
}

fn paths_of(folders: &[WorkspaceFolder]) -> Vec<PathBuf> {
    folders.iter().filter_map(|folder| path_of(&folder.uri)).collect()
}
