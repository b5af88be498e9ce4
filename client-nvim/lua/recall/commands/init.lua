---`:Recall`, its subcommands and their completion.
local async = require('recall.async')
local say = require('recall.say')

local M = {}

---@class recall.Call
---@field name? string The subcommand.
---@field text? string What follows the subcommand, or else the selected text.
---@field bang? boolean
---@field mods? table Command modifiers, such as `:vertical`.
---@field path? string What the user has in hand, from which the server tells the project.
---@field file? string The current file.
---@field line? integer The cursor's line in it, or the first of a range.
---@field from? string The file that `text` was selected in.
---@field refs? string[] The memories to act on, where a remedy or a row has named them.
---@field to? string The folder to remember in.
---@field root? string The project that is meant, once that is known.
---@field where? string That project for a title, as in ` in shop`. Empty if there is none.

---@class recall.Subcommand
---@field [1] string Its summary.
---@field [2] string The module in `recall` that has a function of the subcommand's name.
---@field command? string The server command that it needs a project for.
---@field takes_text? boolean

---@type table<string, recall.Subcommand>
local SUBCOMMANDS = {
  browse = { "See and keep this project's memory", 'browse' },
  search = { "Search this project's memories", 'commands.search', command = 'search', takes_text = true },
  ['search-all'] = { 'Search the memories of all projects', 'commands.search', command = 'search', takes_text = true },
  about = { 'Find the memories that name this file', 'commands.search' },
  topic = { 'Recall what is relevant to a task', 'commands.topic', command = 'topic', takes_text = true },
  remember = { 'Save a memory', 'commands.memories', command = 'remember', takes_text = true },
  rename = { 'Rename this topic', 'commands.memories', command = 'rename', takes_text = true },
  merge = { 'Merge this topic into another', 'commands.reshape', command = 'merge', takes_text = true },
  extract = { 'Make a topic of the text here', 'commands.reshape', command = 'extract', takes_text = true },
  forget = { 'Delete a memory, after a preview', 'commands.memories', command = 'forget', takes_text = true },
  keep = { 'Mark a memory as reviewed', 'commands.memories', command = 'upkeep', takes_text = true },
  demote = { 'Stop loading a memory at start', 'commands.memories', command = 'upkeep', takes_text = true },
  archive = { 'Move a memory to the archive', 'commands.memories', command = 'upkeep', takes_text = true },
  mute = { 'Stop a memory from being added unasked', 'commands.memories', command = 'upkeep', takes_text = true },
  unmute = { 'Let a muted memory be added again', 'commands.memories', command = 'upkeep', takes_text = true },
  adopt = { 'Bring over the memory of a moved project', 'commands.memories', command = 'adopt', takes_text = true },
  undo = { 'Take back the last change, after a preview', 'commands.memories', command = 'undo' },
  history = { 'Pick a change to take back', 'commands.history', command = 'history' },
  restore = { 'Bring back a memory or an earlier text', 'commands.history', command = 'restore', takes_text = true },
  tag = { 'Give every entry an ID, after a preview', 'commands.memories', command = 'initIds' },
  migrate = { 'Respell drifted IDs, after a preview', 'commands.memories', command = 'migrate' },
  maintain = { 'Review the entries and topics that need it', 'commands.review', command = 'review' },
  check = { 'List all findings', 'commands.check' },
  compare = { 'Compare this buffer with its file on disk', 'commands.compare' },
  status = { 'Show what memory there is, and how full it is', 'commands.status', command = 'status' },
  folder = { "Open this project's memory folder", 'commands.status', command = 'memory' },
  model = { 'Choose the model for search by meaning', 'commands.server', takes_text = true },
  install = { 'Install the server', 'commands.install' },
  restart = { 'Restart the server', 'commands.server' },
  log = { "Open the server's log", 'commands.server' },
}

local NAMES = vim.tbl_keys(SUBCOMMANDS)
table.sort(NAMES)

---@param command vim.api.keyset.create_user_command.command_args
---@return string
local function selected_text(command)
  if command.range == 0 then
    return ''
  end
  local from_mark, to_mark = vim.fn.getpos("'<"), vim.fn.getpos("'>")
  local is_visual = from_mark[2] == command.line1 and to_mark[2] == command.line2 and vim.fn.visualmode() ~= ''
  local lines = is_visual and vim.fn.getregion(from_mark, to_mark, { type = vim.fn.visualmode() })
    or vim.api.nvim_buf_get_lines(0, command.line1 - 1, command.line2, true)
  -- A selection that starts in the text of a line has left that line's indent out.
  local indent = math.huge
  for number, line in ipairs(lines) do
    local is_cut = number == 1 and is_visual and vim.fn.visualmode() == 'v' and from_mark[3] > 1
    indent = line:find('%S') and math.min(indent, #(is_cut and vim.fn.getline(command.line1) or line):match('^%s*'))
      or indent
  end
  for number = 2, indent < math.huge and #lines or 0 do
    lines[number] = lines[number]:sub(indent + 1)
  end
  return vim.trim(table.concat(lines, '\n'))
end

---@param name string
---@return string row The subcommand with its summary, for a picker.
function M.describe(name)
  return ('%-11s %s'):format(name, SUBCOMMANDS[name][1])
end

---@async
---@param name string
---@param call recall.Call
function M.start(name, call)
  local subcommand = SUBCOMMANDS[name]
  call.name, call.mods, call.where = name, call.mods or { split = '' }, ''
  if not subcommand.command or require('recall.request').choose_project(call, 'recall.' .. subcommand.command) then
    require('recall.' .. subcommand[2])[name](call)
  end
end

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  local name, bang, typed = vim.trim(command.args):match('^([^%s!]*)(!?)%s*(.*)$')
  if name ~= '' and not SUBCOMMANDS[name] then
    return say.error(('There is no subcommand `%s`. Use one of: %s.'):format(name, table.concat(NAMES, ', ')))
  elseif typed ~= '' and not (SUBCOMMANDS[name] or {}).takes_text then
    return say.error(('`:Recall %s` takes no argument.'):format(name))
  end
  local file = require('recall.buffers').file(vim.api.nvim_get_current_buf())
  local text = typed ~= '' and typed or selected_text(command)
  ---@type recall.Call
  local call = {
    text = text ~= '' and text or nil,
    bang = command.bang or bang == '!',
    mods = command.smods,
    path = vim.b.recall_path or file or vim.fn.getcwd(),
    file = file,
    line = command.line1,
    from = typed == '' and text ~= '' and file or nil,
  }
  async.run(function()
    name = name ~= '' and name or async.select(NAMES, 'Recall', 'recall.command', M.describe)
    return name and M.start(name, call)
  end)
end

---@param lead string The word being completed.
---@param line string The command line up to the cursor.
---@return string[]
function M.complete(lead, line)
  if not line:match('%f[%a]Rec?a?l?l?!?%s+%S*$') then
    return {}
  end
  return vim.tbl_filter(function(name)
    return vim.startswith(name, lead)
  end, NAMES)
end

return M
