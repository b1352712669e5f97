-- What keeps pulint from checking everything: no server, a download, or a missing schema.
local server = require("pulint.server")

local M = {}

---@class pulint.Status
---@field downloading string[]
---@field missing { package: string, reason: string }[]
---@field offline boolean

---@type table<integer, pulint.Status> By the client's id.
local statuses = {}

M.OFFLINE = "the server is offline: start it without `--offline` and PULINT_OFFLINE, or add `--schemas FOLDER` to `cmd`"

--- The handler of `pulint/status`.
function M.take(_, status, context)
  statuses[context.client_id] = status
  vim.cmd("redrawstatus!")
  vim.api.nvim_exec_autocmds("User", { pattern = "PulintStatus" })
end

---@param client vim.lsp.Client
---@return pulint.Status
function M.of(client)
  return statuses[client.id] or { downloading = {}, missing = {}, offline = false }
end

---@return string
function M.line()
  local client = vim.lsp.get_clients({ name = "pulint", bufnr = 0 })[1]
  if not client then
    return vim.b.pulint_is_absent and "pulint: not installed" or ""
  end
  local status = M.of(client)
  if #status.downloading > 0 then
    return "pulint: downloading " .. table.concat(status.downloading, ", ")
  end
  local packages = vim.tbl_map(function(each)
    return each.package
  end, status.missing)
  return #packages > 0 and "pulint: no schema for " .. table.concat(packages, ", ") or ""
end

--- Tries the missing schemas again.
function M.fetch()
  local client, trouble = server.client(0)
  if not client then
    return vim.notify(trouble or "", vim.log.levels.WARN)
  end
  client:request("workspace/executeCommand", { command = "pulint.server.fetchSchemas" }, function(err)
    if err or M.of(client).offline then
      vim.notify("pulint: " .. (err and err.message or M.OFFLINE), vim.log.levels.WARN)
    end
  end)
end

--- Neovim itself only logs that a server cannot be found.
---@param buffer integer
function M.warn_if_absent(buffer)
  local advice = server.absence_with_advice()
  vim.b[buffer].pulint_is_absent = advice ~= nil
  if advice then
    vim.schedule(function()
      vim.notify_once(advice, vim.log.levels.WARN)
    end)
  end
end

return M
