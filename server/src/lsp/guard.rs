//! Mends what tower-lsp leaves open: `exit`, `shutdown` with parameters, and panics.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::sync::Notify;
use tower_lsp::jsonrpc::{Error, Request, Response};
use tower_service::Service;

pub struct Guard<S> {
    inner: S,
    ending: Arc<Ending>,
}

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
    pub fn new(inner: S) -> (Self, Arc<Ending>) {
        let ending = Arc::<Ending>::default();
        (Self { inner, ending: ending.clone() }, ending)
    }
}

impl<S> Service<Request> for Guard<S>
where
    S: Service<Request, Response = Option<Response>, Future: Send + 'static>,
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
                request = Request::build("shutdown").id(id.clone()).finish();
            }
            ("exit", _) => self.ending.exit.notify_one(),
            _ => {}
        }
        let answer = AssertUnwindSafe(self.inner.call(request)).catch_unwind();
        answer
            .map(|caught| caught.unwrap_or_else(|_| Ok(id.map(|id| Response::from_error(id, Error::internal_error())))))
            .boxed()
    }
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
        let (mut guard, _) = Guard::new(LspService::new(|_| Fragile).0);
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
