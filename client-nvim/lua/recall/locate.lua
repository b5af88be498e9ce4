---Finds the server: the option `cmd`, then PATH, then the environment that `:Recall install` built.
local M = {}

---@class recall.Server
---@field cmd string[]
---@field source string Where it was found, for a person.
---@field outdated? boolean Whether the plugin's requirements changed since it was installed.

---Like `exepath()`, but never in the current directory, which Windows searches and a project controls.
---@param name string
---@return string?
function M.on_path(name)
  local windows = vim.fn.has('win32') == 1
  for folder in vim.gsplit(vim.env.PATH or '', windows and ';' or ':', { plain = true }) do
    if vim.fn.isabsolutepath(folder) == 1 then
      local path = vim.fn.exepath(vim.fs.joinpath(folder, name))
      if path ~= '' then
        return path
      end
    end
  end
end

---@param program string A name on PATH, or a path that may start with `~`.
---@return string?
function M.program(program)
  if not program:find('[/\\]') then
    return M.on_path(program)
  end
  local path = vim.fn.exepath(vim.fs.normalize(program))
  return path ~= '' and path or nil
end

---@return string[]?
local function configured()
  local cmd = require('recall.config').get().cmd
  if type(cmd) == 'string' then
    return { cmd, 'lsp' }
  end
  local from_lsp = require('recall.config').lsp().cmd
  return cmd or type(from_lsp) == 'table' and from_lsp or nil
end

---@return recall.Server? server
---@return string? problem What to do, when there is no server.
function M.server()
  local cmd = configured()
  if cmd then
    local program = M.program(tostring(cmd[1]))
    if not program then
      return nil, ('The option `cmd` names %s, which is not a program.'):format(cmd[1])
    end
    return { cmd = { program, unpack(cmd, 2) }, source = 'the option `cmd`' }
  end
  local program = M.on_path('recall')
  if program then
    return { cmd = { program, 'lsp' }, source = 'PATH' }
  end
  local installed = require('recall.environments').current()
  if installed then
    return { cmd = { installed.program, 'lsp' }, source = '`:Recall install`', outdated = installed.outdated }
  end
  return nil, 'The server is not installed. Run :Recall install'
end

return M
