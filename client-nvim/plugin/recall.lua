-- Start-up defines one command and one autocommand. Everything else loads on first use.
if vim.g.loaded_recall then
  return
end
vim.g.loaded_recall = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('recall: the plugin needs Neovim 0.11 or later.', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command('Recall', function(call)
  require('recall.commands').run(call)
end, {
  desc = "Search, tag and maintain an assistant's memory",
  nargs = '*',
  bang = true,
  range = true,
  complete = function(lead, line, column)
    return require('recall.commands').complete(lead, line:sub(1, column))
  end,
})

---@param buf integer
local function attach_if_memory(buf)
  if not vim.api.nvim_buf_get_name(buf):lower():match('%.md$') then
    return
  end
  -- Deferred, so that buffers which `:vimgrep` loads and drops at once start nothing.
  vim.schedule(function()
    if require('recall.paths').is_memory(buf) then
      require('recall.client').attach(buf)
    end
  end)
end

-- The path makes a file memory, not the filetype: `.MD` has none, and wiki plugins set their own.
vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile', 'BufFilePost' }, {
  group = vim.api.nvim_create_augroup('recall', {}),
  desc = 'Attach the recall server to memory files',
  pattern = '*.[mM][dD]',
  callback = function(event)
    attach_if_memory(event.buf)
  end,
})

-- A plugin manager may load this after files were opened.
for _, buf in ipairs(vim.api.nvim_list_bufs()) do
  attach_if_memory(buf)
end
