---`:Recall topic`: the answer in a read-only scratch buffer, ready to copy.
local say = require('recall.say')
local text = require('recall.text')

local M = {}

local NAME = 'recall://topic'
local WIDE_COLUMNS = 140

---@type integer?
local scratch

---@return integer
local function buffer()
  if scratch and vim.api.nvim_buf_is_loaded(scratch) then
    return scratch
  end
  scratch = vim.api.nvim_create_buf(false, true)
  -- Before any text goes in: an entry must not be able to set options.
  vim.bo[scratch].modeline = false
  vim.bo[scratch].bufhidden = 'wipe'
  vim.api.nvim_buf_set_name(scratch, NAME)
  vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = scratch, nowait = true, desc = 'close' })
  return scratch
end

---@param buf integer
---@param mods table
local function show(buf, mods)
  local win = vim.fn.bufwinid(buf)
  if win ~= -1 then
    return vim.api.nvim_set_current_win(win)
  end
  vim.cmd.sbuffer({
    count = buf,
    mods = {
      vertical = mods.vertical or not mods.horizontal and vim.api.nvim_win_get_width(0) >= WIDE_COLUMNS,
      split = mods.split ~= '' and mods.split or 'belowright',
      tab = mods.tab,
    },
  })
  vim.wo[0][0].wrap = true
  vim.wo[0][0].linebreak = true
  vim.bo[buf].filetype = 'markdown'
end

---@param call recall.Call
function M.run(call)
  require('recall.client').execute('recall.topic', { root = call.root, query = call.text }, function(result)
    local buf = buffer()
    vim.bo[buf].modifiable = true
    vim.api.nvim_buf_set_lines(buf, 0, -1, true, text.lines(result.markdown))
    vim.bo[buf].modifiable = false
    vim.b[buf].recall_root = call.root
    show(buf, call.mods)
    vim.api.nvim_win_set_cursor(0, { 1, 0 })

    local notes = {}
    local keywords = require('recall.state').keyword_note(result.mode)
    if keywords then
      table.insert(notes, ('Recalled %s.'):format(keywords))
    end
    if result.omitted > 0 then
      table.insert(notes, ('Left out: %s.'):format(text.count(result.omitted, 'more relevant file')))
    end
    if #notes > 0 then
      say.info(table.concat(notes, ' '))
    end
  end)
end

return M
