---@type vim.lsp.Config
return {
  cmd = { "pulint", "serve" },
  filetypes = { "yaml", "json" },
  capabilities = {
    experimental = { pulintStatus = true, commands = { commands = { "editor.action.triggerSuggest" } } },
  },
  commands = {
    -- An accepted item asks for the next list, which can open only once this one has closed.
    ["editor.action.triggerSuggest"] = function()
      vim.schedule(vim.lsp.completion.get)
    end,
  },
  handlers = {
    ["pulint/status"] = function(...)
      require("pulint.status").take(...)
    end,
    ["pulint/stackChanged"] = function()
      vim.api.nvim_exec_autocmds("User", { pattern = "PulintStack" })
    end,
  },
  -- Neovim sends `settings` only after the start, when the workspace's check would have begun.
  before_init = function(parameters, config)
    parameters.initializationOptions = parameters.initializationOptions or vim.tbl_get(config, "settings", "pulint")
  end,
  ---@param buffer integer
  ---@param start fun(root: string) Not calling it leaves the buffer alone.
  root_dir = function(buffer, start)
    local root = require("pulint").root(vim.api.nvim_buf_get_name(buffer))
    if root then
      start(root)
    end
  end,
}
