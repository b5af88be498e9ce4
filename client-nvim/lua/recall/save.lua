---Tags a buffer just before it is written.
local say = require('recall.say')

local M = {}

local KIND = 'source.recall.tagAll'
local TIMEOUT_MS = 5000

---@param client vim.lsp.Client
---@param buf integer
---@param method vim.lsp.protocol.Method.ClientToServer.Request
---@param params table
---@return any result Nil after a failure, which is shown.
local function request(client, buf, method, params)
  local response = client:request_sync(method, params, TIMEOUT_MS, buf)
  if not response or response.err then
    say.warn('Saved without tagging. ' .. (response and response.err.message or 'The server did not answer in time.'))
    return nil
  end
  return response.result
end

---Blocks until the IDs are in the buffer. The file is saved whatever happens here.
---@param buf integer
function M.tag(buf)
  local client = vim.lsp.get_clients({ name = 'recall', bufnr = buf })[1]
  if not client then
    return
  end
  local start = { line = 0, character = 0 }
  local actions = request(client, buf, 'textDocument/codeAction', {
    textDocument = { uri = vim.uri_from_bufnr(buf) },
    range = { start = start, ['end'] = start },
    context = { diagnostics = {}, only = { KIND }, triggerKind = vim.lsp.protocol.CodeActionTriggerKind.Automatic },
  })
  for _, action in ipairs(actions or {}) do
    if action.kind == KIND then
      local params = { command = action.command.command, arguments = action.command.arguments }
      request(client, buf, 'workspace/executeCommand', params)
      require('recall.unsaved').settle(buf)
    end
  end
end

return M
