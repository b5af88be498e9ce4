---`:Recall status` and `folder`: the memory that a project has, and where it is.
local request = require('recall.request')
local text = require('recall.text')

local M = {}

local WIDTH = 90
local TIERS = { 'working', 'register', 'archive' }
local STATES = { 'untagged', 'multi-line', 'malformed', 'pinned', 'snoozed', 'stale', 'superseded' }

---@param lines recall.Line[]
---@param store table
local function add_entries(lines, store)
  for _, tier in ipairs(TIERS) do
    local counts, states = store.entries[tier], {}
    for _, state in ipairs(STATES) do
      states[#states + 1] = counts[state] > 0 and ('%d %s'):format(counts[state], state) or nil
    end
    local total = ('  %s: %s'):format(tier, text.count(counts.total, 'entry', 'entries'))
    local detail = #states > 0 and (' (%s)'):format(table.concat(states, ', ')) or ''
    lines[#lines + 1] = counts.total > 0 and { { total }, { detail, 'RecallMuted' } } or nil
  end
  lines[#lines + 1] = store.daily_logs > 0 and '  ' .. text.count(store.daily_logs, 'daily log') or nil
  local advice = ('  %s no ID. Run :Recall tag'):format(text.count(store.untagged, 'entry has', 'entries have'))
  lines[#lines + 1] = store.untagged > 0 and { { advice, 'RecallWarning' } } or nil
end

---@async
---@param call recall.Call
function M.status(call)
  local status = request.execute('recall.status', { root = call.root })
  local memory = status and request.execute('recall.memory', { root = call.root })
  if not memory then
    return
  end
  -- These are the browser's rows, with each folder closed.
  local closed = vim.defaulttable(function()
    return true
  end)
  memory.projects, memory.notes = {}, vim.list_extend(status.notes, status.store and status.store.problems or {})
  local rows = require('recall.browse.rows').of(memory, nil, closed, WIDTH)
  if call.bang and #memory.folders > 0 then
    require('recall.browse.rows').add_looked(rows, memory.looked, WIDTH)
  end
  local lines = #memory.folders == 0 and { 'There is no memory yet. Save one with :Recall remember.', '' } or {}
  for _, row in ipairs(vim.list_slice(rows, 2)) do
    table.insert(lines, row.line)
    if status.store and row.id == status.store.root then
      add_entries(lines, status.store)
    end
  end

  local model = status.model
  local detail = text.one_line(model.state == 'failed' and model.detail or model.state ~= 'off' and model.name or '')
  local state = ('  %s  '):format((model.state:gsub('-', ' ')))
  vim.list_extend(
    lines,
    { '', { { 'Model for search by meaning', 'RecallTitle' }, { state }, { detail, 'RecallMuted' } } }
  )
  require('recall.panel').show({ title = 'Memory' .. call.where, lines = lines })
end

---@async
---@param call recall.Call
function M.folder(call)
  local memory = request.execute('recall.memory', { root = call.root })
  local folders = vim.tbl_filter(function(folder)
    return not folder.store
  end, memory and memory.folders or {})
  local function row(folder)
    return ('%s, %s  %s'):format(text.one_line(folder.label), text.count(#folder.files, 'file'), text.path(folder.path))
  end
  local folder = folders[1]
  if #folders > 1 then
    folder = require('recall.async').select(folders, 'Memory folder' .. call.where, 'recall.folder', row)
  elseif memory and not folder then
    require('recall.say').info('This project has no memory folder yet. :Recall! status shows where it would be.')
  end
  if folder then
    local mods = call.mods
    local command = (mods.vertical or mods.horizontal or mods.split ~= '' or mods.tab ~= -1) and 'split' or 'edit'
    vim.cmd({ cmd = command, args = { folder.path }, mods = mods, magic = { file = false, bar = false } })
  end
end

return M
