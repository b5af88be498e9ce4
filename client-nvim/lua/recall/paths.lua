---Tells from a path alone whether a file may be memory, so that other Markdown never starts the server.
local M = {}

---Each captures the store's root.
local STORE_FILES = {
  '^(.*)/CLAUDE%.local%.[mM][dD]$',
  '^(.*)/memory/registers/[^/]+$',
  '^(.*)/memory/daily/[^/]+$',
  '^(.-)/memory/archive/.+$',
}

local TOPIC_FILES = { '/%.clacky/memories/', '/%.claude/projects/[^/]+/memory/', '/%.claude/memory/' }

---Topic folders that the server has named.
---@type table<string, true>
local named = {}

---@param path string
---@return string
local function normal(path)
  return vim.fs.normalize(path, { expand_env = false })
end

---@param folder string
---@param path string
---@return string? rest The part of `path` below `folder`, if it is there.
local function below(folder, path)
  folder = normal(folder)
  return vim.fs.relpath(folder, path) or vim.fs.relpath(vim.uv.fs_realpath(folder) or folder, path)
end

---@param claude string Claude Code's configuration folder.
---@return string?
local function moved_memory_folder(claude)
  local ok, settings = pcall(function()
    return vim.json.decode(table.concat(vim.fn.readfile(vim.fs.joinpath(claude, 'settings.json')), '\n'))
  end)
  local folder = ok and type(settings) == 'table' and settings.autoMemoryDirectory
  return type(folder) == 'string' and folder ~= '' and folder or nil
end

---@param path string
---@return boolean
local function in_topic_folder(path)
  path = normal(path)
  for _, pattern in ipairs(TOPIC_FILES) do
    if path:find(pattern) then
      return true
    end
  end
  local claude = normal(vim.env.CLAUDE_CONFIG_DIR or '~/.claude')
  if (below(claude, path) or ''):find('^projects/[^/]+/memory/') then
    return true
  end
  local memories = require('recall.config').server_settings().memories
  local folders = vim.list_extend(vim.tbl_keys(named), type(memories) == 'table' and memories or {})
  vim.list_extend(folders, { '~/.clacky/memories', moved_memory_folder(claude) })
  return vim.iter(folders):any(function(folder)
    return below(folder, path) ~= nil
  end)
end

---@param buf integer
---@return string? path Nil unless the buffer is a loaded file on this machine.
function M.file(buf)
  if not vim.api.nvim_buf_is_loaded(buf) or vim.bo[buf].buftype ~= '' then
    return nil
  end
  local name = vim.api.nvim_buf_get_name(buf)
  return name ~= '' and not name:find('^%a[%w+.-]+://') and name or nil
end

---@param path string
---@return string? root The root of the store that this Markdown file belongs to.
function M.store_root(path)
  for _, pattern in ipairs(STORE_FILES) do
    local root = normal(path):match(pattern)
    if root then
      return normal(root .. '/')
    end
  end
end

---@param buf integer
---@return boolean
function M.is_memory(buf)
  local path = M.file(buf)
  if not path or not path:lower():find('%.md$') then
    return false
  end
  return M.store_root(path) ~= nil or in_topic_folder(path)
end

---@param folder string
function M.add_topic_folder(folder)
  named[folder] = true
end

---The `root` of a command: the current file's folder if that is in a project, else the current directory.
---@return string
function M.project()
  if vim.b.recall_root then
    return vim.b.recall_root
  end
  local cwd, path = vim.fn.getcwd(), M.file(vim.api.nvim_get_current_buf())
  if not path then
    return cwd
  end
  local root = M.store_root(path) or normal(path):match('^(.+)/%.claude/memory/')
  if root then
    return root
  end
  local folder = vim.fs.dirname(path)
  if in_topic_folder(path) or vim.fn.isdirectory(folder) == 0 then
    return cwd
  end
  return (below(cwd, path) or vim.fs.root(folder, { '.git', 'CLAUDE.local.md' })) and folder or cwd
end

return M
