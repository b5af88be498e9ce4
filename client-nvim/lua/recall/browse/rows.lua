---Lays out the server's overview as the lines of `:Recall browse` and `:Recall status`.
local text = require('recall.text')

local M = {}

local MOST_NAME_WIDTH, AGE_WIDTH, BAR_WIDTH = 32, 8, 12
local LEVELS = { ok = 'RecallAdded', near = 'RecallWarning', over = 'DiagnosticError' }
local SEVERITIES = {
  error = { 'E', 'DiagnosticError' },
  warning = { 'W', 'DiagnosticWarn' },
  information = { 'I', 'DiagnosticInfo' },
}

---@class recall.Row
---@field line recall.Line
---@field id? string Keeps the cursor on it when the lines change.
---@field folder? table
---@field file? table
---@field place? { path: string, line: integer? } What Enter opens.
---@field root? string The project of a row that has no folder.
---@field stranded? string The folder that Enter adopts.
---@field change? string The ID of the change that Enter shows.

local words = text.one_line

---@param days? number
---@return string
local function age(days)
  if not days then
    return ''
  end
  for _, unit in ipairs({ { 730, 365, 'year' }, { 60, 30, 'mo', 'mo' }, { 1, 1, 'day' } }) do
    if days >= unit[1] then
      return text.count(math.floor(days / unit[2]), unit[3], unit[4])
    end
  end
  return 'today'
end

---@param path string
---@param width integer
---@return string path With its middle left out, since both its ends tell more.
local function short_path(path, width)
  path = text.path(path)
  local length, half = vim.fn.strchars(path), math.floor(math.max(width - 1, 20) / 2)
  return length <= 2 * half + 1 and path
    or vim.fn.strcharpart(path, 0, half) .. '…' .. vim.fn.strcharpart(path, length - half)
end

