//! The commands that pulint's editor extensions send. The first argument of each is the URI of a project's file.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{ExecuteCommandParams, Url};

use super::convert;
use super::features::FileContext;
use super::reports;
use super::session::Session;

const PLAN: &str = "pulint.server.plan";
const DRY_RUN: &str = "pulint.server.dryRun";
const CHANGES: &str = "pulint.server.changes";
const GRAPH: &str = "pulint.server.graph";
const PROJECT: &str = "pulint.server.project";
const STACKS: &str = "pulint.server.stacks";
const SELECT_STACK: &str = "pulint.server.selectStack";
pub const FETCH_SCHEMAS: &str = "pulint.server.fetchSchemas";
pub const ALL: [&str; 8] = [FETCH_SCHEMAS, PLAN, DRY_RUN, CHANGES, GRAPH, PROJECT, STACKS, SELECT_STACK];

pub async fn execute(session: &Arc<Session>, params: ExecuteCommandParams) -> Result<Option<Json>> {
    if params.command == FETCH_SCHEMAS {
        return session.fetch_schemas().await.map(|()| None);
    }

    let argument = |index: usize| params.arguments.get(index).and_then(Json::as_str);
    let Some(uri) = argument(0).and_then(|uri| Url::parse(uri).ok()) else {
        return Err(Error::invalid_params("the first argument must be a file's URI"));
    };

    match params.command.as_str() {
        PLAN => session.answer(&uri, |context| Some(reports::plan_text(context).into())).await,
        DRY_RUN => session.answer(&uri, |context| Some(reports::dry_run(context))).await,
        CHANGES => session.answer(&uri, reports::changes).await,
        GRAPH => session.answer(&uri, |context| Some(reports::graph(context))).await,
        PROJECT => session.answer(&uri, |context| Some(reports::project(context))).await,
        STACKS => list_stacks(session, &uri).await,
        SELECT_STACK if let Some(name) = argument(1) => {
            select_stack(session, &uri, name.to_owned()).await?;
            list_stacks(session, &uri).await
        }
        _ => Err(Error::invalid_params("no such command, or it lacks the stack's name")),
    }
}

async fn list_stacks(session: &Session, uri: &Url) -> Result<Option<Json>> {
    let list = |context: &FileContext| {
        let names: Vec<_> = context.snapshot.stack_names().collect();
        let current = context.view.stack.map(|stack| &context.view.project().stacks[stack].name);
        Some(json!({"stacks": names, "current": current}))
    };
    session.answer(uri, list).await
}

#[derive(Debug, thiserror::Error)]
#[error("there is no stack `{0}`")]
struct NoSuchStack(String);

async fn select_stack(session: &Arc<Session>, uri: &Url, name: String) -> Result<()> {
    let for_worker = session.clone();
    let select = move |context: &FileContext| {
        if !context.snapshot.stack_names().any(|known| known == name) {
            return Some(Err(NoSuchStack(name)));
        }
        for_worker.state().chosen_stacks.insert(context.job.manifest.clone(), name);
        Some(Ok(()))
    };
    session.answer(uri, select).await?.transpose().map_err(convert::refusal)?;

    session.refresh_hints();
    Ok(())
}
