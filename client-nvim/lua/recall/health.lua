---`:checkhealth recall`.
local M = {}

local health = vim.health
local TIMEOUT_MS = 15000

local function check_options()
  local _, problems = require('recall.config').read()
  for _, problem in ipairs(problems) do
    health.warn(problem, 'See :help recall-options')
  end
  if #problems == 0 then
    health.ok('The options are valid.')
  end
end

---@param server recall.Server
local function check_version(server)
  if server.cmd[#server.cmd] ~= 'lsp' then
    return
  end
  local cmd = vim.list_extend(vim.list_slice(server.cmd, 1, #server.cmd - 1), { '--version' })
  local ok, result = pcall(function()
    return vim.system(cmd, { text = true }):wait(TIMEOUT_MS)
  end)
  if ok and result.code == 0 then
    health.ok(vim.trim(result.stdout))
  else
    local output = ok and vim.trim(result.stderr or '') or tostring(result)
    health.error('It does not run: ' .. output, 'Run :Recall install, or set the option `cmd`.')
  end
end

local function check_server()
  local server, problem = require('recall.locate').server()
  if not server then
    return health.error(problem --[[@as string]], 'See :help recall-server')
  end
  health.ok(('`%s`, from %s'):format(table.concat(server.cmd, ' '), server.source))
  if server.outdated then
    health.warn('The plugin was updated, and the server needs other packages.', 'Run :Recall install')
  end
  check_version(server)

  local client = require('recall.client').get()
  if client then
    local files = require('recall.text').count(vim.tbl_count(client.attached_buffers), 'memory file')
    health.ok(('Running, with %s open.'):format(files))
  else
    health.info('Not running. It starts when a project has memory, or you open a memory file or run `:Recall`.')
  end
  health.info('Log: ' .. vim.lsp.log.get_filename())
end

function M.check()
  health.start('Plugin')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('The plugin needs Neovim 0.11 or later.')
  end
  check_options()
  health.start('Server')
  check_server()
end

return M
