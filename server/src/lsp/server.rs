//! The handlers. Each takes what it needs from the state before its first `await`, which keeps messages in order.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use tokio::task::spawn_blocking;
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::convert;
use super::documents::{OpenDocument, path_of};
use super::features::{self, Asked, FIX_ALL, TOKEN_TYPES};
use super::publisher::Shared;
use super::state::State;
use crate::base::locked;
use crate::ide::navigate::{self, Role};
use crate::ide::{complete, hover, outline, rename};
use crate::store::StoreOptions;

const PLAN: &str = "pulint.server.plan";
const STACKS: &str = "pulint.server.stacks";
const SELECT_STACK: &str = "pulint.server.selectStack";
/// LSP's code for a request that is well formed, and refused.
const REQUEST_FAILED: i64 = -32803;

pub struct Server(Arc<Shared>);

impl Server {
    pub fn start(client: Client, options: StoreOptions) -> Self {
        Self(Shared::start(client, State::new(options)))
    }

    /// Answers a request about a file from its project's current analysis; `None` if it is not Pulumi's.
    async fn ask<T: Send + 'static>(
        &self,
        uri: &Url,
        answer: impl FnOnce(&Asked) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = path_of(uri) else { return Ok(None) };
        let Some((job, stack)) = locked(&self.0.state).job_for(&path) else { return Ok(None) };
        let work = move || {
            let (snapshot, files) = (job.snapshot().ok()??, job.world.files());
            let file = snapshot.checked.project.sources.find(&path)?;
            answer(&Asked {
                job: &job,
                snapshot,
                view: snapshot.view(&files, &job.world.chunks, stack.as_deref()),
                file,
            })
        };
        spawn_blocking(work).await.map_err(|_| Error::internal_error())
    }

    /// Tells the client that values which it shows may have changed, though their file has not.
    fn refresh_hints(&self) {
        let workspace = locked(&self.0.state).client.workspace.clone();
        if workspace.and_then(|workspace| workspace.inlay_hint?.refresh_support) == Some(true) {
            let client = self.0.client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
    }
}

