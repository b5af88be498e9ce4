---`:Recall` and its completion, and the commands of code actions.
local say = require('recall.say')

local M = {}

---@class recall.Call
---@field text string What follows the subcommand, or else the selected text.
---@field bang boolean
---@field root string
---@field file? string The current one.
---@field in_memory? boolean Whether that is a memory file, which leaves no doubt about the store.
---@field mods table Command modifiers, such as `:vertical`.

---@class recall.Subcommand
---@field summary string
---@field run fun(call: recall.Call)
---@field prompt? string Asked when there is no text.
---@field takes_text? boolean Without a prompt.

---@param module string
---@param name? string
---@return fun(call: recall.Call)
local function from(module, name)
  return function(call)
    require('recall.commands.' .. module)[name or 'run'](call)
  end
end

---@param command string
---@return fun(call: recall.Call)
local function previewed(command)
  return function(call)
    require('recall.commands.stores').choose(call, function(root)
      local every_bullet = command == 'recall.initIds' and call.bang or nil
      require('recall.commands.preview').run(command, { root = root, everyBullet = every_bullet })
    end)
  end
end

---@param call recall.Call
local function browse(call)
  require('recall.browse').run(call)
end

local function restart()
  require('recall.client').restart(function()
    say.info('Restarted.')
  end)
end

local function show_log()
  vim.cmd('tab sview + ' .. vim.fn.fnameescape(vim.lsp.log.get_filename()))
end

---@type table<string, recall.Subcommand>
local SUBCOMMANDS = {
  browse = { summary = "See and keep this project's memory", run = browse },
  remember = { summary = 'Save a memory', prompt = 'Remember: ', run = from('memories', 'remember') },
  about = { summary = 'Find the memories that name this file', run = from('search', 'about') },
  check = { summary = 'List all findings', run = from('check') },
  rename = { summary = 'Rename this topic', takes_text = true, run = from('memories', 'rename') },
  forget = { summary = 'Delete this topic, after a preview', takes_text = true, run = from('memories', 'forget') },
  adopt = { summary = 'Bring over the memory of a moved project', takes_text = true, run = from('memories', 'adopt') },
  undo = { summary = 'Take back the last change, after a preview', run = from('memories', 'undo') },
  history = { summary = 'Pick a change to take back', run = from('memories', 'history') },
  ['search-all'] = {
    summary = 'Search the memories of all projects',
    prompt = 'Search all projects: ',
    run = from('search', 'in_all_projects'),
  },
  search = { summary = "Search this project's memories", prompt = 'Search memories: ', run = from('search') },
  topic = { summary = 'Recall what is relevant to a task', prompt = 'Task: ', run = from('topic') },
  tag = { summary = 'Give every entry an ID, after a preview', run = previewed('recall.initIds') },
  migrate = { summary = 'Respell drifted IDs, after a preview', run = previewed('recall.migrate') },
  maintain = { summary = 'Review the entries and topics that need it', run = from('maintain') },
  status = { summary = 'Show the store, the budget and the model', run = from('status') },
  folder = { summary = "Open this project's memory folder", run = from('folder') },
  install = { summary = 'Install the server', run = from('install') },
  restart = { summary = 'Restart the server', run = restart },
  log = { summary = "Open the server's log", run = show_log },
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
---@param call recall.Call
function M.start(name, call)
  local subcommand = SUBCOMMANDS[name]
  if name ~= 'remember' then
    call.text = call.text:gsub('%s*\n%s*', ' ')
  end
  if not subcommand.prompt or call.text ~= '' then
    return subcommand.run(call)
  end
  vim.ui.input({ prompt = subcommand.prompt }, function(answer)
    call.text = vim.trim(answer or '')
    if call.text ~= '' then
      subcommand.run(call)
    end
  end)
end

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  local name, bang, text = vim.trim(command.args):match('^([^%s!]*)(!?)%s*(.*)$')
  local paths, buf = require('recall.paths'), vim.api.nvim_get_current_buf()
  ---@type recall.Call
  local call = {
    text = text ~= '' and text or selected_text(command),
    bang = command.bang or bang == '!',
    root = paths.project(),
    file = paths.file(buf),
    in_memory = paths.is_memory(buf),
    mods = command.smods,
  }
  if name == '' then
    return vim.ui.select(NAMES, {
      prompt = 'Recall',
      format_item = function(item)
        return ('%-11s %s'):format(item, SUBCOMMANDS[item].summary)
      end,
    }, function(choice)
      if choice then
        M.start(choice, call)
      end
    end)
  elseif not SUBCOMMANDS[name] then
    return say.error(('There is no subcommand `%s`. Use one of: %s.'):format(name, table.concat(NAMES, ', ')))
  elseif text ~= '' and not (SUBCOMMANDS[name].prompt or SUBCOMMANDS[name].takes_text) then
    return say.error(('`:Recall %s` takes no argument.'):format(name))
  end
  M.start(name, call)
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

---Runs the command of a code action, so that it gets the plugin's preview and the reload that follows a command.
---@param command lsp.Command
function M.run_action(command)
  local arguments = (command.arguments or {})[1] --[[@as table?]] or { root = require('recall.paths').project() }
  if command.command == 'recall.fix' then
    -- The server itself tells the user how a fix went.
    return require('recall.client').execute(command.command, arguments)
  elseif command.command == 'recall.maintain' then
    return require('recall.commands.maintain').review(arguments.root)
  end
  require('recall.commands.preview').run(command.command, arguments)
end

return M
