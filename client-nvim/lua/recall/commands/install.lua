---`:Recall install`: builds a private environment from the plugin's own checkout.
local async = require('recall.async')
local environments = require('recall.environments')
local locate = require('recall.locate')
local say = require('recall.say')
local text = require('recall.text')

local M = {}

local PYTHONS = { 'python3', 'python3.14', 'python3.13', 'python3.12', 'python3.11', 'python', 'py' }
local OUTPUT_LINES = 8

local running = false

---Runs a program in the background. Quitting Neovim stops it.
---@async
---@param cmd string[]
---@return boolean ok
---@return string output Its last lines.
local function run(cmd)
  -- In a process group of its own, where there are such, so that what it starts in turn can be stopped with it.
  local grouped = vim.fn.has('win32') == 0
  local options = { cwd = environments.home(), text = true, detach = grouped }
  local result ---@type vim.SystemCompleted
  local started, process = pcall(vim.system, cmd, options, function(completed)
    result = completed
  end)
  if not started then
    return false, tostring(process)
  end
  local on_quit = vim.api.nvim_create_autocmd('VimLeavePre', {
    callback = function()
      vim.uv.kill(grouped and -process.pid or process.pid, 'sigterm')
    end,
  })
  async.wait(function()
    return result
  end)
  vim.api.nvim_del_autocmd(on_quit)
  local lines = text.lines(result.stdout .. result.stderr)
  return result.code == 0 and result.signal == 0, table.concat(lines, '\n', math.max(1, #lines - OUTPUT_LINES + 1))
end

---@async
---@return string
local function find_python()
  local chosen = require('recall.config').get().python
  for _, name in ipairs(chosen and { chosen } or PYTHONS) do
    local python = locate.program(name)
    if python and run({ python, '-c', 'import sys; sys.exit(sys.version_info < (3, 11))' }) then
      return python
    end
  end
  if chosen then
    error(('The option `python` names %s, which is not Python 3.11 or later.'):format(chosen), 0)
  end
  error('The server needs Python 3.11 or later. Install it, or name it in the option `python`.', 0)
end

---@async
---@param cmd string[]
---@param advice string What to do if it fails.
local function step(cmd, advice)
  local ok, output = run(cmd)
  if not ok then
    error(('%s\n%s'):format(advice, output), 0)
  end
end

---@async
---@param folder string
local function build(folder)
  local stamp = environments.wanted()
  if not stamp then
    error("The server's source is not beside the plugin. Load client-nvim from a clone of the whole repository.", 0)
  end
  vim.fn.mkdir(environments.home(), 'p')
  environments.remove_unfinished()
  local python = find_python()
  say.info('Installing the server in the background. This takes about a minute.')
  step({ python, '-m', 'venv', folder }, 'Python could not make an environment. On Debian, install python3-venv.')
  step(
    { environments.program(folder, 'python'), '-m', 'pip', 'install', '--quiet', '--no-input', '-e', stamp.checkout },
    'pip could not install the server. Check the network, then run :Recall install again.'
  )
  step({ environments.program(folder, 'recall'), '--version' }, 'The server was installed, but does not run.')
  environments.complete(folder, stamp)
end

---@async
function M.install()
  if running then
    return say.info('The server is being installed already.')
  end
  running = true
  local folder = environments.new_folder()
  local ok, problem = pcall(build, folder)
  running = false
  if not ok then
    vim.fn.delete(folder, 'rf')
    return say.error(tostring(problem))
  end
  require('recall.client').stop()
  environments.remove_older_than(folder)
  require('recall.session').look(true)
  local server = locate.server()
  if server and server.cmd[1] ~= environments.program(folder, 'recall') then
    return say.warn(('The server is installed, but the one from %s is used instead.'):format(server.source))
  end
  say.info('The server is installed.')
end

return M
