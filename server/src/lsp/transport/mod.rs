//! Messages on standard input and output. tower-lsp's own transport ends at the first one that it cannot read.

mod decode;
mod frames;
mod surrogates;

use std::io::{self, Write};
use std::thread;

use decode::{Message, Rejection};
use frames::{Frame, Frames};
use futures::future::poll_fn;
use futures::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use serde_json::json;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::task::JoinSet;
use tower_lsp::jsonrpc::{Request, Response};
use tower_lsp::lsp_types::MessageType;
use tower_lsp::{ClientSocket, LspService};
use tower_service::Service;

use super::guard::Guard;
use super::server::Server;
use super::session::Session;

/// Serves until the input ends and every request has its answer.
pub async fn serve(service: Guard<LspService<Server>>, socket: ClientSocket, session: &Session) {
    let (mut to_client, mut from_client) = socket.split();
    tokio::spawn(async move {
        while let Some(request) = to_client.next().await {
            send(&request);
        }
    });

    let mut dispatcher = Dispatcher { service, handlers: JoinSet::new() };
    let mut frames = read_in_background();
    while let Some(frame) = frames.recv().await {
        match decode::decode(mend(frame)) {
            Ok(Message::Request(request)) => dispatcher.start(request).await,
            // It fails only after `exit`.
            Ok(Message::Response(response)) => drop(from_client.send(response).await),
            Err(rejection) => reject(&rejection, session),
        }
    }

    while dispatcher.handlers.join_next().await.is_some() {}
}

/// It never waits for the server, so a client that writes before it reads cannot deadlock the two.
fn read_in_background() -> UnboundedReceiver<Frame> {
    let (sender, receiver) = unbounded_channel();
    thread::spawn(move || Frames::new(io::stdin().lock()).try_for_each(|frame| sender.send(frame)));
    receiver
}

struct Dispatcher {
    service: Guard<LspService<Server>>,
    handlers: JoinSet<()>,
}

impl Dispatcher {
    /// Runs a handler up to its first `await`, which keeps messages in order, and leaves the rest to a task.
    async fn start(&mut self, request: Request) {
        while self.handlers.try_join_next().is_some() {}
        if poll_fn(|context| self.service.poll_ready(context)).await.is_err() {
            return;
        }

        let mut handler = self.service.call(request).map(|handled| {
            if let Ok(Some(response)) = handled {
                send(&response);
            }
        });
        if (&mut handler).now_or_never().is_none() {
            self.handlers.spawn(handler);
        }
    }
}

fn mend(mut frame: Frame) -> Frame {
    if surrogates::replace_lone(&mut frame.body) > 0 {
        log_to_client(MessageType::WARNING, "half of a UTF-16 surrogate pair in a message was read as U+FFFD");
    }
    frame
}

fn reject(rejection: &Rejection, session: &Session) {
    let Rejection { fault, answer_to, lost_text } = rejection;
    tracing::warn!(%fault, "cannot read a message");
    match answer_to {
        Some(id) => send(&Response::from_error(id.clone(), fault.to_error())),
        None => log_to_client(MessageType::ERROR, &fault.to_string()),
    }

    if let Some(documents) = lost_text {
        session.change(|state| state.lose_track(documents, &fault.to_string()));
    }
}

fn log_to_client(level: MessageType, message: &str) {
    let params = json!({"type": level, "message": format!("pulint: {message}")});
    send(&Request::build("window/logMessage").params(params).finish());
}

fn send(message: &impl Serialize) {
    if let Err(error) = write(message) {
        tracing::warn!(%error, "cannot write to the client");
    }
}

fn write(message: &impl Serialize) -> io::Result<()> {
    // Standard output is buffered by lines, so only with a last newline does a message go out in one write.
    let body = serde_json::to_string(message)? + "\n";
    let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    let mut output = io::stdout().lock();
    output.write_all(frame.as_bytes())?;
    output.flush()
}
