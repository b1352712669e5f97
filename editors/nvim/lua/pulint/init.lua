local M = {}

local MANIFESTS = { "Pulumi.yaml", "Pulumi.yml", "Pulumi.json", "PulumiPlugin.yaml" }
local TIMEOUT_MS = 10000

--- The workspace for a file that may be Pulumi's, else nil.
---@param path string
---@return string?
function M.root(path)
  if path == "" or path:find("^%w+://") then
    return nil
  end
  local name, folder = vim.fs.basename(path), vim.fs.dirname(path)
  local is_in_plugin = vim.uv.fs_stat(vim.fs.joinpath(folder, "PulumiPlugin.yaml")) ~= nil
  if not (name:find("^Pulumi") or name:find("^Main%.") or name == ".pulint.yml" or is_in_plugin) then
    return nil
  end
  return vim.fs.root(path, ".git") or vim.fs.root(path, MANIFESTS) or folder
end

--- Runs one of the server's commands on a buffer's file.
---@param buffer integer
---@param command string
---@param argument string?
---@return any? answer
---@return string? trouble
local function ask(buffer, command, argument)
  local client = vim.lsp.get_clients({ name = "pulint", bufnr = buffer })[1]
  if not client then
    return nil, "pulint is not attached to this buffer; see :checkhealth pulint"
  end
  local parameters = { command = "pulint.server." .. command, arguments = { vim.uri_from_bufnr(buffer), argument } }
  local response = client:request_sync("workspace/executeCommand", parameters, TIMEOUT_MS)
  if not response or response.err then
    return nil, "pulint: " .. (response and response.err.message or "the server did not answer")
  elseif response.result == nil or response.result == vim.NIL then
    return nil, "pulint: this file is not part of a Pulumi YAML project"
  end
  return response.result
end

--- Shows the dry run beside the current buffer, and keeps it current.
function M.plan()
  local program = vim.api.nvim_get_current_buf()
  local text, trouble = ask(program, "plan")
  if not text then
    return vim.notify(trouble or "", vim.log.levels.WARN)
  end
  local name = "pulint://" .. vim.api.nvim_buf_get_name(program) .. "/dry-run"
  if vim.fn.bufexists(name) == 1 then
    vim.api.nvim_buf_delete(vim.fn.bufadd(name), { force = true })
  end
  local view = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(view, name)
  vim.bo[view].bufhidden = "wipe"
  ---@param plan string?
  local function fill(plan)
    if plan then
      vim.bo[view].modifiable = true
      vim.api.nvim_buf_set_lines(view, 0, -1, false, vim.split(plan, "\n", { trimempty = true }))
      vim.bo[view].modifiable = false
    end
  end
  fill(text)
  vim.api.nvim_open_win(view, false, { split = "right" })
  vim.api.nvim_create_autocmd({ "BufWritePost", "InsertLeave", "TextChanged", "User" }, {
    callback = function(event)
      if not (vim.api.nvim_buf_is_valid(view) and vim.api.nvim_buf_is_valid(program)) then
        return true
      elseif event.event ~= "User" or event.match == "PulintStack" then
        fill((ask(program, "plan")))
      end
    end,
  })
end

--- The stacks of the current buffer's project.
---@return string[]
function M.stacks()
  local answer = ask(0, "stacks")
  return answer and answer.stacks or {}
end

--- Chooses the stack for hovers, hints and the plan. With no name, it asks.
---@param name string?
function M.select_stack(name)
  if name == nil or name == "" then
    return vim.ui.select(M.stacks(), { prompt = "Stack" }, function(chosen)
      return chosen and M.select_stack(chosen)
    end)
  end
  local answer, trouble = ask(0, "selectStack", name)
  if not answer then
    return vim.notify(trouble or "", vim.log.levels.WARN)
  end
  vim.api.nvim_exec_autocmds("User", { pattern = "PulintStack" })
end

--- Has the servers look at the disk again, since Neovim watches no files on Linux.
function M.reread_disk()
  for _, client in ipairs(vim.lsp.get_clients({ name = "pulint" })) do
    client:notify("workspace/didChangeWatchedFiles", { changes = {} })
  end
end

return M
