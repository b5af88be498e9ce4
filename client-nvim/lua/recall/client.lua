---The one server process: its start and its end, its workspace folders, and requests to it.
local async = require('recall.async')
local config = require('recall.config')
local locate = require('recall.locate')
local say = require('recall.say')

local M = {}

local SHUTDOWN_MS = 2000

---The callback of each unanswered request, with the ID of its client.
---@type table<function, integer>
local pending = {}

---The ID of the client that the plugin stopped last.
---@type integer?
local stopped

---The command that started the server.
---@type string[]?
M.cmd = nil

---@return vim.lsp.Client? client Also one that is still starting.
function M.get()
  -- The first test keeps `vim.lsp` from being loaded in a project without memory.
  local clients = package.loaded['vim.lsp'] and vim.lsp.get_clients({ name = 'recall', _uninitialized = true })
  return vim.iter(clients or {}):find(function(client)
    return not client:is_stopped()
  end)
end

---The `cmd` of the client's configuration.
---@param dispatchers vim.lsp.rpc.Dispatchers
---@return vim.lsp.rpc.PublicClient
function M.spawn(dispatchers)
  local server = assert(locate.server())
  vim.lsp.log.info('recall: starting the server from ' .. server.source, server.cmd)
  M.cmd = server.cmd
  return vim.lsp.rpc.start(server.cmd, dispatchers, { cwd = config.lsp().cmd_cwd, env = config.lsp().cmd_env })
end

---@return string[] folders Each window's directory and the top of its checkout, but not the home or a folder above it.
function M.folders()
  local folders = {}
  for _, win in ipairs({ 0, unpack(vim.api.nvim_list_wins()) }) do
    local cwd = vim.fn.getcwd(win, vim.api.nvim_tabpage_get_number(vim.api.nvim_win_get_tabpage(win)))
    for _, folder in ipairs({ vim.fs.root(cwd, '.git') or cwd, cwd }) do
      local holds_home = vim.fs.relpath(folder, vim.fs.normalize('~'))
      if vim.fn.isdirectory(folder) == 1 and not holds_home and not vim.list_contains(folders, folder) then
        table.insert(folders, folder)
      end
    end
  end
  return folders
end

---@param folders string[]
---@param except string[]
---@return lsp.WorkspaceFolder[]
local function workspace_folders(folders, except)
  return vim.iter(folders):fold({}, function(found, path)
    found[#found + 1] = not vim.list_contains(except, path) and { uri = vim.uri_from_fname(path), name = path } or nil
    return found
  end)
end

---Tells the server of a change of directory.
---@param client vim.lsp.Client
function M.send_folders(client)
  local now, before = M.folders(), {}
  for index, folder in ipairs(client.workspace_folders or {}) do
    before[index] = folder.name
  end
  local event = { added = workspace_folders(now, before), removed = workspace_folders(before, now) }
  if #event.added + #event.removed > 0 then
    client.workspace_folders = workspace_folders(now, {})
    client:notify('workspace/didChangeWorkspaceFolders', { event = event })
  end
end

---Starts the server unless it runs, and waits until it is ready.
---@async
---@return vim.lsp.Client? client Nil after a failure, which is shown.
function M.start()
  local client = M.get()
  if not client then
    local server, problem = locate.server()
    if not server then
      return say.error(problem --[[@as string]])
    elseif server.outdated then
      say.once('The plugin was updated, and the server needs other packages. Run :Recall install')
    end
    local lsp_config = vim.deepcopy(vim.lsp.config.recall) --[[@as vim.lsp.ClientConfig]]
    local folders = workspace_folders(M.folders(), {})
    lsp_config.root_dir, lsp_config.workspace_folders = nil, #folders > 0 and folders or nil
    client = vim.lsp.get_client_by_id(vim.lsp.start(lsp_config, { attach = false }) or 0)
    if not client then
      return say.error(('%s could not be started. See :checkhealth recall'):format(server.cmd[1]))
    end
  end
  async.wait(function()
    return client.initialized or client:is_stopped()
  end)
  return not client:is_stopped() and client or nil
end

---@async
function M.stop()
  local client = M.get()
  if client then
    stopped = client.id
    client:stop()
    vim.defer_fn(function()
      client:stop(true)
    end, SHUTDOWN_MS)
    async.wait(function()
      return not vim.lsp.get_client_by_id(client.id)
    end)
  end
end

---@param id integer The client whose server has ended.
function M.on_exit(id)
  if not M.get() and vim.v.exiting == vim.NIL then
    require('recall.state').update(nil, id ~= stopped)
    if id ~= stopped then
      say.error('The server has stopped. Run :Recall restart')
    end
  end
  for answer, owner in pairs(vim.deepcopy(pending)) do
    if owner == id then
      answer()
    end
  end
end

---Neovim 0.12 decodes a null as `vim.NIL`, which counts as true.
---@generic T
---@param value T
---@return T
function M.without_nulls(value)
  if type(value) == 'table' then
    return vim.tbl_map(M.without_nulls, value)
  elseif value ~= vim.NIL then
    return value
  end
end

---Sends a command. If the server ends first, there is neither a result nor an error.
---@async
---@param client vim.lsp.Client
---@param command string
---@param arguments table<string, any>
---@return any result
---@return lsp.ResponseError? error
function M.send(client, command, arguments)
  local params = { command = command, arguments = { next(arguments) and arguments or vim.empty_dict() } }
  return async.await(function(done)
    local function answer(err, result)
      pending[answer] = nil
      done(M.without_nulls(result), M.without_nulls(err))
    end
    pending[answer] = client.id
    if client:is_stopped() or not client:request('workspace/executeCommand', params, answer) then
      answer()
    end
  end)
end

---@return boolean
function M.is_idle()
  return next(pending) == nil
end

return M
