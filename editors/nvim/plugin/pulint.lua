if vim.fn.has("nvim-0.11") == 0 then
  return
end

vim.lsp.enable("pulint")

vim.api.nvim_create_user_command("PulintPlan", function()
  require("pulint").plan()
end, { desc = "Show the dry run beside the program" })

vim.api.nvim_create_user_command("PulintStack", function(command)
  require("pulint").select_stack(command.args)
end, {
  desc = "Choose the stack for hovers, hints and the dry run",
  nargs = "?",
  complete = function()
    return require("pulint").stacks()
  end,
})

vim.api.nvim_create_autocmd({ "FocusGained", "TermLeave", "ShellCmdPost" }, {
  group = vim.api.nvim_create_augroup("pulint", {}),
  callback = function()
    require("pulint").reread_disk()
  end,
})
