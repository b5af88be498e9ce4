---Starts the server where there is memory, and keeps it told of the open memory files, the folders and the settings.
local async = require('recall.async')
local buffers = require('recall.buffers')
local client = require('recall.client')
local config = require('recall.config')

local M = {}

local PAUSE_MS = 300

---The paths that have been probed, since a probe is a process.
---@type table<string, true>
local probed = {}
local is_probing = false

local timer = assert(vim.uv.new_timer())

---Starts the server if need be, and attaches each Markdown buffer that the server says is memory.
---@async
---@return vim.lsp.Client?
function M.connect()
  local running = client.start()
  if not running then
    return nil
  end
  client.send_folders(running)
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    local path = not running.attached_buffers[buf] and buffers.markdown(buf)
    local file = path and client.send(running, 'recall.file', { path = path })
    if file and file.memory and buffers.markdown(buf) == path then
      vim.b[buf].recall_ids = file.ids
      vim.lsp.buf_attach_client(buf, running.id)
    end
  end
  return running
end

---@return string[] paths Those that could start the server, and that this has not returned before.
local function new_paths()
  local paths = vim.iter(vim.api.nvim_list_bufs()):map(buffers.markdown):totable()
  -- Git opens an editor for a moment only.
  if config.get().autostart and not vim.list_contains({ 'gitcommit', 'gitrebase' }, vim.bo.filetype) then
    vim.list_extend(paths, client.folders())
  end
  return vim.tbl_filter(function(path)
    local is_new = not probed[path]
    probed[path] = true
    return is_new
  end, paths)
end

---Connects if the server runs, or if a workspace folder or an open file has memory.
---@param afresh? boolean Whether to look again where there was no memory before.
function M.look(afresh)
  probed = afresh and {} or probed
  async.run(function()
    while not client.get() do
      local paths = not is_probing and new_paths() or {}
      if #paths == 0 then
        return
      end
      is_probing = true
      local found = require('recall.probe').finds_memory(paths)
      is_probing = false
      if found then
        break
      end
    end
    M.connect()
  end)
end

---Another file may be memory now. Typing brings this on too, so the questions wait for a pause.
function M.on_memory_changed()
  timer:start(PAUSE_MS, 0, vim.schedule_wrap(M.look))
  vim.api.nvim_exec_autocmds('User', { pattern = 'RecallMemoryChanged', modeline = false })
end

---@async
---@return boolean started
function M.restart()
  client.stop()
  return M.connect() ~= nil
end

---Applies changed options to the running server and to the open buffers.
function M.reconfigure()
  local running, server = client.get(), require('recall.locate').server()
  if running and server and not vim.deep_equal(client.cmd, server.cmd) then
    return async.run(M.restart)
  elseif running then
    -- The server keeps the settings that it started with, until they are sent as null.
    local unset = vim.tbl_map(function()
      return vim.NIL
    end, running.settings.recall or {})
    running.settings.recall = vim.tbl_extend('force', vim.empty_dict(), unset, config.server_settings())
    if running.initialized then
      running:notify('workspace/didChangeConfiguration', { settings = running.settings })
      vim.iter(vim.tbl_keys(running.attached_buffers)):each(buffers.set_up)
    end
  end
  M.look(true)
end

vim.api.nvim_create_autocmd({ 'LspAttach', 'LspDetach' }, {
  group = vim.api.nvim_create_augroup('recall.session', {}),
  desc = 'Set up memory buffers',
  callback = function(event)
    local buf, running = event.buf, vim.lsp.get_client_by_id(event.data.client_id)
    if not running or running.name ~= 'recall' then
      return
    elseif event.event == 'LspDetach' then
      return require('recall.highlight').dim_ids(buf, false)
    end
    buffers.set_up(buf)
    -- The file may have changed on disk before this server saw the buffer.
    local text = vim.bo[buf].modified and vim.b[buf].recall_saved or nil
    if text or not vim.bo[buf].modified then
      local version = vim.lsp.util.buf_versions[buf]
      running:notify('recall/unmodified', { uri = vim.uri_from_bufnr(buf), version = version, text = text })
    end
  end,
})

return M
