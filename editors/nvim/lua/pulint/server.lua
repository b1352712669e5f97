-- Finding the server, and running its commands.
local M = {}

local TIMEOUT_MS = 10000

M.HOW_TO_INSTALL = {
  "Run `cargo install --locked --path .` in a clone of pulint's repository.",
  'Or say where it is: vim.lsp.config("pulint", { cmd = { "/path/to/pulint", "serve" } })',
}

--- Says so if the executable cannot be found.
---@return string?
function M.absence()
  local command = vim.lsp.config["pulint"].cmd
  if type(command) == "table" and vim.fn.executable(command[1]) == 0 then
    return ("`%s` is not installed, or not on PATH"):format(command[1])
  end
end

--- The absence, with what to do about it.
---@return string?
function M.absence_with_advice()
  local absence = M.absence()
  return absence and ("pulint: %s.\n%s"):format(absence, table.concat(M.HOW_TO_INSTALL, "\n"))
end

---@param buffer integer
---@return vim.lsp.Client? client
---@return string? trouble
function M.client(buffer)
  local client = vim.lsp.get_clients({ name = "pulint", bufnr = buffer })[1]
  if client then
    return client
  end
  return nil, M.absence_with_advice() or "pulint is not attached to this buffer; see :checkhealth pulint"
end

local function parameters(buffer, command, argument)
  return { command = "pulint.server." .. command, arguments = { vim.uri_from_bufnr(buffer), argument } }
end

local function outcome(response)
  if not response or response.err then
    return nil, "pulint: " .. (response and response.err.message or "the server did not answer")
  elseif response.result == nil or response.result == vim.NIL then
    return nil, "pulint: this file is not part of a Pulumi YAML project"
  end
  return response.result
end

--- Runs one of the server's commands on a buffer's file.
---@param buffer integer
---@param command string
---@param argument string?
---@return any? answer
---@return string? trouble
function M.ask(buffer, command, argument)
  local client, trouble = M.client(buffer)
  if not client then
    return nil, trouble
  end
  return outcome(client:request_sync("workspace/executeCommand", parameters(buffer, command, argument), TIMEOUT_MS))
end

--- As `ask`, without waiting.
---@param buffer integer
---@param command string
---@param take fun(answer: any?, trouble: string?)
function M.ask_later(buffer, command, take)
  local client, trouble = M.client(buffer)
  if not client then
    return take(nil, trouble)
  end
  client:request("workspace/executeCommand", parameters(buffer, command), function(err, result)
    take(outcome({ err = err, result = result }))
  end, buffer)
end

return M
