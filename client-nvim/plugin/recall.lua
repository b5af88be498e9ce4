-- Start-up defines one command and a few autocommands. Everything else loads on first use.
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

---Deferred, so that buffers which `:vimgrep` loads and drops at once start nothing.
---@type fun(afresh?: boolean)
local look = vim.schedule_wrap(function(afresh)
  require('recall.session').look(afresh)
end)

local group = vim.api.nvim_create_augroup('recall', {})

---@param events string|string[]
---@param pattern string
---@param desc string
---@param callback fun(event: vim.api.keyset.create_autocmd.callback_args)
local function on(events, pattern, desc, callback)
  vim.api.nvim_create_autocmd(events, { group = group, pattern = pattern, desc = desc, callback = callback })
end

on({ 'BufReadPost', 'BufNewFile', 'BufFilePost', 'BufWritePost' }, '*.[mM][dD]', 'Attach memory files', function(event)
  require('recall.buffers').note_saved(event.buf)
  look()
end)

on({ 'VimEnter', 'DirChanged', 'TabClosed' }, '*', 'Check the memory of the current projects', function()
  look()
end)

on('BufWritePost', 'config.toml', "Follow the folders that the user's settings for recall name", function()
  look(true)
end)

-- An assistant may have saved the first memory while the user was in its window. Each look costs a process.
local FOCUS_PAUSE_MS, next_look = 10000, 0
on('FocusGained', '*', 'Look for new memory', function()
  if vim.uv.now() >= next_look then
    next_look = vim.uv.now() + FOCUS_PAUSE_MS
    look(true)
  end
end)

-- A plugin manager may load this after files were opened.
if vim.v.vim_did_enter == 1 then
  vim.iter(vim.api.nvim_list_bufs()):each(require('recall.buffers').note_saved)
  look()
end
