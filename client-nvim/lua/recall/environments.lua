---The private Python environments of `:Recall install`.
---
---Each install builds a new folder and writes its stamp last, so an interrupted one is never used and the one before
---it keeps working. The server is installed as editable: updating the plugin updates the server too, and only a change
---to `pyproject.toml` calls for another install.
local M = {}

local STAMP = 'recall-installed.json'

---@class recall.Stamp
---@field checkout string
---@field requirements string A hash of `pyproject.toml`.

local this_file = debug.getinfo(1, 'S').source:sub(2)

---The repository that the plugin is a folder of, also when that folder was linked into a package path.
M.checkout = vim.fs.normalize(vim.fn.fnamemodify(vim.uv.fs_realpath(this_file) or this_file, ':p:h:h:h:h'), {
  expand_env = false,
})

---@return string
function M.home()
  return vim.fs.joinpath(vim.fn.stdpath('data') --[[@as string]], 'recall')
end

---@param folder string
---@param name string
---@return string
function M.program(folder, name)
  if vim.fn.has('win32') == 1 then
    return vim.fs.joinpath(folder, 'Scripts', name .. '.exe')
  end
  return vim.fs.joinpath(folder, 'bin', name)
end

---@param path string
---@return string?
local function read(path)
  return vim.fn.filereadable(path) == 1 and table.concat(vim.fn.readfile(path, 'b'), '\n') or nil
end

---@return recall.Stamp? stamp What an install would be made from. Nil if the plugin was copied out of its repository.
function M.wanted()
  local requirements = read(vim.fs.joinpath(M.checkout, 'pyproject.toml'))
  if requirements and vim.fn.isdirectory(vim.fs.joinpath(M.checkout, 'server', 'recall_ls')) == 1 then
    return { checkout = M.checkout, requirements = vim.fn.sha256(requirements) }
  end
end

---@param folder string
---@return recall.Stamp?
local function stamp_of(folder)
  local ok, stamp = pcall(vim.json.decode, read(vim.fs.joinpath(folder, STAMP)) or '')
  return ok and type(stamp) == 'table' and stamp or nil
end

---@return string[] folders The newest first.
local function folders()
  local found = {}
  for name in vim.fs.dir(M.home()) do
    if name:match('^env%-%d+%-%d+$') then
      table.insert(found, vim.fs.joinpath(M.home(), name))
    end
  end
  table.sort(found, function(a, b)
    return a > b
  end)
  return found
end

---@return { program: string, outdated: boolean }?
function M.current()
  local wanted = M.wanted()
  for _, folder in ipairs(folders()) do
    local stamp = stamp_of(folder)
    -- An environment dies with the Python that it links to.
    local alive = vim.fn.executable(M.program(folder, 'python')) == 1
    if wanted and stamp and stamp.checkout == wanted.checkout and alive then
      return { program = M.program(folder, 'recall'), outdated = stamp.requirements ~= wanted.requirements }
    end
  end
end

---@return string folder A name for a new environment. It holds the ID of the process that builds it.
function M.new_folder()
  local seconds, microseconds = vim.uv.gettimeofday()
  return vim.fs.joinpath(M.home(), ('env-%d%06d-%d'):format(seconds, microseconds, vim.uv.os_getpid()))
end

---@param folder string
---@param stamp recall.Stamp
function M.complete(folder, stamp)
  vim.fn.writefile({ vim.json.encode(stamp) }, vim.fs.joinpath(folder, STAMP))
end

---Deletes what interrupted installs left, sparing one that another Neovim is still building.
function M.remove_unfinished()
  for _, folder in ipairs(folders()) do
    local builder = tonumber(folder:match('%d+$')) --[[@as integer]]
    if not stamp_of(folder) and (builder == vim.uv.os_getpid() or vim.uv.kill(builder, 0) ~= 0) then
      vim.fn.delete(folder, 'rf')
    end
  end
end

---@param newer string
function M.remove_older_than(newer)
  for _, folder in ipairs(folders()) do
    if folder < newer and stamp_of(folder) then
      vim.fn.delete(vim.fs.joinpath(folder, STAMP))
      vim.fn.delete(folder, 'rf')
    end
  end
end

return M
