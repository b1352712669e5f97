//! The language server. Only this module knows LSP's types, URIs and UTF-16.
//!
//! `transport` reads the client's messages, and hands them to `server`. One that changes something goes to `state`,
//! which starts a new `job` for each project that it affects, and `publisher` sends their `findings`, as far as
//! `publications` lets them through. A question is answered by `features`, from a job. `survey` checks the projects that
//! have no file open.

mod cached_disk;
mod calm;
mod capabilities;
mod chosen_stacks;
mod client_support;
mod commands;
mod convert;
mod documents;
mod downloads;
mod draft;
mod editor_process;
mod features;
mod findings;
mod guard;
mod job;
mod jobs;
mod line_moves;
mod markup;
mod progress;
mod publications;
mod publisher;
mod reports;
mod round;
mod server;
mod session;
mod settings;
mod snapshot;
mod state;
mod status;
mod survey;
mod transport;
mod typing;
mod world;

use std::time::Duration;

use guard::Guard;
use server::Server;
use tower_lsp::LspService;

use crate::base::limits;
use crate::store::StoreOptions;

/// How long a worker waits for more work.
const WORKER_LIFE: Duration = Duration::from_secs(2);

/// Serves on standard input and output until the client leaves, and says whether it left in good order.
pub fn serve(options: StoreOptions) -> bool {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_time().thread_stack_size(limits::STACK_BYTES);
    // The allocator gives memory back only in the course of other work, and a server at rest has none.
    builder.thread_keep_alive(WORKER_LIFE).on_thread_stop(|| mimalloc::collect(true));
    let runtime = match builder.build() {
        Ok(runtime) => runtime,
        Err(error) => {
            eprintln!("error: cannot start the server: {error}");
            return false;
        }
    };

    let is_orderly = runtime.block_on(serve_stdio(options));
    tracing::info!(is_orderly, "the client left");

    // A download must not keep the process alive.
    runtime.shutdown_background();
    is_orderly
}

async fn serve_stdio(options: StoreOptions) -> bool {
    let (service, socket) = LspService::new(|client| Server::start(client, options));
    let session = service.inner().session.clone();
    let guard = Guard::new(service);
    let ending = guard.ending();

    tokio::select! {
        () = transport::serve(guard, socket, &session) => {}
        () = ending.exit.notified() => {}
    }
    ending.was_shut_down()
}
