//! The talos example in real editors.

use std::path::Path;

use crate::support::{PULINT, Sandbox, isolated, program, root, run, skip};

/// `PATH` with the binary under test first.
pub fn path_with_pulint() -> std::ffi::OsString {
    let usual = std::env::var_os("PATH").unwrap_or_default();
    std::env::join_paths(
        Path::new(PULINT).parent().map(Path::to_owned).into_iter().chain(std::env::split_paths(&usual)),
    )
    .unwrap()
}

#[test]
fn in_neovim() {
    let Some(nvim) = program("nvim") else { return };
    let (sandbox, plugin) = (Sandbox::new(), root().join("editors/nvim"));
    sandbox.copy(&root().join("corpus/talos-secret-object"), "");
    let mut command = isolated(nvim);
    command
        .current_dir(&sandbox.path)
        .env("PATH", path_with_pulint())
        .env("XDG_STATE_HOME", sandbox.path.join(".state"))
        .env("PLUGIN", plugin);
    command.args(["--headless", "--clean", "-n", "--cmd", "lua vim.opt.runtimepath:prepend(vim.env.PLUGIN)"]);
    run(command.args(["-c", "lua dofile(vim.env.PLUGIN .. '/test/end_to_end.lua')"]))
        .exits(0)
        .says("Neovim: everything works");
}

#[test]
fn in_vs_code() {
    let extension = root().join("editors/vscode");
    let is_installed =
        || extension.join("node_modules").exists().then_some(()).or_else(|| skip("run `npm ci` in editors/vscode"));
    let Some(chromium) = program("code-server")
        .and_then(|_| program("npm"))
        .and_then(|_| is_installed())
        .and_then(|()| program("chromium"))
    else {
        return;
    };
    run(isolated("npm").current_dir(&extension).args(["run", "package"])).exits(0);
    run(isolated("node").current_dir(&extension).args(["test/end-to-end.mjs", PULINT]).arg(chromium))
        .exits(0)
        .says("all work");
}
