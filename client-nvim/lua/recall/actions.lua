---What Neovim's own keys start: code actions and renames. The server tells how they went in a notice.
local async = require('recall.async')
local changes = require('recall.changes')
local client = require('recall.client')
local remedies = require('recall.remedies')
local say = require('recall.say')

local M = {}

local TAG_ALL = 'source.recall.tagAll'
local TIMEOUT_MS = 5000

---Runs the fix again that is under way, for a refusal that saving a file mends.
---@type async fun()?
local fix_again

---@async
---@param arguments table
---@param buf integer
local function fix(arguments, buf)
  changes.in_hand = buf
  function fix_again()
    fix(arguments, buf)
  end
  local running = require('recall.request').prepare()
  local err = running and select(2, client.send(running, 'recall.fix', arguments))
  changes.in_hand, fix_again = nil, nil
  return err and remedies.refuse(err)
end

---@param command lsp.Command
---@param context { bufnr: integer }
function M.run(command, context)
  local arguments = (command.arguments or {})[1] --[[@as table?]] or {}
  if command.command == 'recall.fix' then
    async.run(fix, arguments, context.bufnr)
  elseif command.command == 'recall.compare' then
    require('recall.commands.compare').side_by_side(arguments.original, arguments.path)
  elseif command.command == 'recall.maintain' then
    async.run(require('recall.commands.review').maintain, arguments)
  else
    async.run(require('recall.commands.write').run, command.command, arguments)
  end
end

---@param notice recall.Message|{ type: lsp.MessageType }
function M.on_notice(notice)
  local again = fix_again
  async.run(function()
    -- The response that follows ends the fix, so a question waits for it.
    async.wait(function()
      return not again or fix_again ~= again
    end)
    -- Only the refusal of a fix that the user chose may ask anything. Another can come in the middle of a save.
    return remedies.show(notice, ({ again and 'error' or 'warn', 'warn' })[notice.type]) and again()
  end)
end

---The server has made the rename by now, or has refused it.
---@param err? lsp.ResponseError
---@param context lsp.HandlerContext
function M.on_rename(err, context)
  async.run(function()
    local running = err and remedies.refuse(err) and client.get()
    return running and running:request('textDocument/rename', context.params, nil, context.bufnr)
  end)
end

---Blocks until the IDs are in the buffer. The file is saved whatever happens here.
---@param buf integer
function M.tag_before_save(buf)
  local running = vim.lsp.get_clients({ name = 'recall', bufnr = buf })[1]
  local function request(method, params)
    local response = running:request_sync(method, params, TIMEOUT_MS, buf)
    if not response or response.err then
      say.warn('Saved without tagging. ' .. (response and response.err.message or 'The server did not answer in time.'))
    end
    return response and client.without_nulls(response.result)
  end
  local start = { line = 0, character = 0 }
  local actions = running
    and request('textDocument/codeAction', {
      textDocument = { uri = vim.uri_from_bufnr(buf) },
      range = { start = start, ['end'] = start },
      context = { diagnostics = {}, only = { TAG_ALL } },
    })
  for _, action in ipairs(actions or {}) do
    changes.in_hand = buf
    request('workspace/executeCommand', { command = action.command.command, arguments = action.command.arguments })
    changes.in_hand = nil
  end
end

return M
