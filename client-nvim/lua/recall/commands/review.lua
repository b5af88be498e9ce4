---`:Recall maintain`: shows each step of the server's review in a panel, and sends back the key.
local request = require('recall.request')
local text = require('recall.text')

local M = {}

local WIDTH, HOLD_MS = 80, 10000
---A longer line of a memory would push the choices off the screen.
local LONGEST_LINE = 200

---Keys that are typed ahead belong to the next step. Without the wait, they would edit the file behind the panel.
local function hold()
  vim.wait(HOLD_MS, require('recall.client').is_idle, 5)
end

---@async
---@param step table
---@return string? key
local function ask(step)
  local lines = {}
  local function add(paragraph, indent, group)
    for _, line in ipairs(text.lines(paragraph)) do
      table.insert(lines, { { indent .. text.shorten(line, LONGEST_LINE), group } })
    end
    lines[#lines + 1] = paragraph ~= '' and '' or nil
  end
  add(step.prompt, '', 'RecallWarning')
  add(step.text, '  ')
  add(table.concat(step.loads, '\n'), '', 'RecallMuted')

  local width = text.widest(step.choices, 'label') + 2
  for _, choice in ipairs(step.choices) do
    local label = '  ' .. text.fit(choice.label, width)
    table.insert(lines, { { choice.key, 'RecallKey' }, { label }, { choice.description, 'RecallMuted' } })
  end
  return require('recall.panel').show({
    title = step.title .. (step.number and (' · %d of %d'):format(step.number, step.total) or ''),
    lines = lines,
    width = WIDTH,
    keys = { { key = '<Esc>', label = 'leave' } },
    body_keys = step.choices,
    hold = hold,
  })
end

---@async
---@param call { root: string? }
function M.maintain(call)
  local step = request.execute('recall.review', { root = call.root })
  while step and #step.choices > 0 do
    local key = ask(step)
    local choice = vim.iter(step.choices):find(function(each)
      return each.key == key
    end)
    local run = choice and choice.run
    -- If its command fails, the same step comes again, so the decisions are kept.
    if not run or require('recall.commands.write').run(run.command, run.arguments) then
      step = request.execute('recall.review', { review = step.review, key = choice and key or step.escape })
    end
  end
  return step and require('recall.remedies').show(step)
end

return M
