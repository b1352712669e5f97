if vim.fn.has("nvim-0.11") == 0 then
  return
end

vim.lsp.enable("pulint")

vim.api.nvim_create_user_command("PulintPlan", function()
  require("pulint").plan()
end, { desc = "Show the dry run beside the program" })

vim.api.nvim_create_user_command("PulintChanges", function()
  require("pulint").changes()
end, { desc = "Show what the program changes since HEAD" })

vim.api.nvim_create_user_command("PulintFetch", function()
  require("pulint.status").fetch()
end, { desc = "Try the missing schemas again" })

vim.api.nvim_create_user_command("PulintStack", function(command)
  require("pulint").select_stack(command.args)
end, {
  desc = "Choose the stack for hovers, hints and the dry run",
  nargs = "?",
  complete = function()
    return require("pulint").stacks()
  end,
})

local group = vim.api.nvim_create_augroup("pulint", {})

vim.api.nvim_create_autocmd("FileType", {
  group = group,
  pattern = { "yaml", "json" },
  callback = function(event)
    if vim.lsp.is_enabled and not vim.lsp.is_enabled("pulint") then
      return
    elseif require("pulint").root(vim.api.nvim_buf_get_name(event.buf)) then
      require("pulint.status").warn_if_absent(event.buf)
    end
  end,
})

vim.api.nvim_create_autocmd({ "FocusGained", "TermLeave", "ShellCmdPost" }, {
  group = group,
  callback = function()
    require("pulint").reread_disk()
  end,
})
