local ask = require("pulint.server").ask

local M = {}

local MANIFESTS = { "Pulumi.yaml", "Pulumi.yml", "Pulumi.json", "PulumiPlugin.yaml" }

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

--- Shows the dry run beside the current buffer, and keeps it current.
function M.plan()
  require("pulint.report").show("dryRun")
end

--- As `plan`, for what the text changes since the last commit.
function M.changes()
  require("pulint.report").show("changes")
end

--- For 'statusline': a missing executable, a download or a missing schema, and otherwise nothing.
---@return string
function M.status()
  return require("pulint.status").line()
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
