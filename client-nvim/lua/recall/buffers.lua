---What the plugin does to the buffer of a memory file.
local config = require('recall.config')
local say = require('recall.say')
local text = require('recall.text')

local M = {}

local group = vim.api.nvim_create_augroup('recall.buffers', {})

---@param buf integer
---@return string? path Nil unless the buffer is a loaded file on this machine.
function M.file(buf)
  if not vim.api.nvim_buf_is_loaded(buf) or vim.bo[buf].buftype ~= '' then
    return nil
  end
  local name = vim.api.nvim_buf_get_name(buf)
  return name ~= '' and not name:find('^%a[%w+.-]+://') and name or nil
end

---The path makes a file Markdown, not the filetype: `.MD` has none, and wiki plugins set their own.
---@param buf integer
---@return string? path
function M.markdown(buf)
  local path = M.file(buf)
  return path and path:lower():find('%.md$') and path or nil
end

---@param path string It need not exist any more.
---@return integer? buf Its buffer, loaded or not, whichever links either name goes through.
function M.find(path)
  local target = vim.fs.normalize(vim.fn.resolve(path), { expand_env = false })
  return vim.iter(vim.api.nvim_list_bufs()):find(function(buf)
    return vim.fs.normalize(vim.fn.resolve(vim.api.nvim_buf_get_name(buf)), { expand_env = false }) == target
  end)
end

---@param buf integer
---@param command string
function M.run_in(buf, command)
  vim.api.nvim_buf_call(buf, function()
    vim.cmd(command)
  end)
end

---Keeps the text that has no unsaved edits. With it, a server that starts later can tell them from a change on disk.
---@param buf integer
function M.note_saved(buf)
  if M.markdown(buf) and not vim.bo[buf].modified then
    local lines = vim.api.nvim_buf_get_lines(buf, 0, -1, true)
    vim.b[buf].recall_saved = table.concat(lines, '\n') .. (vim.bo[buf].endofline and '\n' or '')
  end
end

---Applies the options to an attached buffer.
---@param buf integer
function M.set_up(buf)
  local options = config.get()
  require('recall.highlight').dim_ids(buf, options.dim_ids)
  if options.inlay_hints and not vim.lsp.inlay_hint.is_enabled({ bufnr = buf }) then
    vim.lsp.inlay_hint.enable(true, { bufnr = buf })
  end

  vim.api.nvim_clear_autocmds({ group = group, buffer = buf })
  vim.api.nvim_create_autocmd('BufReadPost', {
    group = group,
    buffer = buf,
    desc = 'Make edits that were planned before a reload stale',
    callback = function()
      -- Neovim would announce the new text under a version that it has used before.
      vim.lsp.util.buf_versions[buf] = vim.api.nvim_buf_get_changedtick(buf)
    end,
  })
  vim.api.nvim_create_autocmd('BufWritePre', {
    group = group,
    buffer = buf,
    desc = 'Tag entries on save, if the option asks for it',
    callback = function(event)
      local is_own_file = vim.fs.normalize(event.match) == vim.fs.normalize(vim.api.nvim_buf_get_name(buf))
      if config.get().tag_on_save and is_own_file then
        require('recall.actions').tag_before_save(buf)
      end
    end,
  })
end

---Reads an unmodified buffer again if its file has changed on disk, whatever 'autoread' says.
---@param buf integer
function M.reload(buf)
  local path = M.file(buf)
  if not path or vim.bo[buf].modified or vim.fn.filereadable(path) == 0 then
    return
  end
  local is_empty = vim.api.nvim_buf_line_count(buf) == 1 and vim.api.nvim_buf_get_lines(buf, 0, 1, true)[1] == ''
  local autoread = vim.go.autoread
  vim.go.autoread = true
  local ok, problem
  if is_empty and vim.fn.getfsize(path) > 0 then
    -- For a file that was created after its buffer, `:checktime` would prompt.
    ok, problem = pcall(M.run_in, buf, 'silent edit')
  else
    ok, problem = pcall(vim.api.nvim_command, 'silent checktime ' .. buf)
  end
  vim.go.autoread = autoread
  if not ok then
    say.warn(('%s could not be reloaded: %s'):format(text.path(path), problem))
  end
end

---Saves without autocommands, since a formatter would change more than was asked for.
---@param buf integer
---@return boolean saved
function M.save(buf)
  local ok, problem = pcall(M.run_in, buf, 'silent noautocmd update')
  if not ok or vim.bo[buf].modified then
    local cause = ok and 'it was not written' or tostring(problem):match('E%d+: ([^\n]*)') or problem
    say.warn(('%s has changes that could not be saved: %s'):format(text.path(vim.api.nvim_buf_get_name(buf)), cause))
    return false
  end
  M.note_saved(buf)
  for _, client in ipairs(vim.lsp.get_clients({ name = 'recall', bufnr = buf })) do
    client:notify('textDocument/didSave', { textDocument = { uri = vim.uri_from_bufnr(buf) } })
  end
  return true
end

return M
