//! Ends the server when its editor has ended. The input alone does not tell, since another process may hold it open.

use std::io::{self, ErrorKind};
use std::time::Duration;
use std::{process, thread};

use waitpid_any::WaitHandle;

/// An editor that is not running here lives in another container or on another machine, and is not watched.
pub fn exit_with(id: u32) {
    match open_running(id) {
        Ok(editor) => drop(thread::spawn(move || exit_after(editor))),
        Err(error) => tracing::info!(id, %error, "cannot watch the editor's process"),
    }
}

fn open_running(id: u32) -> io::Result<WaitHandle> {
    let mut editor = WaitHandle::open(id.try_into().map_err(io::Error::other)?)?;
    match editor.wait_timeout(Duration::ZERO)? {
        Some(()) => Err(ErrorKind::NotFound.into()),
        None => Ok(editor),
    }
}

fn exit_after(mut editor: WaitHandle) {
    while let Err(error) = editor.wait() {
        if error.kind() != ErrorKind::Interrupted {
            tracing::warn!(%error, "cannot watch the editor's process any longer");
            return;
        }
    }

    // From this thread, since the main one may be stuck writing to an output that nobody reads.
    tracing::info!("the editor's process has ended");
    process::exit(1);
}
