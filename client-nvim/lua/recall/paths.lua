---Tells whether a file may be memory, so that other Markdown never starts the server.
local hosts = require('recall.hosts')

local M = {}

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

---@param path string
---@return boolean
local function in_named_folder(path)
  path = normal(path)
  local memories = require('recall.config').server_settings().memories
  local folders = vim.list_extend(vim.tbl_keys(named), type(memories) == 'table' and memories or {})
  return vim.iter(folders):any(function(folder)
    return below(folder, path) ~= nil
  end)
end

---@param path string
---@return string text Empty if there is no such file.
function M.read(path)
  local is_file = (vim.uv.fs_stat(path) or {}).type == 'file'
  local file = is_file and io.open(path, 'rb')
  local content = file and file:read(2 ^ 20)
  if file then
    file:close()
  end
  return content or ''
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
  local memory = hosts.memory_at(normal(path))
  return memory and memory.in_store and memory.top or nil
end

---@param path string A Markdown file.
---@return boolean
function M.may_be_memory(path)
  return hosts.memory_at(normal(path)) ~= nil or in_named_folder(path) or hosts.is_under_index(normal(path))
end

---@param buf integer
---@return boolean
function M.is_memory(buf)
  local path = M.file(buf)
  if not path or not path:lower():find('%.md$') then
    return false
  end
  return M.may_be_memory(path)
end

---@param folder string
function M.add_topic_folder(folder)
  named[folder] = true
end

---@return string
function M.cwd()
  return normal(vim.fn.getcwd())
end

---@param folder string
---@return boolean
function M.holds_home(folder)
  return below(folder, normal('~')) ~= nil
end

---@param folder string
---@return string top That of its git checkout, or else the folder itself.
function M.top(folder)
  local top = vim.fs.root(folder, '.git')
  return top and not M.holds_home(top) and normal(top) or normal(folder)
end

---@param folder string
---@return string[] folders This one and those above it, up to the top of its checkout and short of the home folder.
function M.upward(folder)
  local folders = {}
  for each in vim.fs.parents(normal(folder) .. '/any') do
    if M.holds_home(each) then
      break
    end
    table.insert(folders, each)
    if hosts.has_any(each, { '.git' }) then
      break
    end
  end
  return folders
end

---@param folder string
---@return string?
local function project_above(folder)
  return vim.iter(M.upward(folder)):find(function(each)
    return hosts.has_any(each, hosts.MARKERS) or hosts.has_any(each, { '.git' })
  end)
end

---@param folder string
---@return string project The nearest folder at or above this one that has memory in it, or else its top.
function M.nearest(folder)
  return not M.may_be_memory(folder .. '/any.md') and project_above(folder) or normal(folder)
end

---The `root` of a command: the project of the current file if it is in one, else that of the current directory.
---@return string
function M.project()
  if vim.b.recall_root then
    return vim.b.recall_root
  end
  local cwd, path = M.nearest(M.cwd()), M.file(vim.api.nvim_get_current_buf())
  if not path then
    return cwd
  end
  local memory = hosts.memory_at(normal(path))
  if memory then
    return memory.top or cwd
  end
  local folder = vim.fs.dirname(path)
  if in_named_folder(path) or vim.fn.isdirectory(folder) == 0 then
    return cwd
  end
  return project_above(folder) or cwd
end

return M
