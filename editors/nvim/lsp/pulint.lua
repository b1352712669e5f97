---@type vim.lsp.Config
return {
  cmd = { "pulint", "serve" },
  filetypes = { "yaml", "json" },
  ---@param buffer integer
  ---@param start fun(root: string) Not calling it leaves the buffer alone.
  root_dir = function(buffer, start)
    local root = require("pulint").root(vim.api.nvim_buf_get_name(buffer))
    if root then
      start(root)
    end
  end,
}
