-- A project's dry run and its changes, each in a window that is kept current.
local server = require("pulint.server")

local M = {}

local DELAY_MS = 200
local NAMESPACE = vim.api.nvim_create_namespace("pulint.report")
local NAMES = { dryRun = "dry-run", changes = "changes" }
--- For each kind of text, its group and what that is linked to.
local HIGHLIGHTS = {
  title = { "PulintTitle", "Title" },
  create = { "PulintCreate", "Added" },
  read = { "PulintRead", "DiagnosticInfo" },
  update = { "PulintUpdate", "Changed" },
  replace = { "PulintReplace", "DiagnosticWarn" },
  delete = { "PulintDelete", "Removed" },
  warning = { "PulintWarning", "DiagnosticWarn" },
  error = { "PulintError", "DiagnosticError" },
  name = { "PulintName", "Identifier" },
  value = { "PulintValue", "String" },
  unknown = { "PulintUnknown", "Comment" },
  secret = { "PulintSecret", "Special" },
}

---@class pulint.View
---@field buffer integer
---@field command string
---@field project string Its URI.
---@field source integer The project's buffer that was entered last. If that is a stack file, its stack is shown.
---@field lines table[]
---@field asked integer How often, so that an answer that was overtaken can be dropped.

---@type table<string, pulint.View> By the buffer's name.
local views = {}
local timer = assert(vim.uv.new_timer())

local function fill(view, lines)
  local texts, marks = {}, {}
  for row, line in ipairs(lines) do
    local text = line.indent
    for _, part in ipairs(line.parts) do
      if HIGHLIGHTS[part.kind] then
        table.insert(marks, { row - 1, #text, { end_col = #text + #part.text, hl_group = HIGHLIGHTS[part.kind][1] } })
      end
      text = text .. part.text
    end
    texts[row] = text
  end

  view.lines = lines
  vim.bo[view.buffer].modifiable = true
  vim.api.nvim_buf_set_lines(view.buffer, 0, -1, false, texts)
  vim.bo[view.buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(view.buffer, NAMESPACE, 0, -1)
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(view.buffer, NAMESPACE, unpack(mark))
  end
end

local function refresh(view)
  if not vim.api.nvim_buf_is_loaded(view.source) then
    view.source = vim.uri_to_bufnr(view.project)
  end
  view.asked = view.asked + 1
  local asked = view.asked
  server.ask_later(view.source, view.command, function(report, trouble)
    if asked == view.asked and vim.api.nvim_buf_is_valid(view.buffer) then
      local reason = vim.split(trouble or "", "\n")[1]
      fill(view, report and report.lines or { { indent = "", parts = { { kind = "error", text = reason } } } })
    end
  end)
end

local function follow_and_refresh()
  local current = vim.api.nvim_get_current_buf()
  server.ask_later(current, "project", function(project)
    for _, view in pairs(views) do
      if project and project.uri == view.project then
        view.source = current
      end
      refresh(view)
    end
  end)
end

local function refresh_soon()
  if next(views) then
    timer:start(DELAY_MS, 0, vim.schedule_wrap(follow_and_refresh))
  end
end

local function watch()
  local group = vim.api.nvim_create_augroup("pulint.report", {})
  local edits = { "TextChanged", "TextChangedI", "BufEnter", "LspAttach", "DiagnosticChanged" }
  local possible_commits = { "FocusGained", "TermLeave", "ShellCmdPost" }
  vim.api.nvim_create_autocmd(vim.list_extend(edits, possible_commits), { group = group, callback = refresh_soon })
  vim.api.nvim_create_autocmd("User", { group = group, pattern = "PulintStack", callback = refresh_soon })
end

local function go_to_source(view)
  local location = (view.lines[vim.fn.line(".")] or {}).location
  if not location then
    return
  end
  -- In another window, so that the view stays.
  local window = vim.fn.bufwinid(vim.uri_to_bufnr(location.uri))
  window = window > 0 and window or vim.fn.bufwinid(view.source)
  if window > 0 then
    vim.api.nvim_set_current_win(window)
  else
    vim.cmd("leftabove vsplit")
  end
  vim.lsp.util.show_document(location, "utf-16", { focus = true })
end

local function create(name, command, project)
  local view = { buffer = vim.api.nvim_create_buf(false, true), command = command, project = project, lines = {} }
  view.asked = 0
  vim.api.nvim_buf_set_name(view.buffer, name)
  vim.bo[view.buffer].bufhidden = "wipe"
  vim.bo[view.buffer].filetype = "pulint"
  vim.keymap.set("n", "<CR>", function()
    go_to_source(view)
  end, { buffer = view.buffer, desc = "Go to the source" })
  vim.api.nvim_create_autocmd("BufWipeout", {
    buffer = view.buffer,
    callback = function()
      views[name] = nil
    end,
  })
  for _, highlight in pairs(HIGHLIGHTS) do
    vim.api.nvim_set_hl(0, highlight[1], { link = highlight[2], default = true })
  end
  return view
end

--- Shows a report on the current buffer's project beside it.
---@param command "dryRun"|"changes"
function M.show(command)
  local current = vim.api.nvim_get_current_buf()
  local from_view = views[vim.api.nvim_buf_get_name(current)]
  local source = from_view and from_view.source or current
  local project, trouble = server.ask(source, "project")
  if not project then
    return vim.notify(trouble or "", vim.log.levels.WARN)
  end

  local name = ("pulint://%s/%s"):format(vim.fs.dirname(vim.uri_to_fname(project.uri)), NAMES[command])
  local view = views[name] or create(name, command, project.uri)
  views[name], view.source = view, source
  if vim.fn.bufwinid(view.buffer) == -1 then
    vim.api.nvim_open_win(view.buffer, false, { split = "right" })
  end
  refresh(view)
  watch()
end

return M
