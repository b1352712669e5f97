-- Run in a copy of the talos example, with pulint on PATH and the plugin on the runtime path.

local function await(what, holds)
  assert(vim.wait(30000, holds, 20), "timed out waiting for " .. what)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function await_text(wanted)
  await(wanted, function()
    return vim.iter(vim.api.nvim_list_wins()):any(function(window)
      return text(vim.api.nvim_win_get_buf(window)):find(wanted, 1, true) ~= nil
    end)
  end)
end

--- Neovim offers to watch files only on macOS and Windows, though it can do so anywhere.
local function offer_to_watch_files()
  local watching = { didChangeWatchedFiles = { dynamicRegistration = true } }
  vim.lsp.config("pulint", { capabilities = { workspace = watching } })
end

local function check_watched_files(client)
  local watchers = client.registrations["workspace/didChangeWatchedFiles"][1].registerOptions.watchers
  local function is_read_anew(name)
    return vim.iter(watchers):any(function(watcher)
      return not watcher.kind and vim.glob.to_lpeg(watcher.globPattern):match("/a/b/" .. name) ~= nil
    end)
  end
  for _, name in ipairs({ "Pulumi.dev.yaml", ".pulint.yml", "a.json", "a.json.gz", "pulint.lock", ".gitignore" }) do
    assert(is_read_anew(name), name .. " is not watched")
  end
  assert(not is_read_anew("notes.txt"))

  local stack = vim.fn.readfile("Pulumi.dev.yaml")
  vim.fn.writefile({ "config: [" }, "Pulumi.dev.yaml")
  local function is_broken()
    return vim.iter(vim.diagnostic.get()):any(function(finding)
      return finding.code == "yaml-syntax"
    end)
  end
  await("a change on disk", is_broken)
  vim.fn.writefile(stack, "Pulumi.dev.yaml")
  await("its undoing", function()
    return not is_broken()
  end)
end

--- The window and buffer of the report whose name ends so.
local function report(ending)
  local windows = vim.tbl_filter(function(window)
    return vim.endswith(vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(window)), ending)
  end, vim.api.nvim_list_wins())
  assert(#windows == 1, #windows .. " windows show " .. ending)
  return windows[1], vim.api.nvim_win_get_buf(windows[1])
end

--- Presses Enter on a report's line, and returns the group that colours it and the line of the program that it led to.
local function follow(ending, wanted)
  vim.api.nvim_set_current_win((report(ending)))
  assert(vim.fn.search("\\V" .. wanted, "w") > 0, "no line has " .. wanted)
  local group = vim.inspect_pos().extmarks[1].opts.hl_group
  vim.api.nvim_feedkeys(vim.keycode("<CR>"), "x", false)
  assert(vim.fs.basename(vim.api.nvim_buf_get_name(0)) == "Pulumi.yaml", "it led to " .. vim.api.nvim_buf_get_name(0))
  return group .. " " .. vim.fn.line(".")
end

local function await_notice(pattern, action)
  local notify, told = vim.notify, ""
  vim.notify = function(message)
    told = told .. message
  end
  action()
  await(pattern, function()
    return told:find(pattern) ~= nil
  end)
  vim.notify = notify
end

local function check_missing_executable()
  vim.lsp.config("pulint", { cmd = { "no-such-pulint", "serve" } })
  await_notice("`no%-such%-pulint` is not installed.*cargo install", function()
    vim.cmd.edit("Pulumi.yaml")
  end)
  assert(require("pulint").status() == "pulint: not installed")
  vim.lsp.config("pulint", { cmd = { "pulint", "serve" } })
  vim.cmd.bwipeout()
end

local function check_dry_run()
  vim.cmd("PulintPlan")
  await_text("clientKey: {}")
  assert(follow("dry-run", "+ talos:machine:Bootstrap") == "PulintCreate 13")
  assert(follow("dry-run", "node:") == "PulintName 16")
  assert(follow("dry-run", "Pulumi.yaml:17") == "PulintError 17")

  for _, stack in ipairs({ "prod", "dev" }) do
    vim.cmd.edit(("Pulumi.%s.yaml"):format(stack))
    await_text("Dry run of talos-cluster in stack " .. stack)
    vim.cmd("PulintPlan")
    report("dry-run")
  end
  vim.cmd.edit("Pulumi.yaml")
  vim.cmd.bwipeout("Pulumi.dev.yaml", "Pulumi.prod.yaml")
end

local function check_changes()
  vim.cmd("PulintChanges")
  await_text('+ endpoint: "192.0.2.1"')
  assert(follow("changes", "+ endpoint") == "PulintCreate 17")
  vim.api.nvim_win_close(report("changes"), true)
end

local function check_missing_schema()
  assert(require("pulint").status() == "")
  vim.api.nvim_buf_set_lines(0, -1, -1, false, { "  other:", "    type: absent:index:Thing" })
  await("the status", function()
    return require("pulint").status() == "pulint: no schema for absent"
  end)
  await_notice("the server is offline", vim.cmd.PulintFetch)
end

local function run()
  offer_to_watch_files()
  check_missing_executable()
  vim.cmd.edit("Pulumi.yaml")
  await("the finding", function()
    return #vim.diagnostic.get(0) > 0
  end)
  local finding = vim.diagnostic.get(0)[1]
  assert(finding.code == "secret-object" and finding.lnum == 16 and finding.col == 27, vim.inspect(finding))

  check_dry_run()

  vim.api.nvim_win_set_cursor(0, { 17, 30 })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == "Read it leaf by leaf"
    end,
  })
  await_text("clientKey: ${secrets.clientConfiguration.clientKey}")
  await("the finding to go", function()
    return #vim.diagnostic.get(0) == 0
  end)

  vim.api.nvim_buf_set_lines(0, 16, 16, false, { "      endp" })
  local place = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 16, character = 10 } }
  local client = vim.lsp.get_clients({ name = "pulint" })[1]
  local items = client:request_sync("textDocument/completion", place, 30000).result.items
  assert(#items == 1 and items[1].label == "endpoint", vim.inspect(items))
  vim.lsp.util.apply_text_edits({ items[1].textEdit }, vim.api.nvim_get_current_buf(), "utf-16")
  vim.api.nvim_buf_set_text(0, 16, -1, 16, -1, { "192.0.2.1" })
  await_text("      endpoint: 192.0.2.1\n")
  await_text('endpoint: "192.0.2.1"')
  check_changes()

  vim.cmd("PulintStack prod")
  await_text("Dry run of talos-cluster in stack prod")
  await_text("clientKey: [secret]")
  vim.api.nvim_win_set_cursor(0, { 16, 15 })
  vim.lsp.buf.hover()
  await_text("In stack `prod`")

  vim.api.nvim_win_set_cursor(0, { 11, 4 })
  vim.lsp.buf.rename("pki")
  await_text("  pki:\n    type: talos:machine:Secrets\n    name: secrets\n")
  await_text("${pki.clientConfiguration.clientKey}")

  check_watched_files(client)
  check_missing_schema()

  vim.cmd("checkhealth pulint")
  await_text("running in")
  await_text("no schema for absent")

  vim.cmd.tabedit("compose.yaml")
  vim.wait(200)
  assert(#vim.lsp.get_clients({ bufnr = 0 }) == 0, "it attached to a file that is not Pulumi's")
end

local ok, trouble = xpcall(run, debug.traceback)
io.stderr:write("\n", ok and "Neovim: everything works" or trouble, "\n")
vim.cmd(ok and "qall!" or "cquit!")
