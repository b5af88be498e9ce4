---The commands that write only after a yes: the server's preview, a yes, then its summary.
local client = require('recall.client')
local panel = require('recall.panel')
local text = require('recall.text')

local M = {}

---@param line string
---@return recall.Line
local function coloured(line)
  local label, rest = line:match('^(%s+Before:)(.*)$')
  if label then
    return { { label, 'RecallMuted' }, { rest } }
  end
  label, rest = line:match('^(%s+After:)(.*)$')
  if label then
    local body, id = rest:match('^(.*)(%^tr%x+)%s*$')
    return { { label, 'RecallMuted' }, { body or rest }, { id or '', 'RecallAdded' } }
  end
  local group = ({ ['-'] = 'Removed', ['+'] = 'RecallAdded' })[line:match('^    ([+-]) ')]
  return { { line, group } }
end

---Shows a report. Its underlined first line, if it has one, becomes the title.
---@param report string
---@param keys? recall.Key[]
local function show(report, keys)
  local lines, title = text.lines(report), 'recall'
  if #lines == 1 and not keys then
    return require('recall.say').info(report)
  end
  if vim.startswith(lines[2] or '', '━') then
    title = lines[1]
    lines = text.lines(table.concat(lines, '\n', 3))
  end
  panel.open({ title = title, lines = vim.tbl_map(coloured, lines), keys = keys })
end

---@param command string
---@param arguments table<string, any>
function M.run(command, arguments)
  client.execute(command, vim.tbl_extend('force', arguments, { dryRun = true }), function(result)
    local function apply()
      client.execute(command, vim.tbl_extend('force', arguments, { yes = true, plan = result.plan }), function(outcome)
        show(outcome.summary)
      end)
    end
    if result.pending then
      show(result.preview, { { key = 'y', label = 'apply', run = apply }, { key = 'c', label = 'cancel' } })
    else
      show(result.preview)
    end
  end)
end

return M
