---The keys of `:Recall browse`. None of them is a key that moves the cursor up or down.
local M = {}

---@class recall.BrowseKey
---@field key string
---@field label string The subcommand, or the server's name of the action.
---@field help string

---@type recall.BrowseKey[]
M.FOR_FILES = {
  { key = 'K', label = 'keep', help = 'mark as reviewed' },
  { key = 'p', label = 'pin', help = 'never propose it in a review' },
  { key = 'p', label = 'unpin', help = 'let it be proposed again' },
  { key = 's', label = 'snooze', help = 'leave it out of reviews for a while' },
  { key = 'd', label = 'demote', help = 'take it out of the index' },
  { key = 'P', label = 'promote', help = 'bring it back, and clear a superseded mark' },
  { key = 'a', label = 'archive', help = 'move it to the archive' },
  { key = 'x', label = 'supersede', help = 'mark it as no longer true, and take it out of the index' },
  { key = 'o', label = 'mute', help = 'never add it to a conversation unasked' },
  { key = 'o', label = 'unmute', help = 'let it be added again' },
  { key = 'r', label = 'rename', help = 'rename it, and mend the links to it' },
  { key = 'D', label = 'forget', help = 'delete it, after a preview' },
}

---@type recall.BrowseKey[]
M.FOR_ALL = {
  { key = 'S', label = 'search', help = 'search these memories' },
  { key = 'A', label = 'search-all', help = 'search those of all projects' },
  { key = 'i', label = 'remember', help = 'save a memory, in the folder at the cursor' },
  { key = 'm', label = 'maintain', help = 'review what needs it' },
  { key = 't', label = 'tag', help = "give a store's entries IDs" },
  { key = 'u', label = 'undo', help = 'take back the last change' },
  { key = 'U', label = 'history', help = 'take back an earlier one' },
}

---@param row? recall.Row
---@return recall.BrowseKey[] keys Those whose action the server offers for the row's file.
function M.of(row)
  return vim.tbl_filter(function(key)
    return row ~= nil and row.file ~= nil and vim.list_contains(row.file.actions, key.label)
  end, M.FOR_FILES)
end

---@async
---@param row? recall.Row
---@param pressed string
function M.act(row, pressed)
  local key = vim.iter(M.of(row)):find(function(key)
    return key.key == pressed
  end)
  if not row or not key then
    return require('recall.say').info('That key does nothing here. The top line shows the keys that work.')
  end
  local memories = require('recall.commands.memories')
  local where = row.folder.shared and '' or ' in ' .. require('recall.text').one_line(row.folder.project_name)
  local run = memories[key.label] or memories.upkeep
  run({ name = key.label, root = row.folder.root, where = where, refs = { row.file.path } })
end

---@async
function M.show_help()
  local fit, lines = require('recall.text').fit, {}
  local others = {
    { key = '<CR>', label = 'open', help = 'open a file or a finding; fold a folder' },
    { key = 'R', label = 'refresh', help = 'look at the disk again' },
    { key = 'q', label = 'close', help = '' },
  }
  for _, key in ipairs(vim.iter({ M.FOR_FILES, M.FOR_ALL, others }):flatten():totable()) do
    table.insert(lines, { { fit(key.key, 6), 'RecallKey' }, { fit(key.label, 12) }, { key.help, 'RecallMuted' } })
  end
  require('recall.panel').show({ title = 'Keys', lines = lines })
end

return M
