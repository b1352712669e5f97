//! Mends what tower-lsp leaves open: `exit`, `shutdown` with parameters, and panics. It also logs each message.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};
use std::time::Instant;

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::Notify;
use tower_lsp::jsonrpc::{Error, Id, Request, Response};
use tower_service::Service;
use tracing::Instrument;

pub struct Guard<S> {
    inner: S,
    ending: Arc<Ending>,
}

/// How the client takes its leave: it should ask for `shutdown`, and then send `exit`.
#[derive(Default)]
pub struct Ending {
    pub exit: Notify,
    shut_down: AtomicBool,
}

impl Ending {
    pub fn was_shut_down(&self) -> bool {
        self.shut_down.load(Ordering::Relaxed)
    }
}

impl<S> Guard<S> {
    pub fn new(inner: S) -> Self {
        Self { inner, ending: Arc::default() }
    }

    pub fn ending(&self) -> Arc<Ending> {
        self.ending.clone()
    }
}

impl<S> Service<Request> for Guard<S>
where
    S: Service<Request, Response = Option<Response>, Error: 'static, Future: Send + 'static>,
{
    type Response = Option<Response>;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Self::Response, S::Error>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, mut request: Request) -> Self::Future {
        let id = request.id().cloned();
        match (request.method(), &id) {
            ("shutdown", Some(id)) => {
                self.ending.shut_down.store(true, Ordering::Relaxed);
                // tower-lsp would refuse the empty parameters that some clients send.
                request = Request::build("shutdown").id(id.clone()).finish();
            }
            ("exit", _) => self.ending.exit.notify_one(),
            _ => {}
        }

        // At the level of errors, so that a panic's event names the method whatever else is logged.
        let span = tracing::error_span!("message", method = request.method());
        watch(self.inner.call(request), id).instrument(span).boxed()
    }
}

/// Waits for a handler, and answers in its place if it panics.
async fn watch<E>(
    handler: impl Future<Output = Result<Option<Response>, E>>,
    id: Option<Id>,
) -> Result<Option<Response>, E> {
    let started = Instant::now();
    let Ok(handled) = AssertUnwindSafe(handler).catch_unwind().await else {
        tracing::error!("the handler panicked");
        return Ok(id.map(|id| Response::from_error(id, Error::internal_error())));
    };

    // tower-lsp leaves an unknown request unanswered if its name starts with `$/`.
    let response = handled?.or_else(|| Some(Response::from_error(id?, Error::method_not_found())));

    // Only the error's code, since its message may quote a file.
    let error = response.as_ref().and_then(Response::error).map(|error| error.code.code());
    tracing::debug!(elapsed = ?started.elapsed(), error, "handled");
    Ok(response)
}

#[cfg(test)]
mod tests {
    use tower_lsp::lsp_types::{InitializeParams, InitializeResult, SymbolInformation, WorkspaceSymbolParams};
    use tower_lsp::{LanguageServer, LspService, jsonrpc};

    use super::*;

    struct Fragile;

    #[tower_lsp::async_trait]
    impl LanguageServer for Fragile {
        async fn initialize(&self, _: InitializeParams) -> jsonrpc::Result<InitializeResult> {
            Ok(InitializeResult::default())
        }

        async fn shutdown(&self) -> jsonrpc::Result<()> {
            Ok(())
        }

        async fn symbol(&self, params: WorkspaceSymbolParams) -> jsonrpc::Result<Option<Vec<SymbolInformation>>> {
            assert!(params.query.is_empty());
            Ok(None)
        }
    }

    #[tokio::test]
    async fn a_panic_costs_one_request() {
        let mut guard = Guard::new(LspService::new(|_| Fragile).0);
        let mut ask = async |id: i64, method, params| {
            guard.call(Request::build(method).id(id).params(params).finish()).await.unwrap().unwrap()
        };
        assert!(ask(1, "initialize", serde_json::json!({"capabilities": {}})).await.is_ok());
        assert_eq!(
            ask(2, "workspace/symbol", serde_json::json!({"query": "boom"})).await.error(),
            Some(&Error::internal_error())
        );
        assert!(ask(3, "workspace/symbol", serde_json::json!({"query": ""})).await.is_ok());
    }
}
