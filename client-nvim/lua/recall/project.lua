---Tells whether a project has memory, without a server, so that no other project starts one.
local hosts = require('recall.hosts')
local paths = require('recall.paths')

local M = {}

local KEY_LENGTH = 200
local MOST_FOLDERS = 2000
local NEVER_SEARCHED = { node_modules = true, __pycache__ = true, ['site-packages'] = true }

---Hosts make their folder before they have anything to put in it.
---@param path string
---@return boolean
local function has_content(path)
  local status = vim.uv.fs_stat(path)
  if not status or status.type ~= 'directory' then
    return status ~= nil
  end
  return vim.iter(vim.fs.dir(path, { depth = 3 })):any(function(name)
    return name:lower():find('%.md$') ~= nil
  end)
end

---@param folder string
---@param markers string[]
---@return boolean
local function is_marked(folder, markers)
  return vim.iter(markers):any(function(marker)
    return has_content(vim.fs.joinpath(folder, marker))
  end)
end

---A dash for each UTF-16 unit that is no letter or digit.
---@param path string
---@return string
local function key_of(path)
  return (path:gsub('[\240-\247][\128-\191]*', '--'):gsub('[\128-\191]', ''):gsub('[^A-Za-z0-9]', '-'))
end

---@param top string
---@return string? checkout The one that this linked worktree belongs to.
local function main_checkout(top)
  local checkout = paths.read(top .. '/.git'):match('^gitdir: (.*)/%.git/worktrees/')
  return checkout and vim.fs.normalize(vim.fn.isabsolutepath(checkout) == 1 and checkout or top .. '/' .. checkout)
end

---@param keyed recall.Keyed
---@param project string
---@return string[] folders Where the host may keep this project's memory.
local function keyed_folders(keyed, project)
  local base = vim.fs.normalize(vim.env[keyed.variable] or '~/' .. keyed.home, { expand_env = false })
  local before, after = keyed.path:match('^(.*)%*(.*)$')
  local parent, key = base .. '/' .. before, key_of(project)
  local folders = { parent .. key .. after }
  -- A long key is cut, and ends in a hash.
  for name in #key > KEY_LENGTH and vim.fs.dir(parent) or function() end do
    folders[#folders + 1] = vim.startswith(name, key:sub(1, KEY_LENGTH)) and parent .. name .. after or nil
  end
  local ok, settings = pcall(vim.json.decode, keyed.setting and paths.read(base .. '/settings.json') or '{}')
  local moved = ok and type(settings) == 'table' and settings[keyed.setting]
  folders[#folders + 1] = type(moved) == 'string' and vim.fs.normalize(moved, { expand_env = false }) or nil
  return folders
end

---@param folder string
---@return boolean
local function has_memory_around(folder)
  local projects = paths.upward(folder)
  if paths.may_be_memory(folder .. '/any.md') and has_content(folder) then
    return true
  end
  for _, project in ipairs(projects) do
    if is_marked(project, hosts.MARKERS) then
      return true
    end
  end
  -- Outside git, a host keeps a folder for each directory, and reads no parent's.
  local top = paths.top(folder)
  for _, project in ipairs({ folder, top, main_checkout(top) }) do
    for _, keyed in ipairs(hosts.KEYED) do
      if vim.iter(keyed_folders(keyed, vim.uv.fs_realpath(project) or project)):any(has_content) then
        return true
      end
    end
  end
  return false
end

---Looks through the nearest subfolders, beside the editor's own work.
---@param top string
---@param on_found fun()
local function find_inner_store(top, on_found)
  local first_names, queue = {}, { top }
  for _, marker in ipairs(hosts.STORE_MARKERS) do
    first_names[marker:match('^[^/]+')] = true
  end
  local function visit(index)
    local folder = index <= MOST_FOLDERS and queue[index]
    if not folder then
      return
    end
    local function on_listed(_, listing)
      local is_likely = false
      for name, kind in listing and vim.uv.fs_scandir_next or function() end, listing do
        is_likely = is_likely or first_names[name]
        if kind == 'directory' and not NEVER_SEARCHED[name] and not vim.startswith(name, '.') then
          table.insert(queue, vim.fs.joinpath(folder, name))
        end
      end
      if is_likely and is_marked(folder, hosts.STORE_MARKERS) then
        return on_found()
      end
      visit(index + 1)
    end
    vim.uv.fs_scandir(folder, vim.schedule_wrap(on_listed))
  end
  visit(1)
end

---Has the server check the memory of the current directory's project, if it has any.
---@param look_below? boolean Whether to look for stores in subfolders too.
function M.open(look_below)
  if not require('recall.config').get().autostart then
    return
  end
  require('recall.user_file').follow()
  local folder = paths.cwd()
  local function start()
    if folder == paths.cwd() then
      require('recall.client').start()
    end
  end
  if has_memory_around(folder) then
    start()
  elseif look_below and not paths.holds_home(folder) then
    find_inner_store(paths.top(folder), start)
  end
end

return M
