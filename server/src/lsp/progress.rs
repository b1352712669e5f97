//! Tells the user of work in the background.

use std::sync::atomic::{AtomicU32, Ordering};

use tokio::sync::oneshot;
use tower_lsp::Client;
use tower_lsp::lsp_types::{self as lsp, WorkDoneProgress, notification, request};

use super::session::Session;

/// Shown in the editor until it is dropped.
pub struct ProgressNotice {
    _until_dropped: oneshot::Sender<()>,
}

impl ProgressNotice {
    pub fn show(session: &Session, title: String) -> Self {
        let (sender, dropped) = oneshot::channel();
        if session.client_support().progress {
            // A task of its own, since the client may be slow to answer, or never do so.
            tokio::spawn(show_until(session.client.clone(), title, dropped));
        }
        Self { _until_dropped: sender }
    }
}

async fn show_until(client: Client, title: String, dropped: oneshot::Receiver<()>) {
    static NEXT_NUMBER: AtomicU32 = AtomicU32::new(0);
    let token = lsp::ProgressToken::String(format!("pulint/{}", NEXT_NUMBER.fetch_add(1, Ordering::Relaxed)));
    let params = lsp::WorkDoneProgressCreateParams { token: token.clone() };
    if client.send_request::<request::WorkDoneProgressCreate>(params).await.is_err() {
        return;
    }

    report(&client, &token, WorkDoneProgress::Begin(lsp::WorkDoneProgressBegin { title, ..Default::default() })).await;
    let _ = dropped.await;
    report(&client, &token, WorkDoneProgress::End(lsp::WorkDoneProgressEnd::default())).await;
}

async fn report(client: &Client, token: &lsp::ProgressToken, progress: WorkDoneProgress) {
    let params = lsp::ProgressParams { token: token.clone(), value: lsp::ProgressParamsValue::WorkDone(progress) };
    client.send_notification::<notification::Progress>(params).await;
}
