---Starts the one server process, attaches buffers to it and sends it commands.
local buffers = require('recall.buffers')
local config = require('recall.config')
local locate = require('recall.locate')
local paths = require('recall.paths')
local say = require('recall.say')
local unsaved = require('recall.unsaved')
local workspace = require('recall.workspace')

local M = {}

local POLL_MS = 20
local SHUTDOWN_MS = 2000
local READS = {}
for _, name in ipairs({ 'search', 'topic', 'about', 'memory', 'status', 'projects', 'maintain', 'history' }) do
  READS['recall.' .. name] = true
end

---Warnings that opening a file has given already.
---@type table<string, true>
local warned = {}

---For each client, how many commands that write are unanswered.
---@type table<integer, integer>
local writing = {}

---The server that was started last.
---@type recall.Server?
local started

---@param message string
local function warn_once(message)
  if not warned[message] then
    warned[message] = true
    say.warn(message)
  end
end

---@param condition fun(): boolean
---@param callback fun()
local function when(condition, callback)
  if condition() then
    return callback()
  end
  vim.defer_fn(function()
    when(condition, callback)
  end, POLL_MS)
end

---@return vim.lsp.Client? client Also one that is still starting.
function M.get()
  return vim.iter(vim.lsp.get_clients({ name = 'recall', _uninitialized = true })):find(function(client)
    return not client:is_stopped()
  end)
end

---@return boolean
function M.is_writing()
  local client = M.get()
  return client ~= nil and (writing[client.id] or 0) > 0
end

---The `cmd` of the client's configuration.
---@param dispatchers vim.lsp.rpc.Dispatchers
---@param lsp_config? vim.lsp.ClientConfig Early releases of Neovim 0.11 do not pass it.
---@return vim.lsp.rpc.PublicClient
function M.spawn(dispatchers, lsp_config)
  local server = assert(locate.server())
  lsp_config = lsp_config or vim.lsp.config.recall --[[@as vim.lsp.ClientConfig]]
  vim.lsp.log.info('recall: starting the server from ' .. server.source, server.cmd)
  started = server
  return vim.lsp.rpc.start(server.cmd, dispatchers, { cwd = lsp_config.cmd_cwd, env = lsp_config.cmd_env })
end

---@return vim.lsp.Client? client
---@return string? problem
local function ensure()
  local client = M.get()
  if client then
    return client
  end
  local server, problem = locate.server()
  if not server then
    return nil, problem
  end
  if server.outdated then
    warn_once("The server's requirements changed with the plugin. Run :Recall install")
  end
  local lsp_config = vim.deepcopy(vim.lsp.config.recall) --[[@as vim.lsp.ClientConfig]]
  local folders = workspace.folders()
  lsp_config.root_dir, lsp_config.workspace_folders = nil, #folders > 0 and folders or nil
  local id = vim.lsp.start(lsp_config, { attach = false })
  client = id and vim.lsp.get_client_by_id(id)
  return client, not client and ('%s could not be started. See :checkhealth recall'):format(server.cmd[1]) or nil
end

---@param buf integer A memory file.
function M.attach(buf)
  local client, problem = ensure()
  if not client then
    return warn_once(problem --[[@as string]])
  end
  if not vim.lsp.buf_is_attached(buf, client.id) then
    vim.lsp.buf_attach_client(buf, client.id)
  end
end

---Starts the server for a project that has memory, with no file of it open.
---@return vim.lsp.Client?
function M.start()
  local client, problem = ensure()
  if not client then
    warn_once(problem --[[@as string]])
  end
  return client
end

function M.attach_all()
  vim.iter(vim.api.nvim_list_bufs()):filter(paths.is_memory):each(M.attach)
end

