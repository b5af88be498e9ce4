---Tells whether there is memory while no server runs, so that other projects and other Markdown never start one.
local async = require('recall.async')
local config = require('recall.config')

local M = {}

local TIMEOUT_MS = 60000

---@param folder string
---@param path string In it, `*` stands for any one name.
---@return boolean
local function exists(folder, path)
  local above, below = path:match('^(.-)/%*(.*)$')
  if not above then
    return vim.uv.fs_stat(folder .. '/' .. path) ~= nil
  end
  for name in vim.fs.dir(folder .. '/' .. above) do
    if below == '' or exists(folder .. '/' .. above .. '/' .. name, below) then
      return true
    end
  end
  return false
end

---The coarse test for a machine on which the server is not installed. scripts/generate writes its data.
---@param paths string[]
---@return boolean
local function has_signs(paths)
  local plugin = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h')
  local signs = vim.json.decode(table.concat(vim.fn.readfile(plugin .. '/signs.json')))
  local function holds(folder, names)
    return vim.iter(names):any(function(name)
      return exists(folder, name)
    end)
  end
  for _, path in ipairs(paths) do
    for folder in vim.fs.parents(path .. '/any') do
      if holds(folder, signs.inProject) then
        return true
      end
    end
  end
  return holds(vim.fs.normalize('~'), signs.inHome) or vim.iter(signs.variables):any(os.getenv)
end

---@async
---@param paths string[] Markdown files and workspace folders.
---@return boolean
function M.finds_memory(paths)
  local memories = config.server_settings().memories
  memories = type(memories) == 'table' and memories or {}
  local server, problem = require('recall.locate').server()
  if not server then
    if #memories > 0 or has_signs(paths) then
      require('recall.say').once(problem --[[@as string]])
    end
    return false
  end
  local cmd = vim.list_extend(server.cmd, { '--probe' })
  for _, folder in ipairs(memories) do
    vim.list_extend(cmd, { '--memories', vim.fs.abspath(tostring(folder)) })
  end
  -- Not in the project, whose files could stand in for the server's modules.
  local options =
    { cwd = config.lsp().cmd_cwd or vim.uv.os_homedir(), env = config.lsp().cmd_env, timeout = TIMEOUT_MS }
  local result = async.await(function(done)
    local started, failure = pcall(vim.system, vim.list_extend(cmd, paths), options, vim.schedule_wrap(done))
    return started or done({ code = -1, stderr = failure })
  end)
  if result.code ~= 0 and (result.code ~= 1 or result.stderr ~= '') then
    vim.lsp.log.error('recall: looking for memory failed', cmd, result)
  end
  return result.code == 0 and result.signal == 0
end

return M
