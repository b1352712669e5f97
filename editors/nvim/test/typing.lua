-- Types the start of a program key by key into a second Neovim, by accepting items of its own completion.
-- Run in a copy of tests/keyboard, with pulint on PATH and the plugin's folder in $PLUGIN.

local editor = vim.fn.jobstart({
  vim.v.progpath,
  "--embed",
  "--headless",
  "--clean",
  "-n",
  "--cmd",
  "lua vim.opt.runtimepath:prepend(vim.env.PLUGIN)",
  "Pulumi.yaml",
}, { rpc = true })

local function ask(code)
  return vim.rpcrequest(editor, "nvim_exec_lua", code, {})
end

local function text()
  return ask([[return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")]])
end

local function await(what, holds)
  assert(vim.wait(30000, holds, 20), "timed out waiting for " .. what .. " in:\n" .. text())
end

local function press(keys)
  assert(not keys:find("^ ") and not keys:find("> "), "no indent is typed by hand")
  vim.rpcrequest(editor, "nvim_input", keys)
end

local function accept(typed, label)
  press(typed .. "<C-x><C-o>")
  await(label, function()
    return ask([[
      local menu = vim.fn.complete_info()
      return menu.selected >= 0 and menu.items[menu.selected + 1].abbr]]) == label
  end)
  press("<C-y>")
  -- Neovim writes the item only once the server has resolved it.
  await("its expansion", function()
    return ask([[return next(vim.lsp.get_clients({ name = "pulint" })[1].requests) == nil]])
  end)
end

local function run()
  await("the server", function()
    return ask([[return #vim.lsp.get_clients({ name = "pulint", bufnr = 0 }) > 0]])
  end)
  ask([[
    vim.o.completeopt = "menuone,noinsert,fuzzy"
    vim.lsp.completion.enable(true, vim.lsp.get_clients({ name = "pulint" })[1].id, 0)]])

  press("iname: office<CR>")
  accept("run", "runtime")
  press("<CR><CR>")
  accept("res", "resources")
  press("network:<CR>")
  accept("ty", "type")
  accept("netw", "sky:net:Network")
  press("10.0.0.0/16<CR><C-d><C-d>wall:<CR>")
  accept("ty", "type")
  accept("fire", "sky:net:Firewall")
  accept("", "${network.id}")
  press("<CR>")
  accept("ru", "rules")
  press("22<Esc>")

  local expected = table.concat(vim.fn.readfile("expected.yaml"), "\n"):match(".*port: 22")
  await("the program", function()
    return text() == expected
  end)
  press(":write<CR>")
  await("the last finding to go", function()
    return ask("return #vim.diagnostic.get(0) == 0 and not vim.bo.modified")
  end)
  local checked = vim.system({ "pulint", "check" }):wait()
  assert(checked.stdout:find("no findings"), checked.stdout)
end

local ok, trouble = xpcall(run, debug.traceback)
vim.fn.jobstop(editor)
io.stderr:write("\n", ok and "Neovim: the program is typed" or trouble, "\n")
vim.cmd(ok and "qall!" or "cquit!")
