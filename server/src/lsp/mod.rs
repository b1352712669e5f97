//! The language server. Only this module knows LSP's types, URIs and UTF-16.

mod cached_disk;
mod convert;
mod documents;
mod features;
mod guard;
mod job;
mod publisher;
mod server;
mod state;

use crate::base::limits;
use crate::store::StoreOptions;

/// Serves on standard input and output until the client leaves, and says whether it left in good order.
pub fn serve(options: StoreOptions) -> bool {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(limits::STACK_BYTES).build();
    let Ok(runtime) = runtime.inspect_err(|error| eprintln!("error: cannot start the server: {error}")) else {
        return false;
    };
    let is_orderly = runtime.block_on(async {
        let (service, socket) = tower_lsp::LspService::new(|client| server::Server::start(client, options));
        let (service, ending) = guard::Guard::new(service);
        tokio::select! {
            () = tower_lsp::Server::new(tokio::io::stdin(), tokio::io::stdout(), socket).serve(service) => {}
            () = ending.exit.notified() => {}
        }
        ending.was_shut_down()
    });
    // A download, or the read of an open standard input, must not keep the process alive.
    runtime.shutdown_background();
    is_orderly
}
