---`:Recall browse`: all of the project's memory in a buffer that follows the disk.
local client = require('recall.client')
local keys = require('recall.browse.keys')
local page = require('recall.page')
local paths = require('recall.paths')

local M = {}

local NAME = 'recall://memory'
local MOST_WIDTH = 120
local LINES_LEFT = 6
local OPTIONS = {
  wrap = true,
  linebreak = true,
  breakindent = true,
  breakindentopt = 'shift:2',
  cursorline = true,
  number = false,
  relativenumber = false,
  list = false,
  spell = false,
  foldenable = false,
  signcolumn = 'no',
  colorcolumn = '',
}

---@class recall.View
---@field buf integer
---@field root string
---@field memory? table
---@field rows recall.Row[]
---@field new_window? integer
---@field closed table<string, boolean>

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

---@param offered { key: string, label: string }[]
---@return table pieces
local function legend(offered)
  local pieces = {}
  for _, key in ipairs(offered) do
    vim.list_extend(pieces, { { key.key, 'RecallKey' }, { (' %s  '):format(key.label), 'RecallMuted' } })
  end
  return pieces
end

local function show_keys()
  local row = row_at_cursor() or {}
  local offered = keys.of(row)
  if #offered == 0 then
    local label = row.stranded and 'adopt' or row.place and 'open' or row.folder and 'fold'
    offered = { { key = 'q', label = 'close' } }
    table.insert(offered, 1, label and { key = '<CR>', label = label } or { key = 'R', label = 'refresh' })
  end
  page.set_bar(view.buf, legend(offered))
end

local function draw()
  local win = vim.fn.win_findbuf(view.buf)[1]
  local before = row_at_cursor()
  local width = math.min(win and vim.api.nvim_win_get_width(win) or MOST_WIDTH, MOST_WIDTH)
  view.rows = require('recall.browse.rows').of(view.memory, view.closed, width)
  local head = legend({
    { key = 'S', label = 'search' },
    { key = 'i', label = 'remember' },
    { key = 'm', label = 'review' },
    { key = 'u', label = 'undo' },
    { key = 'g?', label = 'all keys' },
  })
  table.insert(view.rows, 1, { line = head })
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
  show_keys()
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

---@param root string
---@param on_result fun(memory: table)
local function look(root, on_result)
  local top = paths.top(root)
  local is_here = top == paths.top(paths.cwd()) and not paths.holds_home(top)
  client.execute_latest('recall.memory', is_here and vim.empty_dict() or { root = root }, on_result)
end

local function refresh()
  if is_open() then
    look(view.root, function(memory)
      if is_open() then
        view.memory = memory
        draw()
        grow()
      end
    end)
  end
end

local function enter()
  local row = row_at_cursor() or {}
  if row.stranded then
    require('recall.commands.preview').run('recall.adopt', row.stranded)
  elseif row.place then
    page.open_file(row.place.path, row.place.line, not vim.fs.relpath(row.folder.path, row.place.path))
    if vim.api.nvim_win_get_height(0) < 2 * LINES_LEFT then
      vim.cmd('vertical wincmd =')
    end
  elseif row.folder then
    view.closed[row.folder.path] = not view.closed[row.folder.path]
    draw()
  end
end

---@param name string
local function run_subcommand(name)
  local folder = (row_at_cursor() or {}).folder
  local is_for_folder = folder and (name == 'remember' or folder.store and (name == 'maintain' or name == 'tag'))
  require('recall.commands').start(name, {
    text = '',
    bang = false,
    mods = { split = '' },
    root = is_for_folder and folder.store and folder.path or view.root,
    to = is_for_folder and not folder.store and folder.path or nil,
    in_memory = is_for_folder,
  })
end

---@return integer buf
local function create()
  local buf = page.create(NAME)
  local function map(key, label, run)
    vim.keymap.set('n', key, run, { buffer = buf, nowait = true, desc = label })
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
    map(key.key, key.label, function()
      run_subcommand(key.label)
    end)
  end

  local group = vim.api.nvim_create_augroup('recall.browse', {})
  vim.api.nvim_create_autocmd('CursorMoved', { group = group, buffer = buf, callback = show_keys })
  vim.api.nvim_create_autocmd('User', {
    group = group,
    pattern = 'RecallMemoryChanged',
    callback = function()
      -- Half of a change has findings that the whole has not. Its end is announced too.
      if not client.is_writing() then
        refresh()
      end
    end,
  })
  vim.api.nvim_create_autocmd('WinResized', {
    group = group,
    callback = function()
      if is_open() and view.memory then
        draw()
      end
    end,
  })
  return buf
end

---The buffer opens at once, since the server may have to start first.
---@param call recall.Call
function M.run(call)
  if not is_open() then
    view = { buf = create(), root = call.root, rows = {}, closed = {} }
    page.fill(view.buf, { { { 'Looking for memory…', 'RecallMuted' } } })
  end
  view.root = call.root
  vim.b[view.buf].recall_root = call.root
  if page.show(view.buf, call.mods) then
    for option, value in pairs(OPTIONS) do
      vim.wo[0][0][option] = value
    end
    view.new_window = not call.mods.vertical and vim.api.nvim_get_current_win() or nil
    vim.bo[view.buf].filetype = 'recall-browse'
  end
  refresh()
end

return M
