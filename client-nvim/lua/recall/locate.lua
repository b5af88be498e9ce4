---Finds the server: the option `cmd`, then PATH, then the environment that `:Recall install` built.
local M = {}

---@class recall.Server
---@field cmd string[]
---@field source string Where it was found, for a person.
---@field outdated? boolean Whether the plugin's requirements changed since it was installed.

---Like `exepath()`, but never in the current directory, which Windows searches and a project controls.
---@param program string A name on PATH, or a path that may start with `~`.
---@return string?
function M.program(program)
  if program:find('[/\\]') then
    local path = vim.fn.exepath(vim.fs.normalize(program))
    return path ~= '' and path or nil
  end
  for folder in vim.gsplit(vim.env.PATH or '', vim.fn.has('win32') == 1 and ';' or ':', { plain = true }) do
    local path = vim.fn.isabsolutepath(folder) == 1 and vim.fn.exepath(vim.fs.joinpath(folder, program)) or ''
    if path ~= '' then
      return path
    end
  end
end

---@return recall.Server? server
---@return string? problem What to do, when there is no server.
function M.server()
  local cmd = require('recall.config').get().cmd or require('recall.config').lsp().cmd
  cmd = type(cmd) == 'string' and { cmd, 'lsp' } or cmd
  if type(cmd) == 'table' then
    local program = M.program(tostring(cmd[1]))
    if not program then
      return nil, ('The option `cmd` names %s, which is not a program.'):format(cmd[1])
    end
    return { cmd = { program, unpack(cmd, 2) }, source = 'the option `cmd`' }
  end
  local program = M.program('recall')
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
