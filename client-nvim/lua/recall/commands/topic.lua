---`:Recall topic`: the answer in a read-only buffer, ready to copy, with the related topics below it.
local client = require('recall.client')
local page = require('recall.page')
local text = require('recall.text')

local M = {}

local NAME = 'recall://topic'
local WIDE_COLUMNS = 140
---How long to wait for the next try, if the model is ready before its index.
local INDEXING_MS = 2000

---@class recall.Answer
---@field call recall.Call
---@field mode string
---@field paths table<integer, string> The related topic on each line that names one.

---@type integer?
local scratch
---@type recall.Answer
local shown

---@return boolean
local function is_open()
  return scratch ~= nil and vim.api.nvim_buf_is_loaded(scratch)
end

---@param call recall.Call
---@param result table
local function fill(call, result)
  ---@type recall.Line[]
  local lines, paths = text.lines(result.markdown), {}
  if #result.related > 0 then
    vim.list_extend(
      lines,
      { '', '---', '', { { 'Related topics', 'RecallTitle' }, { ' (Enter opens one)', 'RecallMuted' } } }
    )
  end
  for _, topic in ipairs(result.related) do
    local description = type(topic.description) == 'string' and text.one_line(topic.description) or ''
    local detail = description ~= '' and ': ' .. description or ''
    table.insert(lines, { { '- ' }, { text.one_line(topic.topic), 'RecallKey' }, { detail } })
    paths[#lines] = topic.path
  end
  shown = { call = call, mode = result.mode, paths = paths }
  page.fill(scratch, lines)
  vim.b[scratch].recall_root = call.root

  local notes = { type(result.notice) == 'string' and result.notice or nil }
  if result.omitted > 0 then
    table.insert(notes, ('Left out: %s.'):format(text.count(result.omitted, 'more relevant file')))
  end
  page.set_bar(scratch, #notes > 0 and { { table.concat(notes, ' '), 'RecallWarning' } } or {})
end

---@return integer buf
local function create()
  local buf = page.create(NAME)
  vim.keymap.set('n', '<CR>', function()
    local path = shown.paths[vim.fn.line('.')]
    if path then
      page.open_file(path)
    end
  end, { buffer = buf, desc = 'open a related topic' })
  return buf
end

---@type recall.Call?
local last_call

---@param call recall.Call
---@param on_result fun(result: table)
local function ask(call, on_result)
  client.execute_latest('recall.topic', { root = call.root, query = call.text }, on_result)
end

---Answers again by meaning what was answered by keywords, once the model is ready.
local function refresh()
  if
    is_open()
    and shown.call == last_call
    and shown.mode == 'keyword'
    and require('recall.state').mode() == 'hybrid'
  then
    shown.mode = 'asked again'
    ask(shown.call, function(result)
      if is_open() then
        fill(shown.call, result)
        vim.defer_fn(refresh, INDEXING_MS)
      end
    end)
  end
end

---@param call recall.Call
function M.run(call)
  last_call = call
  ask(call, function(result)
    scratch = is_open() and scratch or create()
    if page.show(scratch, call.mods, vim.api.nvim_win_get_width(0) >= WIDE_COLUMNS) then
      vim.wo[0][0].wrap = true
      vim.wo[0][0].linebreak = true
      vim.bo[scratch].filetype = 'markdown'
    end
    fill(call, result)
    vim.api.nvim_win_set_cursor(0, { 1, 0 })
    refresh()
  end)
end

vim.api.nvim_create_autocmd('User', {
  group = vim.api.nvim_create_augroup('recall.topic', {}),
  pattern = 'RecallStatusChanged',
  callback = refresh,
})

return M
