---Runs any command that writes: its preview and a yes where it needs them, and then its outcome.
local panel = require('recall.panel')
local remedies = require('recall.remedies')
local request = require('recall.request')
local text = require('recall.text')

local M = {}

local AT_ONCE = { ['recall.upkeep'] = true, ['recall.remember'] = true, ['recall.rename'] = true }
local QUESTION = { { key = 'y', label = 'apply' }, { key = 'c', label = 'cancel' } }

---@param line string
---@return recall.Line
local function coloured(line)
  local group = ({ ['-'] = 'Removed', ['+'] = 'RecallAdded' })[line:match('^    ([+-]) ')]
  local body, id = line:match('^(.* )(%^tr%x+)$')
  return { { body or line, group }, { id or '', group or 'RecallAdded' } }
end

---@async
---@param title string
---@param report string
---@param keys? recall.Key[]
---@return string? key
function M.show(title, report, keys)
  return panel.show({ title = title, lines = vim.tbl_map(coloured, text.lines(report)), keys = keys })
end

---@async
---@param command string
---@param arguments table<string, any>
---@param tell? fun(result: table) Shows the outcome in place of its message.
---@return table? result Nil if the server refused or the user cancelled.
function M.run(command, arguments, tell)
  local function send(more)
    return request.execute(command, vim.tbl_extend('force', arguments, more))
  end
  local result = send({ dryRun = not AT_ONCE[command] or nil })
  if result and result.pending then
    result = M.show(result.title, result.preview, QUESTION) == 'y' and send({ yes = true, plan = result.plan }) or nil
  end
  if not result then
    return nil
  elseif tell then
    tell(result)
  elseif result.summary ~= '' and result.summary ~= result.message then
    M.show(result.title, result.summary)
  else
    remedies.show(result)
  end
  return result
end

return M
