---Sees to it that an edit is not left unsaved where the user does not look, and saves for a command that needs it.
local paths = require('recall.paths')
local say = require('recall.say')
local text = require('recall.text')

local M = {}

---For each buffer that the server edited, whether it had no changes of the user's.
---@type table<integer, boolean>
local edited = {}

---Without autocommands, since a formatter would change more than was asked for.
---@param buf integer
---@return boolean saved
local function save(buf)
  local ok, problem = pcall(vim.api.nvim_buf_call, buf, function()
    vim.cmd('silent noautocmd write')
  end)
  if not ok or vim.bo[buf].modified then
    local cause = ok and 'it was not written' or tostring(problem):match('E%d+: ([^\n]*)') or problem
    say.warn(('%s has changes that could not be saved: %s'):format(text.path(vim.api.nvim_buf_get_name(buf)), cause))
    return false
  end
  for _, client in ipairs(vim.lsp.get_clients({ name = 'recall', bufnr = buf })) do
    client:notify('textDocument/didSave', { textDocument = { uri = vim.uri_from_bufnr(buf) } })
  end
  return true
end

---@param bufs integer[]
---@return string
local function names(bufs)
  local function name(buf)
    return text.one_line(vim.fs.basename(vim.api.nvim_buf_get_name(buf)))
  end
  return table.concat(vim.tbl_map(name, bufs), ', ')
end

---@param prompt string
---@param choices [string, string]
---@param bufs integer[]
---@param on_saved? fun()
local function offer_to_save(prompt, choices, bufs, on_saved)
  vim.ui.select(choices, { prompt = prompt, kind = 'recall.save', format_item = tostring }, function(_, index)
    if index == 1 and vim.iter(bufs):filter(vim.api.nvim_buf_is_loaded):all(save) and on_saved then
      on_saved()
    end
  end)
end

---Called just before the server's edit goes into a buffer.
---@param buf integer
function M.note_edit(buf)
  if edited[buf] == nil then
    edited[buf] = not vim.bo[buf].modified
  end
end

---Saves what a command edited. If that would also save the user's own changes, it asks.
---@param own? integer The buffer that the command was given in, which is left to the user.
function M.settle(own)
  local noted, mixed = edited, {}
  edited = {}
  for buf, was_saved in vim.spairs(noted) do
    if buf ~= own and vim.api.nvim_buf_is_loaded(buf) and vim.bo[buf].modified then
      if was_saved then
        save(buf)
      else
        table.insert(mixed, buf)
      end
    end
  end
  if #mixed > 0 then
    local prompt = ('This changed %s, where you have unsaved changes too.'):format(names(mixed))
    vim.schedule(function()
      offer_to_save(prompt, { 'Save', 'Leave unsaved' }, mixed)
    end)
  end
end

---@param refusal string The server's message.
---@param retry fun()
---@return boolean offered False if no unsaved buffer is the cause.
function M.offer_retry(refusal, retry)
  local bufs = vim.tbl_filter(function(buf)
    local path = vim.bo[buf].modified and paths.file(buf)
    return path and refusal:find(vim.fs.basename(path) .. ' has unsaved changes', 1, true) and paths.is_memory(buf)
  end, vim.api.nvim_list_bufs())
  if #bufs > 0 then
    offer_to_save(('%s has unsaved changes.'):format(names(bufs)), { 'Save and retry', 'Cancel' }, bufs, retry)
  end
  return #bufs > 0
end

return M
