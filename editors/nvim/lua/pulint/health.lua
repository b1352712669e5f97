local server = require("pulint.server")
local status = require("pulint.status")

local M = {}

local function check_schemas(client)
  local schemas = status.of(client)
  for _, name in ipairs(schemas.downloading) do
    vim.health.info(("downloading the schema of %s"):format(name))
  end
  for _, missing in ipairs(schemas.missing) do
    local advice = schemas.offline and status.OFFLINE or "Run :PulintFetch to try again."
    vim.health.warn(("no schema for %s: %s"):format(missing.package, missing.reason), advice)
  end
end

function M.check()
  vim.health.start("pulint")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed")
  end
  local command = vim.lsp.config["pulint"].cmd
  if type(command) ~= "table" then
    return vim.health.info("`cmd` is a function, so the server cannot be looked for")
  elseif server.absence() then
    return vim.health.error(server.absence(), server.HOW_TO_INSTALL)
  end
  local version = vim.system({ command[1], "--version" }, { text = true }):wait(5000)
  if version.code ~= 0 then
    return vim.health.error(("`%s --version` failed: %s"):format(command[1], version.stderr))
  end
  vim.health.ok(("%s, at %s"):format(vim.trim(version.stdout), vim.fn.exepath(command[1])))
  local clients = vim.lsp.get_clients({ name = "pulint" })
  for _, client in ipairs(clients) do
    vim.health.ok("running in " .. (client.root_dir or "no folder"))
    check_schemas(client)
  end
  if #clients == 0 then
    vim.health.info("not running: it starts when you open Pulumi.yaml or a stack file")
  end
end

return M
