---`:Recall browse`: all of the workspace's memory in a buffer that follows the disk.
local async = require('recall.async')
local keys = require('recall.browse.keys')
local page = require('recall.page')
local request = require('recall.request')

local M = {}

local NAME = 'recall://memory'
local MOST_WIDTH = 120
local LINES_LEFT = 6
local OPTIONS = 'wrap linebreak breakindent breakindentopt=shift:2 cursorline nonumber norelativenumber nolist nospell'
  .. ' nofoldenable signcolumn=no colorcolumn='
local HEAD = {
  { key = 'S', label = 'search' },
  { key = 'i', label = 'remember' },
  { key = 'm', label = 'review' },
  { key = 'u', label = 'undo' },
  { key = 'g?', label = 'all keys' },
}

---@class recall.View
---@field buf integer
---@field call recall.Call The one that opened it.
---@field outside? string The root of its project, if that is not in the workspace.
---@field memory? table
---@field rows recall.Row[]
---@field new_window? integer
---@field closed table<string, boolean>
---@field is_stale? boolean
---@field is_loading? boolean

---@type recall.View?
local view

---@return boolean
local function is_open()
  return view ~= nil and vim.api.nvim_buf_is_loaded(view.buf)
end

---@return recall.Row?
local function row_at_cursor()
  local win = vim.api.nvim_get_current_buf() == view.buf and 0 or vim.fn.win_findbuf(view.buf)[1]
  return win and view.rows[vim.api.nvim_win_get_cursor(win)[1]]
end

---Shows the keys for the row at the cursor, and makes that row what a command has in hand.
local function follow_cursor()
  local row = row_at_cursor() or {}
  vim.b[view.buf].recall_path = row.folder and row.folder.path or row.root or view.call.path
  local offered = keys.of(row)
  if #offered == 0 then
    local label = row.stranded and 'adopt' or (row.place or row.change) and 'open' or row.folder and 'fold'
    offered = { { key = 'q', label = 'close' } }
    table.insert(offered, 1, label and { key = '<CR>', label = label } or { key = 'R', label = 'refresh' })
  end
  page.set_bar(view.buf, page.legend(offered, 'RecallMuted'))
end

local function draw()
  if not is_open() or not view.memory then
    return
  end
  local win = vim.fn.win_findbuf(view.buf)[1]
  local before = row_at_cursor()
  local width = math.min(win and vim.api.nvim_win_get_width(win) or MOST_WIDTH, MOST_WIDTH)
  view.rows = require('recall.browse.rows').of(view.memory, view.call.root, view.closed, width)
  table.insert(view.rows, 1, { line = page.legend(HEAD, 'RecallMuted') })
  local lines, cursor = {}, nil
  for number, row in ipairs(view.rows) do
    lines[number] = row.line
    local is_same = before and before.id and row.id == before.id and row.folder.path == before.folder.path
    cursor = is_same and (not cursor or vim.deep_equal(row.place, before.place)) and number or cursor
  end
  page.fill(view.buf, lines)
  if win and cursor then
    vim.api.nvim_win_set_cursor(win, { cursor, vim.api.nvim_win_get_cursor(win)[2] })
  end
  follow_cursor()
end

---Gives a new split the room that its lines need, once. Opening a file evens the windows out again.
local function grow()
  local win = view.new_window
  view.new_window = nil
  if win and vim.api.nvim_win_is_valid(win) and vim.fn.winnr('$') > 1 then
    local needed = math.min(vim.api.nvim_win_text_height(win, {}).all + 1, vim.o.lines - LINES_LEFT)
    vim.api.nvim_win_set_height(win, math.max(needed, vim.api.nvim_win_get_height(win)))
  end
end

---@async
local function refresh()
  local shown = view
  shown.is_stale = true
  while shown.is_stale and not shown.is_loading and shown == view and is_open() do
    shown.is_loading = true
    -- Half of a change has findings that the whole has not.
    async.wait(require('recall.client').is_idle)
    shown.is_stale = false
    shown.memory = request.execute('recall.memory', { root = shown.outside }) or shown.memory
    shown.is_loading = false
    draw()
    grow()
  end
end

---@async
local function enter()
  local row = row_at_cursor() or {}
  if row.stranded then
    require('recall.commands.memories').adopt({ root = row.root, refs = { row.stranded } })
  elseif row.change then
    require('recall.commands.history').show(row.root, row.change)
  elseif row.place then
    page.open_file(row.place.path, row.place.line)
    if vim.api.nvim_win_get_height(0) < 2 * LINES_LEFT then
      vim.cmd('vertical wincmd =')
    end
  elseif row.folder then
    view.closed[row.folder.path] = not view.closed[row.folder.path]
    draw()
  end
end

---@async
---@param name string
local function run_subcommand(name)
  follow_cursor()
  local folder = (row_at_cursor() or {}).folder
  local to = folder and not folder.store and folder.path or nil
  require('recall.commands').start(name, { path = vim.b.recall_path, to = to })
end

---@return integer buf
local function create()
  local buf = page.create(NAME)
  local function map(key, label, run, argument)
    vim.keymap.set('n', key, function()
      async.run(run, argument)
    end, { buffer = buf, nowait = true, desc = label })
  end
  map('<CR>', 'open', enter)
  map('<2-LeftMouse>', 'open', enter)
  map('R', 'refresh', refresh)
  map('g?', 'all keys', keys.show_help)
  for _, key in ipairs(keys.FOR_FILES) do
    map(key.key, key.label, function()
      keys.act(row_at_cursor(), key.key)
    end)
  end
  for _, key in ipairs(keys.FOR_ALL) do
    map(key.key, key.label, run_subcommand, key.label)
  end

  local group = vim.api.nvim_create_augroup('recall.browse', {})
  vim.api.nvim_create_autocmd('CursorMoved', { group = group, buffer = buf, callback = follow_cursor })
  vim.api.nvim_create_autocmd('User', {
    group = group,
    pattern = 'RecallMemoryChanged',
    callback = function()
      async.run(refresh)
    end,
  })
  vim.api.nvim_create_autocmd('WinResized', { group = group, callback = draw })
  return buf
end

---The buffer opens at once, since the server may have to start first.
---@async
---@param call recall.Call
function M.browse(call)
  if not is_open() then
    view = { buf = create(), call = call, rows = {}, closed = {} }
    page.fill(view.buf, { { { 'Looking for memory…', 'RecallMuted' } } })
  end
  view.call = call
  if page.show(view.buf, call.mods) then
    vim.cmd('setlocal ' .. OPTIONS)
    view.new_window = not call.mods.vertical and vim.api.nvim_get_current_win() or nil
    vim.bo[view.buf].filetype = 'recall-browse'
  end
  if request.choose_project(call, 'recall.memory', true) then
    local is_inside = not call.root
      or vim.iter(require('recall.client').folders()):any(function(folder)
        return vim.fs.relpath(folder, call.root)
      end)
    view.outside = not is_inside and call.root or nil
    refresh()
  end
end

return M
