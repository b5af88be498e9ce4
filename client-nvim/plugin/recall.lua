-- Start-up defines one command and three autocommands. Everything else loads on first use.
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
    elseif require('recall.paths').file(buf) then
      require('recall.user_file').follow()
    end
  end)
end

local group = vim.api.nvim_create_augroup('recall', {})

-- The path makes a file memory, not the filetype: `.MD` has none, and wiki plugins set their own.
vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile', 'BufFilePost' }, {
  group = group,
  desc = 'Attach the recall server to memory files',
  pattern = '*.[mM][dD]',
  callback = function(event)
    attach_if_memory(event.buf)
  end,
})

---@param look_below boolean
local function open_project(look_below)
  vim.schedule(function()
    -- Git opens an editor for a moment only.
    if not vim.list_contains({ 'gitcommit', 'gitrebase' }, vim.bo.filetype) then
      require('recall.project').open(look_below)
    end
  end)
end

-- An assistant may have saved the first memory while the user was in its window.
vim.api.nvim_create_autocmd({ 'VimEnter', 'DirChanged', 'FocusGained' }, {
  group = group,
  desc = 'Start the recall server in a project that has memory',
  callback = function(event)
    open_project(event.event ~= 'FocusGained' and event.match ~= 'auto' and not vim.v.event.changed_window)
  end,
})

vim.api.nvim_create_autocmd('BufWritePost', {
  group = group,
  desc = "Follow the folders that the user's settings for recall name",
  pattern = 'config.toml',
  callback = function()
    open_project(false)
  end,
})

-- A plugin manager may load this after files were opened.
if vim.v.vim_did_enter == 1 then
  open_project(true)
end
for _, buf in ipairs(vim.api.nvim_list_bufs()) do
  attach_if_memory(buf)
end
