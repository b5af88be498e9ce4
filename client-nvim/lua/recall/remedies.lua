---Shows a message of the server's, with what the user can do about it.
local async = require('recall.async')
local say = require('recall.say')
local text = require('recall.text')

local M = {}

---@class recall.Remedy
---@field command string
---@field arguments string[]
---@field root? string

---@class recall.Message
---@field message string
---@field remedies? recall.Remedy[]

---The plugin's names for the commands of the command line. The server words its advice with them.
M.NAMES = {
  ['init-ids'] = ':Recall tag',
  ['init-ids --every-bullet'] = ':Recall! tag',
  adopt = ':Recall adopt',
  archive = ':Recall archive {}',
  check = ':Recall check',
  demote = ':Recall demote {}',
  forget = ':Recall forget {}',
  history = ':Recall history',
  keep = ':Recall keep {}',
  maintain = ':Recall maintain',
  migrate = ':Recall migrate',
  ['model multilingual'] = ':Recall model multilingual',
  restore = ':Recall restore {}',
  status = ':Recall status',
  undo = ':Recall undo',
  ['--memories'] = '{} to the setting `memories`',
}

---@param remedy recall.Remedy
---@return (recall.Call|{ label: string, save: string? })? offer A subcommand to run, or a file to save.
local function offer(remedy)
  local first, commands = remedy.arguments[1], require('recall.commands')
  local bang, name = (M.NAMES[remedy.command] or ''):match('^:Recall(!?) (%S+)')
  if remedy.command == 'save' then
    return { label = ('Save %s and retry'):format(text.name(first)), save = first }
  elseif remedy.command == 'compare' then
    return { label = ('Compare %s with the file on disk'):format(text.name(first)), name = 'compare', file = first }
  elseif name then
    local refs = first and remedy.arguments
    return { label = commands.describe(name), name = name, bang = bang == '!', path = remedy.root, refs = refs }
  end
end

---An error answers what the user has just asked for, so a picker offers its remedies. Any other message may come while
---they type, and only names them.
---@async
---@param said recall.Message
---@param level? 'info'|'warn'|'error'
---@return boolean? retry Whether the user has removed the cause, and wants another try.
function M.show(said, level)
  local message, remedies = said.message, said.remedies or {}
  for _, remedy in ipairs(level ~= 'error' and remedies or {}) do
    -- The command line has no such command, so the server's words do not name it.
    message = message .. (remedy.command == 'compare' and ' In that buffer, :Recall compare shows both.' or '')
  end
  if message ~= '' then
    say[level or 'info'](message)
  end
  local offers = level == 'error' and vim.iter(remedies):map(offer):totable() or {}
  local chosen = #offers > 0
    and async.select(vim.list_extend(offers, { { label = 'Cancel' } }), 'What now?', 'recall.remedy', function(item)
      return item.label
    end)
  if chosen and chosen.save then
    local buf = require('recall.buffers').find(chosen.save)
    return not buf or require('recall.buffers').save(buf)
  elseif chosen and chosen.name then
    require('recall.commands').start(chosen.name, chosen)
  end
end

---@async
---@param err lsp.ResponseError
---@return boolean? retry
function M.refuse(err)
  return M.show({ message = err.message, remedies = type(err.data) == 'table' and err.data.remedies or nil }, 'error')
end

return M
