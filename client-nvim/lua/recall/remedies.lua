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
  status = ':Recall status',
  undo = ':Recall undo',
  ['--memories'] = '{} to the setting `memories`',
}

---@param remedy recall.Remedy
---@return { label: string, run: async fun(): boolean? }? offer `run` says whether to try again.
local function offer(remedy)
  local first, commands = remedy.arguments[1], require('recall.commands')
  if remedy.command == 'save' then
    local function save()
      local buf = require('recall.buffers').find(first)
      return not buf or require('recall.buffers').save(buf)
    end
    return { label = ('Save %s and retry'):format(text.name(first)), run = save }
  elseif remedy.command == 'compare' then
    local function compare()
      commands.start('compare', { file = first })
    end
    return { label = ('Compare %s with the file on disk'):format(text.name(first)), run = compare }
  end
  local bang, name = (M.NAMES[remedy.command] or ''):match('^:Recall(!?) (%S+)')
  local function start()
    commands.start(name, { bang = bang == '!', path = remedy.root, refs = first and remedy.arguments })
  end
  return name and { label = commands.describe(name), run = start }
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
  if #offers > 0 then
    table.insert(offers, { label = 'Cancel', run = function() end })
    local chosen = async.select(offers, 'What now?', 'recall.remedy', function(item)
      return item.label
    end)
    return chosen and chosen.run()
  end
end

---@async
---@param err lsp.ResponseError
---@return boolean? retry
function M.refuse(err)
  return M.show({ message = err.message, remedies = type(err.data) == 'table' and err.data.remedies or nil }, 'error')
end

return M
