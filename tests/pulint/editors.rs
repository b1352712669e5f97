//! The examples in real editors.

use std::env;
use std::path::PathBuf;

use crate::support::{PULINT, Ran, Sandbox, isolated, path_with_pulint, root, run};

#[test]
#[ignore = "needs nvim"]
fn in_neovim() {
    let sandbox = Sandbox::new();
    sandbox.copy(&root().join("corpus/talos-secret-object"), "");
    sandbox.commit();
    neovim(&sandbox, "end_to_end.lua").says("Neovim: everything works");
}

#[test]
#[ignore = "needs nvim"]
fn typing_in_neovim() {
    let sandbox = Sandbox::new();
    sandbox.copy(&root().join("tests/keyboard"), "");
    neovim(&sandbox, "typing.lua").says("Neovim: the program is typed");
}

fn neovim(sandbox: &Sandbox, script: &str) -> Ran {
    let mut nvim = isolated("nvim");
    nvim.current_dir(&sandbox.path)
        .env("PATH", path_with_pulint())
        .env("XDG_STATE_HOME", sandbox.path.join(".state"))
        .env("PLUGIN", root().join("editors/nvim"))
        .args(["--headless", "--clean", "-n", "--cmd", "lua vim.opt.runtimepath:prepend(vim.env.PLUGIN)"])
        .args(["-c", &format!("lua dofile(vim.env.PLUGIN .. '/test/{script}')")]);
    run(&mut nvim).exits(0)
}

#[test]
#[ignore = "needs code-server, chromium, and `npm ci` in editors/vscode"]
fn in_vs_code() {
    let extension = root().join("editors/vscode");
    run(isolated("npm").current_dir(&extension).args(["run", "package"])).exits(0);

    for script in ["test/end-to-end.mjs", "test/views.mjs", "test/typing.mjs"] {
        let mut node = isolated("node");
        node.current_dir(&extension).args([script, PULINT]).arg(find_on_path("chromium"));
        run(&mut node).exits(0).says("all work");
    }
}

fn find_on_path(name: &str) -> PathBuf {
    let folders = env::var_os("PATH").unwrap_or_default();
    let mut candidates = env::split_paths(&folders).map(|folder| folder.join(name));
    candidates.find(|path| path.is_file()).unwrap_or_else(|| panic!("`{name}` is not on PATH"))
}
