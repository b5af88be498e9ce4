---Read-only buffers in a split, and lines with highlights.
require('recall.highlight')

local M = {}

local namespace = vim.api.nvim_create_namespace('recall.page')

---@alias recall.Line string|{ [1]: string, [2]: string? }[] Plain text, or pieces with their highlight groups.

---@param name? string
---@return integer buf
function M.create(name)
  local buf = vim.api.nvim_create_buf(false, true)
  -- Before any text goes in: a memory must not be able to set options.
  vim.bo[buf].modeline = false
  vim.bo[buf].bufhidden = 'wipe'
  if name then
    vim.api.nvim_buf_set_name(buf, name)
    vim.keymap.set('n', 'q', '<Cmd>bwipeout<CR>', { buffer = buf, nowait = true, desc = 'close' })
  end
  return buf
end

---@param buf integer
---@param lines recall.Line[]
---@param margin? string
---@return integer width That of the longest line.
function M.fill(buf, lines, margin)
  local texts, marks, width = {}, {}, 0
  for row, line in ipairs(lines) do
    local joined = margin or ''
    local pieces = type(line) == 'string' and { { line } } or line --[[@as table]]
    for _, piece in ipairs(pieces) do
      marks[#marks + 1] = piece[2] and { row = row - 1, from = #joined, to = #joined + #piece[1], group = piece[2] }
      joined = joined .. piece[1]
    end
    texts[row] = joined
    width = math.max(width, vim.api.nvim_strwidth(joined))
  end
  vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
  vim.bo[buf].modifiable = true
  vim.api.nvim_buf_set_lines(buf, 0, -1, true, texts)
  vim.bo[buf].modifiable = false
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(buf, namespace, mark.row, mark.from, { end_col = mark.to, hl_group = mark.group })
  end
  return width
end

---@param keys recall.Key[]
---@param group string That of the labels.
---@return [string, string][] pieces
function M.legend(keys, group)
  local pieces = {}
  for _, key in ipairs(keys) do
    vim.list_extend(pieces, { { ' ' .. key.key, 'RecallKey' }, { (' %s '):format(key.label), group } })
  end
  return pieces
end

---Goes to the buffer's window, which is a new split if need be.
---@param buf integer
---@param mods table
---@param vertical? boolean Unless the modifiers say otherwise.
---@return boolean is_new
function M.show(buf, mods, vertical)
  local win = vim.fn.bufwinid(buf)
  if win ~= -1 then
    vim.api.nvim_set_current_win(win)
    return false
  end
  local split = mods.split ~= '' and mods.split or 'belowright'
  vertical = mods.vertical or vertical and not mods.horizontal
  vim.cmd.sbuffer({ count = buf, mods = { vertical = vertical, split = split, tab = mods.tab } })
  return true
end

---Sets the line above each window of a buffer.
---@param buf integer
---@param pieces { [1]: string, [2]: string }[]
function M.set_bar(buf, pieces)
  local bar = vim.iter(pieces):fold('', function(joined, piece)
    return ('%s%%#%s#%s'):format(joined, piece[2], (piece[1]:gsub('%%', '%%%%')))
  end)
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    vim.wo[win][0].winbar = bar ~= '' and bar .. '%<' or ''
  end
end

---Opens a memory file, in another window if this one holds a page.
---@param path string
---@param line? integer
function M.open_file(path, line)
  if vim.startswith(vim.api.nvim_buf_get_name(0), 'recall://') then
    local windows = { vim.fn.win_getid(vim.fn.winnr('#')), unpack(vim.api.nvim_tabpage_list_wins(0)) }
    local other = vim.iter(windows):find(function(win)
      local buftype = vim.bo[vim.api.nvim_win_get_buf(win)].buftype
      return buftype == '' and not vim.wo[win].winfixbuf and vim.api.nvim_win_get_config(win).relative == ''
    end)
    vim.cmd(other and vim.api.nvim_win_get_number(other) .. 'wincmd w' or 'aboveleft new')
  end
  local buf = vim.fn.bufadd(path)
  vim.cmd("normal! m'")
  -- The line is one of the file as it is now.
  require('recall.buffers').reload(buf)
  vim.bo[buf].buflisted = true
  if vim.fn.bufwinid(buf) ~= -1 then
    vim.api.nvim_set_current_win(vim.fn.bufwinid(buf))
  else
    vim.cmd('hide buffer ' .. buf)
  end
  if line then
    vim.api.nvim_win_set_cursor(0, { math.min(line, vim.api.nvim_buf_line_count(buf)), 0 })
    vim.cmd('normal! zv')
  end
end

return M
