local t = require('helpers')

local WORKING = 'CLAUDE.local.md'

---@return string
local function health()
  vim.cmd('silent checkhealth recall')
  t.wait('the report', function()
    return t.text():find('Server')
  end)
  return t.text()
end

t.test('other Markdown starts nothing', function()
  local others = { 'MEMORY.md', 'README.md', 'docs/memory/notes.md', 'memory-bank/a.md', 'memory/daily/a.txt' }
  for _, path in ipairs(others) do
    t.write({ [path] = '- A bullet\n' })
    vim.cmd.edit(path)
  end
  t.no_server()
  t.write({ [WORKING] = '- An entry\n' })
  t.open(WORKING)
  vim.cmd.edit('README.md')
  t.idle()
  t.equal({}, vim.lsp.get_clients({ bufnr = 0 }))
end)

t.test('a memory file is known by its path, whatever its filetype', function()
  t.write({ ['memory/registers/LOUD.MD'] = '- An entry\n', ['notes.txt'] = '- Another\n' })
  t.open('memory/registers/LOUD.MD')
  t.wait_findings('untagged-entry', 1)
  vim.cmd('edit notes.txt | silent saveas memory/registers/notes.md')
  t.wait_findings('untagged-entry', 1)
end)

t.test('enabling the configuration by hand changes nothing', function()
  t.write({ [WORKING] = '- An entry\n', ['README.md'] = '- A bullet\n' })
  vim.lsp.enable('recall')
  vim.cmd.edit('README.md')
  local readme = vim.api.nvim_get_current_buf()
  t.open(WORKING)
  t.wait_findings('untagged-entry', 1)
  t.equal({ 1, 0 }, { #vim.lsp.get_clients({ _uninitialized = true }), #vim.lsp.get_clients({ bufnr = readme }) })
end)

t.test('IDs are dimmed, unless that is turned off', function()
  t.write({ [WORKING] = '- Tabs ^tr0a1b2c3d4e\n- Node ^tr0a1b2c3d4e5\n' })
  vim.diagnostic.enable(false)
  t.open(WORKING)
  ---@return boolean
  local function stands_out(row, column)
    vim.cmd('redraw!')
    return vim.fn.screenattr(row, column) ~= vim.fn.screenattr(row, 4)
  end
  t.equal({ false, true, true, false }, { stands_out(1, 6), stands_out(1, 8), stands_out(1, 20), stands_out(2, 10) })
  ---@diagnostic disable-next-line: assign-type-mismatch
  local dimmed = vim.fn.screenattr(1, 10)
  vim.api.nvim_set_hl(0, 'RecallId', { fg = 'Red' })
  assert(stands_out(1, 10) and vim.fn.screenattr(1, 10) ~= dimmed, 'RecallId has no effect')
  require('recall').setup({ dim_ids = false })
  t.equal(false, stands_out(1, 10))
end)

t.test('settings reach the server at start, and later without a restart', function()
  t.write({ [WORKING] = '- An entry\n* Another\n' })
  vim.g.recall = { settings = { severity = { ['untagged-entry'] = 'error' } } }
  t.open(WORKING)
  local client = t.attached()
  t.equal(vim.diagnostic.severity.ERROR, t.wait_findings('untagged-entry', 1)[1].severity)
  t.wait_findings('other-bullet', 1)

  require('recall').setup({ settings = { severity = { ['other-bullet'] = 'off' } } })
  t.wait_findings('other-bullet', 0)
  t.equal(vim.diagnostic.severity.WARN, t.findings('untagged-entry')[1].severity)
  t.equal(client.id, t.attached().id)
end)

t.test('a setting that was there at start can be taken away', function()
  t.write({ [WORKING] = '- An entry\n* Another\n' })
  vim.g.recall = { settings = { severity = { ['other-bullet'] = 'off' } } }
  t.open(WORKING)
  t.wait_findings('untagged-entry', 1)
  t.equal({}, t.findings('other-bullet'))

  require('recall').setup({ settings = {} })
  t.wait_findings('other-bullet', 1)
end)

t.test('the status line counts untagged entries', function()
  t.write({ [WORKING] = '- One\n- Two\n' })
  t.equal('', require('recall').statusline())
  t.open(WORKING)
  t.wait('the count', function()
    return require('recall').statusline() == 'memory: 2 untagged'
  end)
end)

t.test('the option cmd comes before PATH', function()
  t.write({ [WORKING] = '- An entry\n' })
  local program = vim.fn.exepath('recall')
  require('recall').setup({ cmd = '~/no such program' })
  vim.cmd.edit(WORKING)
  t.wait_notice('`cmd` names ~/no such program')
  t.equal({}, vim.lsp.get_clients({ _uninitialized = true }))

  vim.env.PATH = ''
  require('recall').setup({ cmd = program })
  t.wait_findings('untagged-entry', 1)
end)

t.test('without a server and without a sign of memory it says nothing', function()
  vim.env.PATH, vim.env.RECALL_CONFIG_DIR = '', nil
  vim.cmd('edit README.md | doautocmd VimEnter')
  t.no_server()
  t.equal({}, t.notices)
end)

t.test('without a server, a host must have saved memory to count', function()
  local slug = vim.fs.normalize('~/.gemini/tmp/shop')
  vim.fn.mkdir(slug .. '/memory', 'p')
  t.write({ ['a.md'] = '', ['b.md'] = '' })
  vim.env.PATH, vim.env.RECALL_CONFIG_DIR = '', nil
  vim.cmd.edit('a.md')
  t.idle()
  t.equal({}, t.notices)
  vim.fn.writefile({ '- A fact' }, slug .. '/memory/MEMORY.md')
  vim.cmd.edit('b.md')
  t.wait_notice('The server is not installed')
end)

t.test('without a server it offers to install, once', function()
  t.write({ [WORKING] = '- An entry\n', ['memory/daily/a.md'] = '', recall = '#!/bin/sh\n' })
  vim.fn.setfperm('recall', 'rwxr-xr-x')
  vim.env.PATH = '.'
  vim.cmd.edit(WORKING)
  t.idle()
  vim.cmd.edit('memory/daily/a.md')
  t.idle()
  t.equal({ 'recall: The server is not installed. Run :Recall install' }, t.notices)
  t.contains('Run :Recall install', health())

  vim.cmd('Recall install')
  t.wait_notice('needs Python 3.11 or later')
end)

t.test('a server that exits at once is reported', function()
  require('recall').setup({ cmd = { vim.v.progpath, '--clean', '--headless', '+cquit' } })
  vim.cmd('Recall search tabs')
  t.wait_notice('The server has stopped')
end)

t.test('restart keeps unsaved text, and so does a command after a crash', function()
  t.write({ [WORKING] = '- One\n' })
  t.open(WORKING)
  local first = t.attached()
  t.press('o- Unsaved oolong<Esc>')
  vim.cmd('Recall restart')
  t.wait_notice('Restarted')
  local second = t.attached()
  assert(second.id ~= first.id, 'the same process')
  t.wait_findings('untagged-entry', 2)

  second:stop(true)
  t.wait('the server to end', function()
    return not vim.lsp.get_client_by_id(second.id)
  end)
  t.wait_notice('The server has stopped. Run :Recall restart')
  t.equal('memory: stopped (:Recall restart)', require('recall').statusline())
  t.contains('Unsaved oolong', t.pick('Recall search oolong')[1])
end)

t.test('subcommands complete, and mistakes are explained', function()
  t.equal({ 'search', 'search-all', 'status' }, vim.fn.getcompletion('Recall s', 'cmdline'))
  t.equal({ 'tag', 'topic' }, vim.fn.getcompletion('vertical Recall! t', 'cmdline'))
  t.equal({}, vim.fn.getcompletion('Recall search s', 'cmdline'))
  vim.cmd('Recall serach tabs')
  t.contains('search', t.wait_notice('no subcommand `serach`'))
  vim.cmd('Recall tag everything')
  t.wait_notice('takes no argument')
  t.pick('Recall', '^log')
  t.equal(vim.fs.basename(vim.lsp.log.get_filename()), vim.fn.expand('%:t'))
end)

t.test('checkhealth names the server and bad options', function()
  ---@diagnostic disable-next-line: assign-type-mismatch
  require('recall').setup({ dim_id = false, tag_on_save = 'yes' })
  local report = health()
  t.contains('from PATH', report)
  t.contains(vim.trim(vim.fn.system({ 'recall', '--version' })), report)
  t.contains('no option `dim_id`', report)
  t.contains('`tag_on_save` must be a boolean', report)
end)

t.test('the help tags are current, and cover every subcommand, option and link', function()
  local help = vim.api.nvim_get_runtime_file('doc/recall.txt', false)[1]
  t.write({ ['doc/recall.txt'] = t.read(help) })
  vim.cmd.helptags('doc')
  t.equal(vim.fn.readfile('doc/tags'), vim.fn.readfile(vim.fs.joinpath(vim.fs.dirname(help), 'tags')))

  vim.cmd.help('recall')
  t.equal('recall.txt', vim.fn.expand('%:t'))
  for _, name in ipairs(vim.fn.getcompletion('Recall ', 'cmdline')) do
    t.contains(('*:Recall-%s*'):format(name), t.text())
  end
  for name in pairs(require('recall.config').get()) do
    t.contains(('*recall-%s*'):format(name), t.text())
  end
  for link in t.text():gmatch('|([^%s|]+)|') do
    vim.cmd.help(link)
    t.contains(('*%s*'):format(link), vim.api.nvim_get_current_line())
  end
end)
