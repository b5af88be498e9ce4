---A floating window that shows text and takes one key as the answer.
local async = require('recall.async')
local page = require('recall.page')

local M = {}

local MIN_WIDTH, MAX_WIDTH = 60, 110

---@class recall.Key
---@field key string
---@field label string

---@class recall.Panel
---@field title string
---@field lines recall.Line[]
---@field keys? recall.Key[] Shown in the footer. `q`, Esc and CTRL-C close the panel unless they are given here.
---@field body_keys? recall.Key[] Keys that the lines explain themselves.
---@field hold? fun() Runs after a key has been handled, and before Neovim takes the next.
---@field width? integer By default, that of the longest line.

---@param panel recall.Panel
---@param keys recall.Key[]
---@return integer buf
---@return integer win
local function open(panel, keys)
  local buf = page.create()
  local width = page.fill(buf, panel.lines, ' ') + 1
  width = math.max(
    1,
    math.min(
      math.max(panel.width or width, MIN_WIDTH, vim.api.nvim_strwidth(panel.title) + 4),
      MAX_WIDTH,
      vim.o.columns - 4
    )
  )
  local room = math.max(1, vim.o.lines - vim.o.cmdheight - 3)

  vim.cmd.stopinsert()
  local win = vim.api.nvim_open_win(buf, true, {
    relative = 'editor',
    style = 'minimal',
    width = width,
    height = 1,
    row = 0,
    col = 0,
    border = (vim.o.winborder == '' or vim.o.winborder == 'none') and 'rounded' or nil,
    title = (' %s '):format(require('recall.text').one_line(panel.title)),
  })
  vim.cmd('setlocal wrap linebreak breakindent nofoldenable')
  local needed = vim.api.nvim_win_text_height(win, {}).all
  local height = math.min(needed, room)
  local scrolling = needed > room and { { key = '<C-d>', label = 'more' } } or {}
  vim.api.nvim_win_set_config(win, {
    relative = 'editor',
    height = height,
    row = math.floor((room - height) / 3),
    col = math.floor((vim.o.columns - width - 2) / 2),
    footer = page.legend(vim.list_extend(scrolling, keys), 'FloatFooter'),
    footer_pos = 'center',
  })
  vim.bo[buf].filetype = 'recall'
  return buf, win
end

---@async
---@param panel recall.Panel
---@return string? key Nil if the panel was closed or left without one of its keys.
function M.show(panel)
  local keys = panel.keys or { { key = 'q', label = 'close' } }
  local buf, win = open(panel, keys)
  return async.await(function(done)
    local function close(key)
      if vim.api.nvim_win_is_valid(win) then
        vim.api.nvim_win_close(win, true)
      end
      done(key)
    end
    local function map(key, label, answer)
      vim.keymap.set('n', key, function()
        close(answer)
        return panel.hold and panel.hold()
      end, { buffer = buf, nowait = true, desc = label })
    end
    for _, key in ipairs({ 'q', '<Esc>', '<C-c>' }) do
      map(key, 'close')
    end
    for _, key in ipairs(vim.list_extend(vim.list_slice(keys), panel.body_keys or {})) do
      map(key.key, key.label, key.key)
    end
    local on_leave = vim.schedule_wrap(function()
      close()
    end)
    vim.api.nvim_create_autocmd('WinLeave', { buffer = buf, once = true, callback = on_leave })
  end)
end

return M
