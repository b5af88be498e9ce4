---What the plugin does to the buffer of a memory file.
local config = require('recall.config')
local highlight = require('recall.highlight')
local hosts = require('recall.hosts')
local paths = require('recall.paths')

local M = {}

local group = vim.api.nvim_create_augroup('recall.buffers', {})

---@param buf integer
function M.on_attach(buf)
  local options = config.get()
  highlight.dim_ids(buf, options.dim_ids)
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
        require('recall.save').tag(buf)
      end
    end,
  })
end

---@param buf integer
function M.on_detach(buf)
  highlight.dim_ids(buf, false)
end

---@param buf integer
---@param path string
local function reload(buf, path)
  local is_empty = vim.api.nvim_buf_line_count(buf) == 1 and vim.api.nvim_buf_get_lines(buf, 0, 1, true)[1] == ''
  if is_empty and vim.fn.getfsize(path) > 0 then
    -- For a file that was created after its buffer, `:checktime` would prompt.
    vim.api.nvim_buf_call(buf, function()
      vim.cmd('silent edit')
    end)
  else
    vim.cmd('silent checktime ' .. buf)
  end
end

---Reads again each unmodified memory file that has changed on disk, whatever 'autoread' says.
function M.reload()
  local autoread = vim.go.autoread
  vim.go.autoread = true
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    local path = paths.file(buf)
    local is_ours = path and (paths.is_memory(buf) or hosts.is_records(vim.fs.normalize(path, { expand_env = false })))
    if path and is_ours and not vim.bo[buf].modified and vim.fn.filereadable(path) == 1 then
      local ok, problem = pcall(reload, buf, path)
      if not ok then
        require('recall.say').warn(('%s could not be reloaded: %s'):format(path, problem))
      end
    end
  end
  vim.go.autoread = autoread
end

---@return integer[] bufs The memory buffers whose file is on disk.
function M.on_disk()
  return vim.tbl_filter(function(buf)
    return paths.is_memory(buf) and vim.uv.fs_stat(vim.api.nvim_buf_get_name(buf)) ~= nil
  end, vim.api.nvim_list_bufs())
end

---Closes the buffers whose file a command has moved or deleted, since `:write` would bring it back.
---@param bufs integer[] From `on_disk()`, before the command.
---@param successor? string The file to show in their windows, which otherwise go back to another buffer.
function M.close_gone(bufs, successor)
  for _, buf in ipairs(bufs) do
    local path = paths.file(buf)
    if path and not vim.bo[buf].modified and not vim.uv.fs_stat(path) then
      for _, win in ipairs(vim.fn.win_findbuf(buf)) do
        vim.api.nvim_win_call(win, function()
          local other = successor and vim.fn.bufadd(successor) or vim.fn.bufnr('#')
          if other ~= buf and (successor or vim.fn.buflisted(other) == 1) then
            vim.bo[other].buflisted = true
            vim.cmd('silent! buffer ' .. other)
          else
            vim.cmd('silent! enew')
          end
        end)
      end
      pcall(vim.api.nvim_buf_delete, buf, {}) -- 'bufhidden' may have deleted it by now.
    end
  end
end

return M
