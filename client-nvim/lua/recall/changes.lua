---Brings the buffers in line with what the server has written: they reload, follow their file, close or are saved.
local async = require('recall.async')
local buffers = require('recall.buffers')
local say = require('recall.say')
local text = require('recall.text')

local M = {}

---For each buffer that the server has edited, whether it had unsaved edits of the user's.
---@type table<integer, boolean>
local edited = {}

---The buffer in which a quick fix is running. The user sees that edit, so it is theirs to save.
---@type integer?
M.in_hand = nil

---Called just before the server's edit goes into a buffer.
---@param buf integer
function M.note_edit(buf)
  if edited[buf] == nil then
    edited[buf] = vim.bo[buf].modified
  end
end

---Deletes a buffer, and keeps its windows.
---@param buf integer
---@param successor? integer What they show then. By default, each goes back to its alternate file.
local function close(buf, successor)
  for _, win in ipairs(vim.fn.win_findbuf(buf)) do
    vim.api.nvim_win_call(win, function()
      local other = successor or vim.fn.bufnr('#')
      vim.cmd(other ~= buf and vim.fn.buflisted(other) == 1 and 'silent! hide buffer ' .. other or 'silent! hide enew')
    end)
  end
  pcall(vim.api.nvim_buf_delete, buf, { force = true }) -- 'bufhidden' may have deleted it by now.
end

---Gives a buffer the new name of its file. It keeps its windows, its undo history and any unsaved text.
---@param buf integer
---@param to string
local function follow(buf, to)
  local old, taken = vim.api.nvim_buf_get_name(buf), buffers.find(to)
  if taken and taken ~= buf then
    if vim.bo[taken].modified then
      error('a buffer of the new name has unsaved edits', 0)
    end
    close(taken, buf)
  end
  -- Each language server has to hear that the old name is closed.
  for _, client in ipairs(vim.lsp.get_clients({ bufnr = buf })) do
    vim.lsp.buf_detach_client(buf, client.id)
  end
  vim.api.nvim_buf_set_name(buf, to)
  if vim.api.nvim_buf_is_loaded(buf) then
    -- Until it has been read under its new name, `:write` would refuse to overwrite the file.
    local unsaved = vim.bo[buf].modified and vim.api.nvim_buf_get_lines(buf, 0, -1, true)
    buffers.run_in(buf, 'silent keepalt edit!')
    if unsaved then
      vim.api.nvim_buf_set_lines(buf, 0, -1, true, unsaved)
    end
  end
  -- Neovim keeps the old name as the alternate file.
  local left = buffers.find(old)
  if left and left ~= buf then
    close(left)
  end
end

---@type table<string, fun(buf: integer, to: string?)>
local ON_CHANGE = {
  disk = buffers.reload,
  moved = follow,
  removed = function(buf)
    if vim.bo[buf].modified and edited[buf] ~= false then
      error('it has unsaved edits, and saving them brings the file back', 0)
    end
    close(buf)
  end,
}

---@async
---@param bufs integer[] They have the user's edits as well as the server's.
local function offer_to_save(bufs)
  -- The question comes after the command's own answer.
  async.wait(function()
    return require('recall.client').is_idle() and vim.bo.filetype ~= 'recall'
  end)
  bufs = vim.tbl_filter(function(buf)
    return buffers.file(buf) and vim.bo[buf].modified
  end, bufs)
  local names = vim.iter(bufs):map(buffers.file):map(text.name):join(', ')
  local prompt = ('This changed %s, where you have unsaved edits too.'):format(names)
  if #bufs > 0 and async.select({ 'Save', 'Leave unsaved' }, prompt, 'recall.save') == 'Save' then
    vim.iter(bufs):filter(buffers.file):each(buffers.save)
  end
end

---@param files { path: string, change: 'buffer'|'disk'|'moved'|'removed', to: string? }[] In the order of the writes.
function M.apply(files)
  for _, file in ipairs(files) do
    local buf = ON_CHANGE[file.change] and buffers.find(file.path)
    if buf then
      local ok, problem = pcall(ON_CHANGE[file.change], buf, file.to)
      if not ok then
        say.warn(('%s was %s, but its buffer stays: %s.'):format(text.name(file.path), file.change, problem))
      end
    end
  end
  local noted, mixed = edited, {}
  edited = {}
  for buf, had_edits in vim.spairs(noted) do
    if buf ~= M.in_hand and buffers.file(buf) then
      if had_edits then
        table.insert(mixed, buf)
      else
        buffers.save(buf)
      end
    end
  end
  if #mixed > 0 then
    async.run(offer_to_save, mixed)
  end
end

return M
