---`:Recall status`: the store, its budget, the topic folders and the model.
local hosts = require('recall.hosts')
local text = require('recall.text')

local M = {}

local BAR_WIDTH, LABEL_WIDTH = 20, 16
local STATES = { 'untagged', 'multi-line', 'malformed', 'pinned', 'snoozed', 'stale', 'superseded' }

---@class recall.TopicFolder
---@field path string
---@field host string
---@field name? string Tells it from the host's other folders.
---@field exists boolean
---@field files integer

---@class recall.Store
---@field root string
---@field entries table<string, table<string, integer>> By tier, then by state.
---@field untagged integer
---@field daily_logs integer
---@field problems string[]
---@field working_words integer
---@field file_words integer
---@field budget integer

---@param label string
---@param ... { [1]: string, [2]: string? }
---@return recall.Line
local function row(label, ...)
  return { { text.fit(label, LABEL_WIDTH), vim.startswith(label, ' ') and 'RecallMuted' or 'RecallTitle' }, ... }
end

---@param words integer
---@param budget integer
---@return recall.Line
function M.budget_line(words, budget)
  local filled = math.max(0, math.min(BAR_WIDTH, math.ceil(BAR_WIDTH * words / math.max(budget, 1))))
  return row(
    'Working memory',
    { ('█'):rep(filled), words > budget and 'RecallWarning' or 'RecallAdded' },
    { ('░'):rep(BAR_WIDTH - filled), 'RecallMuted' },
    { ('  %d of %d words'):format(words, budget) }
  )
end

---@param store recall.Store
---@return recall.Line[]
local function store_lines(store)
  local lines = { row('Store', { text.one_line(vim.fn.fnamemodify(store.root, ':~')) }) }
  for _, tier in ipairs(hosts.tiers_of(store.entries)) do
    local counts, states = store.entries[tier], {}
    for _, state in ipairs(STATES) do
      if counts[state] > 0 then
        table.insert(states, ('%d %s'):format(counts[state], state))
      end
    end
    local detail = #states > 0 and (' (%s)'):format(table.concat(states, ', ')) or ''
    table.insert(lines, row('  ' .. tier, { text.count(counts.total, 'entry', 'entries') }, { detail, 'RecallMuted' }))
  end
  table.insert(lines, row('  logs', { text.count(store.daily_logs, 'file') }))
  for _, problem in ipairs(store.problems) do
    table.insert(lines, row('', { text.one_line(problem), 'RecallWarning' }))
  end
  if store.untagged > 0 then
    local advice = ('%s no ID. Run :Recall tag'):format(text.count(store.untagged, 'entry has', 'entries have'))
    table.insert(lines, row('', { advice, 'RecallWarning' }))
  end
  return vim.list_extend(lines, {
    '',
    M.budget_line(store.working_words, store.budget),
    row('  whole file', { text.count(store.file_words, 'word') }),
  })
end

---@param folders recall.TopicFolder[]
---@return recall.Line[]
local function folder_lines(folders)
  local width = LABEL_WIDTH
  for _, folder in ipairs(folders) do
    width = math.max(width, vim.api.nvim_strwidth(hosts.label(folder)) + 4)
  end
  return vim.tbl_map(function(folder)
    return {
      { text.fit('  ' .. hosts.label(folder), width), 'RecallMuted' },
      { text.fit(folder.exists and text.count(folder.files, 'file') or 'absent', 11) },
      { text.path(folder.path), not folder.exists and 'RecallMuted' or nil },
    }
  end, folders)
end

---@param call recall.Call
function M.run(call)
  require('recall.client').execute('recall.status', { root = call.root }, function(status)
    local lines = type(status.store) == 'table' and store_lines(status.store)
      or { row('Store', { 'none at or above ' .. text.one_line(vim.fn.fnamemodify(call.root, ':~')) }) }

    vim.list_extend(lines, { '', row('Topic folders') })
    vim.list_extend(lines, folder_lines(status.topic_folders))
    for _, note in ipairs(status.notes or {}) do
      vim.list_extend(lines, { '', { { text.one_line(note), 'RecallWarning' } } })
    end

    local model = status.model
    local name = type(model.name) == 'string' and model.state ~= 'off' and '  ' .. text.one_line(model.name) or ''
    vim.list_extend(lines, { '', row('Model', { (model.state:gsub('-', ' ')) }, { name, 'RecallMuted' }) })
    if type(model.detail) == 'string' and model.detail ~= '' then
      table.insert(lines, row('', { text.one_line(model.detail), 'RecallMuted' }))
    end
    require('recall.panel').open({ title = 'recall status', lines = lines })
  end)
end

return M
