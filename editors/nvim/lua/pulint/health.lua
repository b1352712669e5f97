local M = {}

function M.check()
  vim.health.start("pulint")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  local command = vim.lsp.config["pulint"].cmd
  if type(command) ~= "table" then
    return vim.health.info("`cmd` is a function, so the server cannot be looked for")
  elseif vim.fn.executable(command[1]) == 0 then
    return vim.health.error(("`%s` is not on PATH"):format(command[1]), {
      "Run `cargo install --locked --path .` in a clone of pulint's repository.",
      'Or say where it is: vim.lsp.config("pulint", { cmd = { "/path/to/pulint", "serve" } })',
    })
  end
  local version = vim.system({ command[1], "--version" }, { text = true }):wait(5000)
  if version.code ~= 0 then
    return vim.health.error(("`%s --version` failed: %s"):format(command[1], version.stderr))
  end
  vim.health.ok(("%s, at %s"):format(vim.trim(version.stdout), vim.fn.exepath(command[1])))
  local clients = vim.lsp.get_clients({ name = "pulint" })
  for _, client in ipairs(clients) do
    vim.health.ok("running in " .. (client.root_dir or "no folder"))
  end
  if #clients == 0 then
    vim.health.info("not running: it starts when you open Pulumi.yaml or a stack file")
  end
end

return M
