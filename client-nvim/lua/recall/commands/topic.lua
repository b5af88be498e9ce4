---`:Recall topic`: the answer in a read-only buffer, ready to copy, with the related topics below it.
local page = require('recall.page')
local text = require('recall.text')

local M = {}

local WIDE_COLUMNS = 140
local RELATED = { { 'Related topics', 'RecallTitle' }, { ' (Enter opens one)', 'RecallMuted' } }

local scratch = -1

---The related topic on each line that names one.
---@type table<integer, string>
local related = {}

---@param result table
local function fill(result)
  ---@type recall.Line[]
  local lines = text.lines(result.markdown)
  related = {}
  vim.list_extend(lines, #result.related > 0 and { '', '---', '', RELATED } or {})
  for _, topic in ipairs(result.related) do
    local description = text.one_line(topic.description or '')
    local detail = description ~= '' and ': ' .. description or ''
    table.insert(lines, { { '- ' }, { text.one_line(topic.topic), 'RecallKey' }, { detail } })
    related[#lines] = topic.path
  end
  page.fill(scratch, lines)

  local notes = { result.notice }
  if result.omitted > 0 then
    table.insert(notes, ('Left out: %s.'):format(text.count(result.omitted, 'more relevant file')))
  end
  page.set_bar(scratch, #notes > 0 and { { table.concat(notes, ' '), 'RecallWarning' } } or {})
end

---@param call recall.Call
local function open(call)
  if not vim.api.nvim_buf_is_loaded(scratch) then
    scratch = page.create('recall://topic')
    vim.keymap.set('n', '<CR>', function()
      return related[vim.fn.line('.')] and page.open_file(related[vim.fn.line('.')])
    end, { buffer = scratch, desc = 'open a related topic' })
  end
  vim.b[scratch].recall_path = call.root
  if page.show(scratch, call.mods, vim.api.nvim_win_get_width(0) >= WIDE_COLUMNS) then
    vim.cmd('setlocal wrap linebreak filetype=markdown')
  end
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
end

---@async
---@param call recall.Call
function M.topic(call)
  local task = call.text or require('recall.async').input(('Task%s: '):format(call.where))
  if not task then
    return
  end
  local arguments, is_first = { root = call.root, query = text.one_line(task) }, true
  require('recall.request').until_final('recall.topic', arguments, function(result)
    if is_first then
      is_first = false
      open(call)
    end
    if vim.api.nvim_buf_is_loaded(scratch) then
      fill(result)
      return true
    end
  end)
end

return M