---@param line table
---@param counts table<string, integer>
---@return table line
local function with_counts(line, counts)
  for _, severity in ipairs({ 'error', 'warning', 'information' }) do
    local letter, group = unpack(SEVERITIES[severity])
    line[#line + 1] = counts[severity] > 0 and { (' %s%d'):format(letter, counts[severity]), group } or nil
  end
  return line
end

---How much of a file its assistant loads. The bar of a file that is over its limit runs past its end.
---@param load { path: string, used: integer, limit: integer, unit: string, share: number, level: string }
---@return recall.Line
local function gauge(load)
  local filled, group = math.min(BAR_WIDTH, math.ceil(BAR_WIDTH * load.share)), LEVELS[load.level]
  local figure = ('  %s: %d of %d %s '):format(text.name(load.path), load.used, load.limit, load.unit)
  return {
    { figure, load.level == 'ok' and 'RecallMuted' or group },
    { ('█'):rep(filled), group },
    { ('░'):rep(BAR_WIDTH - filled), 'RecallMuted' },
    { load.level == 'over' and ('▶▶ %d over the limit'):format(load.used - load.limit) or '', group },
  }
end

---@param file table
---@param name_width integer
---@param width integer
---@return recall.Line
local function file_line(file, name_width, width)
  local states = #file.states > 0 and ('[%s] '):format(table.concat(file.states, ', ')) or ''
  local about = file.entries and text.count(file.entries, 'entry', 'entries')
    or file.kind ~= 'topic' and file.kind
    or words(file.description or '')
  local given = file.given and ' ' .. file.given.brief or ''
  local room = math.max(width - name_width - AGE_WIDTH - 12 - vim.api.nvim_strwidth(states .. given), 10)
  local name = ('  %s  '):format(text.fit(words(file.label), name_width))
  return with_counts({
    { name, file.tier == 'archive' and 'RecallMuted' or 'RecallFile' },
    { states, 'RecallKey' },
    { text.fit(about, room), file.kind ~= 'topic' and 'RecallMuted' or nil },
    { given, 'RecallMuted' },
    { (' %' .. AGE_WIDTH .. 's'):format(age(file.age_days)), 'RecallMuted' },
  }, file.counts)
end

---@param rows recall.Row[]
---@param row recall.Row
local function add_paragraph(rows, row)
  vim.list_extend(rows, { { line = '' }, row })
end

---@param rows recall.Row[]
---@param folder table
---@param file table
local function add_findings(rows, folder, file)
  local seen = {}
  for _, finding in ipairs(file.findings) do
    local severity = SEVERITIES[finding.severity]
    if severity and not seen[finding.message] then
      seen[finding.message] = true
      local line = { { ('    %s '):format(severity[1]), severity[2] }, { words(finding.message), 'RecallMuted' } }
      table.insert(rows, { line = line, id = file.path, folder = folder, file = file, place = finding })
    end
  end
end

---@param rows recall.Row[]
---@param folder table
---@param is_closed boolean
---@param width integer
local function add_folder(rows, folder, is_closed, width)
  local owner = folder.shared and 'All projects' or words(folder.project_name)
  local label, count = ('%s · %s'):format(owner, words(folder.label)), text.count(#folder.files, 'file')
  local path = short_path(folder.path, width - vim.api.nvim_strwidth(label .. count) - 16)
  local head = {
    { (is_closed and '▸ ' or '▾ ') .. label, 'RecallTitle' },
    { ('  %s  %s'):format(path, count), 'RecallMuted' },
  }
  add_paragraph(rows, { line = with_counts(head, folder.counts), id = folder.path, folder = folder })
  for _, load in ipairs(folder.loads) do
    table.insert(rows, { line = gauge(load), folder = folder, place = { path = load.path } })
  end
  local name_width = math.min(text.widest(folder.files, 'label'), MOST_NAME_WIDTH, math.floor(width / 3))
  for _, file in ipairs(is_closed and {} or folder.files) do
    local line = file_line(file, name_width, width)
    table.insert(rows, { line = line, id = file.path, folder = folder, file = file, place = { path = file.path } })
    add_findings(rows, folder, file)
  end
end

---@param rows recall.Row[]
---@param looked { path: string, label: string }[]
---@param width integer
function M.add_looked(rows, looked, width)
  add_paragraph(rows, { line = 'Looked in:' })
  local label_width = text.widest(looked, 'label') + 2
  for _, place in ipairs(looked) do
    local path = short_path(place.path, width - label_width - 3)
    table.insert(rows, { line = { { '  ' .. text.fit(words(place.label), label_width) }, { path, 'RecallMuted' } } })
  end
end

---@param rows recall.Row[]
---@param project table
---@param folders table[]
local function add_project_notice(rows, project, folders)
  local name, stranded = { words(project.name), 'RecallTitle' }, project.stranded
  local has_own = vim.iter(folders):any(function(folder)
    return not folder.shared and vim.fs.relpath(project.root, folder.root)
  end)
  local line = not has_own and { name, { ' has no memory yet. ' }, { 'i', 'RecallKey' }, { ' saves the first.' } }
  if stranded then
    local notice = (' may have moved here from %s, whose memory was left behind. '):format(words(stranded.name))
    line = { name, { notice, 'RecallWarning' }, { 'Enter', 'RecallKey' }, { ' brings it here.' } }
  end
  if line then
    add_paragraph(rows, { line = line, root = project.root, stranded = stranded and stranded.folder })
  end
end

---@param rows recall.Row[]
---@param project table
local function add_changes(rows, project)
  for number, change in ipairs(project.changes) do
    if number == 1 then
      local head = { { words(project.name) .. " · Other programs' changes", 'RecallTitle' } }
      add_paragraph(rows, { line = head, root = project.root })
    end
    local time = ('  %s  '):format(require('recall.commands.history').time(change))
    local line = { { time, 'RecallMuted' }, { words(change.title) } }
    table.insert(rows, { line = line, root = project.root, change = change.id })
  end
end

---@param memory table The answer of `recall.memory`.
---@param first? string The root of the project whose folders come first.
---@param closed table<string, boolean> The folders whose files are hidden.
---@param width integer
---@return recall.Row[]
function M.of(memory, first, closed, width)
  local rows = {}
  for _, project in ipairs(memory.projects) do
    add_project_notice(rows, project, memory.folders)
  end
  for _, is_first in ipairs({ true, false }) do
    for _, folder in ipairs(memory.folders) do
      if (folder.root == first and not folder.shared) == is_first then
        add_folder(rows, folder, closed[folder.path], width)
      end
    end
  end
  if #memory.folders == 0 then
    M.add_looked(rows, memory.looked, width)
  end
  for _, project in ipairs(memory.projects) do
    add_changes(rows, project)
  end
  for _, note in ipairs(memory.notes) do
    add_paragraph(rows, { line = { { words(note), 'RecallWarning' } } })
  end
  return rows
end

return M