fn refusal(message: String) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: message.into(), data: None }
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(true.into()),
        ..Default::default()
    };
    let legend = SemanticTokensLegend { token_types: TOKEN_TYPES.into(), token_modifiers: Vec::new() };
    let folders =
        WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(CompletionOptions {
            resolve_provider: Some(true),
            trigger_characters: Some([".", "{", ":", "\""].map(String::from).into()),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        inlay_hint_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        code_action_provider: Some(
            CodeActionOptions {
                code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, FIX_ALL]),
                ..Default::default()
            }
            .into(),
        ),
        semantic_tokens_provider: Some(
            SemanticTokensOptions { legend, full: Some(SemanticTokensFullOptions::Bool(true)), ..Default::default() }
                .into(),
        ),
        execute_command_provider: Some(ExecuteCommandOptions {
            commands: [PLAN, STACKS, SELECT_STACK].map(String::from).into(),
            ..Default::default()
        }),
        workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        ..Default::default()
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let folders = params.workspace_folders.map_or_else(
            || params.root_uri.into_iter().collect(),
            |folders| folders.into_iter().map(|folder| folder.uri).collect::<Vec<_>>(),
        );
        let mut state = locked(&self.0.state);
        (state.folders, state.client) = (folders.iter().filter_map(path_of).collect(), params.capabilities);
        let server_info = Some(ServerInfo { name: "pulint".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        Ok(InitializeResult { capabilities: capabilities(), server_info })
    }

    async fn initialized(&self, _: InitializedParams) {
        let workspace = locked(&self.0.state).client.workspace.clone();
        if workspace.and_then(|workspace| workspace.did_change_watched_files?.dynamic_registration) == Some(true) {
            // Any file may be one that a program names, but only these are read for their content.
            let watchers = json!([{"globPattern": "**/{*.yaml,*.yml,*.json,*.gz,pulint.lock,.gitignore}"}, {"globPattern": "**/*", "kind": 5}]);
            let registration = Registration {
                id: "files".into(),
                method: "workspace/didChangeWatchedFiles".into(),
                register_options: Some(json!({"watchers": watchers})),
            };
            let client = self.0.client.clone();
            tokio::spawn(async move { client.register_capability(vec![registration]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let TextDocumentItem { uri, version, text, .. } = params.text_document;
        if let Some(path) = path_of(&uri) {
            self.0.change(|state| state.open(path, OpenDocument::new(uri, version, &text)));
        }
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let Some(path) = path_of(&params.text_document.uri) else { return };
        self.0.change(|state| state.edit(&path, params.text_document.version, params.content_changes));
        if crate::program::locate::stack_name(crate::files::file_name(&path)).is_some() {
            self.refresh_hints();
        }
    }

    async fn did_save(&self, _: DidSaveTextDocumentParams) {
        self.0.change(State::reread_disk);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        if let Some(path) = path_of(&params.text_document.uri) {
            self.0.change(|state| state.close(&path));
        }
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.0.change(State::reread_disk);
        self.refresh_hints();
    }

    async fn did_change_configuration(&self, _: DidChangeConfigurationParams) {
        self.0.change(State::reread_disk);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let folders = &mut locked(&self.0.state).folders;
        folders
            .retain(|folder| params.event.removed.iter().all(|removed| path_of(&removed.uri).as_ref() != Some(folder)));
        folders.extend(params.event.added.iter().filter_map(|added| path_of(&added.uri)));
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let (place, shared) = (params.text_document_position, self.0.clone());
        let answer = move |asked: &Asked| {
            let completions = complete::complete(&asked.view, asked.at(place.position))?;
            let (number, takes_snippets) = {
                let mut state = locked(&shared.state);
                state.completion_docs =
                    (state.completion_docs.0 + 1, completions.items.iter().map(|item| item.docs.clone()).collect());
                let item = state
                    .client
                    .text_document
                    .as_ref()
                    .and_then(|client| client.completion.as_ref()?.completion_item.as_ref());
                (state.completion_docs.0, item.and_then(|item| item.snippet_support) == Some(true))
            };
            Some(asked.completion_list(&completions, number, takes_snippets).into())
        };
        self.ask(&place.text_document.uri, answer).await
    }

    async fn completion_resolve(&self, item: CompletionItem) -> Result<CompletionItem> {
        let (latest, docs) = &locked(&self.0.state).completion_docs;
        let found = item
            .data
            .as_ref()
            .filter(|data| data[0] == *latest)
            .and_then(|data| docs.get(data[1].as_u64()? as usize)?.as_ref());
        Ok(CompletionItem {
            documentation: found.map(|docs| Documentation::MarkupContent(convert::markdown(docs.markdown()))),
            ..item
        })
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let place = params.text_document_position_params;
        let answer = move |asked: &Asked| {
            let (span, markdown) = hover::hover(&asked.view, asked.at(place.position))?;
            Some(Hover { contents: HoverContents::Markup(convert::markdown(markdown)), range: Some(asked.range(span)) })
        };
        self.ask(&place.text_document.uri, answer).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.ask(&params.text_document.uri, move |asked| Some(asked.inlay_hints(params.range))).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let place = params.text_document_position_params;
        self.ask(&place.text_document.uri, move |asked| {
            Some(asked.locations(navigate::definitions(&asked.view, asked.at(place.position))).into())
        })
        .await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let place = params.text_document_position;
        let is_wanted = move |(_, role): &(_, Role)| *role != Role::Declaration || params.context.include_declaration;
        self.ask(&place.text_document.uri, move |asked| {
            Some(
                asked.locations(asked.occurrences(place.position)?.into_iter().filter(is_wanted).map(|(span, _)| span)),
            )
        })
        .await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        let place = params.text_document_position_params;
        let answer = move |asked: &Asked| {
            let kind = |role| {
                Some(if role == Role::Reference { DocumentHighlightKind::READ } else { DocumentHighlightKind::WRITE })
            };
            let here = asked.occurrences(place.position)?.into_iter().filter(|(span, _)| span.file == asked.file);
            Some(here.map(|(span, role)| DocumentHighlight { range: asked.range(span), kind: kind(role) }).collect())
        };
        self.ask(&place.text_document.uri, answer).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        let answer = |asked: &Asked| {
            Some(DocumentSymbolResponse::Nested(
                outline::document_symbols(asked.view.project(), asked.file)
                    .into_iter()
                    .map(|item| asked.document_symbol(item))
                    .collect(),
            ))
        };
        self.ask(&params.text_document.uri, answer).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        let (world, folders) = {
            let state = locked(&self.0.state);
            (state.world.clone(), state.folders.clone())
        };
        spawn_blocking(move || Some(features::workspace_symbols(&world, &folders, &params.query)))
            .await
            .map_err(|_| Error::internal_error())
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        let answer = |asked: &Asked| {
            let link = |(span, path): (_, std::path::PathBuf)| DocumentLink {
                range: asked.range(span),
                target: asked.job.world.uri(&path),
                tooltip: None,
                data: None,
            };
            Some(outline::links(&asked.view, asked.file).into_iter().map(link).collect())
        };
        self.ask(&params.text_document.uri, answer).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.ask(&params.text_document.uri, |asked| {
            Some(SemanticTokens { result_id: None, data: asked.semantic_tokens() }.into())
        })
        .await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let answer = move |asked: &Asked| {
            Some(
                rename::prepare(&asked.view, asked.at(params.position))
                    .map(|symbol| PrepareRenameResponse::Range(asked.range(symbol.span))),
            )
        };
        self.ask(&params.text_document.uri, answer).await?.transpose().map_err(refusal)
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let place = params.text_document_position;
        let answer = move |asked: &Asked| {
            Some(
                rename::rename(&asked.view, asked.at(place.position), &params.new_name).map(|edits| asked.edit(&edits)),
            )
        };
        self.ask(&place.text_document.uri, answer).await?.transpose().map_err(refusal)
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.ask(&params.text_document.uri, move |asked| {
            Some(asked.code_actions(params.range, params.context.only.as_deref()))
        })
        .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Json>> {
        let argument = |place: usize| params.arguments.get(place).and_then(Json::as_str);
        let uri: Url = argument(0)
            .and_then(|uri| uri.parse().ok())
            .ok_or_else(|| Error::invalid_params("the first argument must be a file's URI"))?;
        match (params.command.as_str(), argument(1)) {
            (PLAN, _) => self.ask(&uri, |asked| Some(asked.plan().into())).await,
            (STACKS, _) => self.ask(&uri, |asked| Some(asked.stacks())).await,
            (SELECT_STACK, Some(name)) => {
                let (name, shared) = (name.to_owned(), self.0.clone());
                let select = move |asked: &Asked| {
                    let exists = asked
                        .snapshot
                        .stack(Some(&name))
                        .is_some_and(|stack| *asked.view.project().stacks[stack].name == *name);
                    Some(if exists {
                        Ok(locked(&shared.state).chosen_stacks.insert(asked.job.manifest.clone(), name))
                    } else {
                        Err(format!("there is no stack `{name}`"))
                    })
                };
                self.ask(&uri, select).await?.transpose().map_err(refusal)?;
                self.refresh_hints();
                self.ask(&uri, |asked| Some(asked.stacks())).await
            }
            _ => Err(Error::invalid_params("no such command, or it lacks the stack's name")),
        }
    }
}