---Runs a server command from any buffer, starting the server if need be. A failure is shown to the user.
---@param command string
---@param arguments table<string, any>
---@param on_result? fun(result: any)
function M.execute(command, arguments, on_result)
  local client, problem = ensure()
  if not client then
    return say.error(problem --[[@as string]])
  end
  -- The server has to know every open memory file, or it would write to one behind its buffer.
  M.attach_all()
  when(function()
    return client.initialized or client:is_stopped()
  end, function()
    buffers.reload()
    workspace.follow(client)
    local own, existing = vim.api.nvim_get_current_buf(), buffers.on_disk()
    local writes = not READS[command] and not arguments.dryRun
    local params = { command = command, arguments = { arguments } }
    local sent = client.initialized
      and client:request('workspace/executeCommand', params, function(err, result)
        if writes then
          writing[client.id] = writing[client.id] - 1
          unsaved.settle(own)
          buffers.close_gone(existing, command == 'recall.rename' and not err and result.path or nil)
          vim.api.nvim_exec_autocmds('User', { pattern = 'RecallMemoryChanged', modeline = false })
        end
        buffers.reload()
        local function retry()
          M.execute(command, arguments, on_result)
        end
        if err and not unsaved.offer_retry(err.message, retry) then
          say.error(err.message)
        elseif not err and on_result then
          on_result(result)
        end
      end)
    if not sent then
      say.error('The server has stopped. See :Recall log')
    elseif writes then
      writing[client.id] = (writing[client.id] or 0) + 1
    end
  end)
end

---@type table<string, table>
local latest = {}

---As `execute()`, but drops the answer if the same command has been given again since.
---@param command string
---@param arguments table<string, any>
---@param on_result fun(result: any)
function M.execute_latest(command, arguments, on_result)
  latest[command] = arguments
  M.execute(command, arguments, function(result)
    if latest[command] == arguments then
      on_result(result)
    end
  end)
end

---Stops the server, and starts it again if there is memory to check.
---@param on_done? fun()
function M.restart(on_done)
  local client = M.get()
  if client then
    client:stop()
    vim.defer_fn(function()
      client:stop(true)
    end, SHUTDOWN_MS)
  end
  when(function()
    return not client or not vim.lsp.get_client_by_id(client.id)
  end, function()
    warned = {}
    M.attach_all()
    require('recall.project').open(true)
    if on_done then
      on_done()
    end
  end)
end

---Applies changed options to the running server and to the open buffers.
function M.reconfigure()
  local client, server = M.get(), locate.server()
  if not client then
    return M.attach_all()
  end
  if started and server and not vim.deep_equal(started.cmd, server.cmd) then
    return M.restart()
  end
  -- The server keeps the settings that it started with, until they are sent as null.
  local unset = vim.tbl_map(function()
    return vim.NIL
  end, client.settings.recall or {})
  client.settings.recall = vim.tbl_extend('force', vim.empty_dict(), unset, config.server_settings())
  if client.initialized then
    client:notify('workspace/didChangeConfiguration', { settings = client.settings })
    vim.iter(vim.tbl_keys(client.attached_buffers)):each(buffers.on_attach)
  end
  M.attach_all()
  require('recall.user_file').follow()
end

local group = vim.api.nvim_create_augroup('recall.client', {})

vim.api.nvim_create_autocmd('DirChanged', {
  group = group,
  desc = 'Check the memory of the new project',
  callback = function()
    local client = M.get()
    if client then
      when(function()
        return client.initialized or client:is_stopped()
      end, function()
        workspace.follow(client)
      end)
    end
  end,
})

vim.api.nvim_create_autocmd({ 'LspAttach', 'LspDetach' }, {
  group = group,
  desc = 'Set up memory buffers',
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'recall' then
      (event.event == 'LspAttach' and buffers.on_attach or buffers.on_detach)(event.buf)
      -- The buffer may have fallen behind the disk before the server started.
      if event.event == 'LspAttach' and not vim.bo[event.buf].modified then
        local version = vim.lsp.util.buf_versions[event.buf]
        client:notify('recall/unmodified', { uri = vim.uri_from_bufnr(event.buf), version = version })
      end
    end
  end,
})

return M
