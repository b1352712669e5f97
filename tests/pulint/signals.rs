//! A closed pipe, and an interrupt.

use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use crate::limits::chain_of_variables;
use crate::support::{PULINT, Sandbox, isolated, run};

const SIGINT: i32 = 2;

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let sandbox = Sandbox::with_program(&chain_of_variables("${pulumi.x}", 2000, "LAST${pulumi.x}"));
    let mut child = sandbox.command("check").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();

    drop(child.stdout.take());

    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(output.stderr, b"");
}

#[test]
#[ignore = "needs python3"]
fn an_interrupt_ends_it_quietly() {
    // A job in the background inherits an ignored interrupt, so Python sets it back before it runs pulint.
    let script = "\
import os, signal, sys
signal.signal(signal.SIGINT, signal.SIG_DFL)
print(flush=True)
os.execv(sys.argv[1], sys.argv[1:])
";
    let mut python = isolated("python3");
    python.args(["-c", script, PULINT, "serve"]);
    let mut child = python.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _open_input = child.stdin.take();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();

    run(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())])).exits(0);

    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(SIGINT));
    assert_eq!(output.stderr, b"");
}
