local t = require('helpers')

local function write_topics()
  return t.write_topics({
    deploys = { 'How we deploy to staging', 'Never on a Friday. See [[tea]].' },
    tea = { 'Which teas the user likes', 'Oolong, without sugar.' },
  })
end

---@param part string Text that the view must come to show.
local function browse(part)
  vim.cmd('Recall browse')
  t.wait_text(part)
end

---@return string
local function bar()
  return vim.api.nvim_eval_statusline(vim.wo.winbar, { use_winbar = true, maxwidth = 200 }).str
end

t.test('it shows each folder with its load, and each file with its state and findings', function()
  local folder = write_topics()
  t.write({
    [folder .. '/loose.md'] = '---\nname: loose\ndescription: A topic without a line\ntype: user\n---\nWords.\n',
    ['CLAUDE.local.md'] = '- Prefers tabs\n- Lives in Porto\n',
  })
  local long_ago = os.time() - 12 * 86400
  vim.uv.fs_utime(folder .. '/tea.md', long_ago, long_ago)
  browse('Claude Code')
  local shown = t.text():gsub(' +', ' ')
  for _, part in ipairs({
    'CLAUDE.local.md: 5 of 1500 words',
    'CLAUDE.local.md 2 entries today W2',
    'run :Recall tag',
    'MEMORY.md: 2 of 200 lines',
    'tea Which teas the user likes 12 days',
    'loose A topic without a line today W1',
  }) do
    t.contains(part, shown)
  end
  assert(shown:find(' loose ') < shown:find(' deploys '), 'a topic with a finding does not come first')
  t.equal({ 'nofile', false }, { vim.bo.buftype, vim.bo.modifiable })

  t.go_to('· Claude Code')
  t.press('<CR>')
  t.wait_text('\n  tea ', true)
  t.press('<CR>')
  t.go_to('^  tea ')
  t.press('<CR>')
  t.equal({ 'tea.md', 2 }, { vim.fn.expand('%:t'), #vim.api.nvim_list_wins() })
  t.attached()
end)

t.test('an index over its limit looks unlike a full one', function()
  local index = write_topics() .. '/MEMORY.md'
  t.write({ [index] = ('- A note\n'):rep(200) })
  browse('MEMORY.md: 200 of 200 lines ████████████\n')
  t.write({ [index] = ('- A note\n'):rep(212) })
  t.wait_text('MEMORY.md: 212 of 200 lines ████████████▶▶ 12 over the limit\n')
end)

t.test('it follows the disk and keeps the cursor on its file', function()
  local folder = write_topics()
  browse('\n  tea ')
  t.go_to('^  tea ')
  t.write({ [folder .. '/apples.md'] = '---\nname: apples\ndescription: Apples that keep\ntype: user\n---\n' })
  t.wait_text('\n  apples ')
  t.contains('teas', vim.api.nvim_get_current_line())
end)

t.test('its keys keep a topic, and undo takes that back', function()
  local folder = write_topics()
  local index = t.read(folder .. '/MEMORY.md')
  browse('\n  tea ')
  t.go_to('^  tea ')
  t.contains('p pin', bar())
  t.press('p')
  t.wait_text('[pinned]')
  t.contains('p unpin', bar())
  t.press('p')
  t.wait_text('[pinned]', true)

  t.go_to('^  deploys ')
  t.press('d')
  t.wait_text('[demoted]')
  t.equal(nil, t.read(folder .. '/MEMORY.md'):find('deploys.md', 1, true))
  t.press('u')
  t.contains('MEMORY.md', t.panel(''))
  t.press('y')
  t.wait('the index', function()
    return t.read(folder .. '/MEMORY.md') == index
  end)
end)

t.test('a key that does not apply changes nothing', function()
  local folder = write_topics()
  browse('\n  tea ')
  t.go_to('^  MEMORY.md')
  t.press('D')
  t.wait_notice('That key does nothing here')
  assert(vim.uv.fs_stat(folder .. '/MEMORY.md'), 'the index is gone')
  t.press('g?')
  t.contains('forget', t.panel('Keys'))
end)

t.test('a rename takes open buffers along, and forget closes them', function()
  local folder = write_topics()
  local linking = t.open(folder .. '/deploys.md')
  t.open(folder .. '/tea.md')
  local win = vim.api.nvim_get_current_win()
  browse('\n  tea ')
  t.go_to('^  tea ')
  t.answer('drinks')
  t.press('r')
  t.wait_text('\n  drinks ')
  t.wait('the window to follow', function()
    return vim.fs.basename(vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(win))) == 'drinks.md'
  end)
  t.contains('[[drinks]]', t.read(folder .. '/deploys.md'))
  t.equal({ false, 0 }, { vim.bo[linking].modified, vim.fn.bufloaded(folder .. '/tea.md') })

  t.go_to('^  drinks ')
  t.press('D')
  t.contains('drinks.md', t.panel(''))
  t.press('y')
  t.wait('the buffer to close', function()
    return vim.fn.bufloaded(folder .. '/drinks.md') == 0
  end)
  t.equal({ nil, true }, { (vim.uv.fs_stat(folder .. '/drinks.md')), vim.api.nvim_win_is_valid(win) })
end)

t.test('without memory it says where it looked, and saves a first', function()
  browse('no memory yet')
  t.contains('Claude Code', t.text())
  t.answer('We ship on Tuesdays')
  t.press('i')
  t.wait_notice('Remembered')
  t.wait_text('no memory yet', true)
end)

t.test('it offers a folder that was left behind', function()
  local here = t.claude_folder()
  local old = here:gsub('%-my%-project/', '-old-my-project/')
  vim.fn.mkdir('src')
  t.write({
    ['src/cart.py'] = '',
    [old .. '/MEMORY.md'] = '- [cart](cart.md)\n',
    [old .. '/cart.md'] = 'See src/cart.py\n',
  })
  browse('left behind')
  t.go_to('left behind')
  t.press('<CR>')
  t.contains('cart.md', t.panel(''))
  t.press('y')
  t.wait('the copy', function()
    return vim.uv.fs_stat(here .. '/cart.md')
  end)
end)

t.test('it lists a conflict copy and a broken import, whose folder does not become memory', function()
  local folder = write_topics()
  t.write({
    [folder .. '/tea (conflicted copy).md'] = t.read(folder .. '/tea.md'),
    ['.claude/memory/MEMORY.md'] = '# Ours\n',
    ['CLAUDE.md'] = '# Rules\n@.claude/memory/gone.md\n',
    ['README.md'] = '',
  })
  browse('CLAUDE.md')
  t.contains('copy).md conflict', (t.text():gsub(' +', ' ')))
  t.go_to('W `gone.md` is not in')
  t.press('<CR>')
  t.equal({ 'CLAUDE.md', 2 }, { t.current_file(), vim.fn.line('.') })
  t.wait_findings('broken-import', 1)
  vim.cmd.edit('README.md')
  t.settle()
  t.equal({}, vim.lsp.get_clients({ bufnr = 0 }))
end)

t.test('it keeps the cursor on a file of settings that two folders list', function()
  local folder = write_topics()
  t.write({ ['.claude/memory/MEMORY.md'] = '# Ours\n', ['memory/.recall/config.toml'] = 'budgte = 5\n' })
  browse('config.toml')
  t.go_to('^  config.toml')
  t.write({ [folder .. '/apples.md'] = '' })
  t.wait_text('apples')
  t.contains('config.toml', vim.api.nvim_get_current_line())
  t.equal({ 0, true }, { vim.fn.search('^  config.toml', 'bnW'), vim.fn.search('^  config.toml', 'nW') > 0 })
end)

t.test('a description stays text', function()
  t.write_topics({ odd = { '"Red \\e[2J %{execute(1)} and\\nmore"', 'vim: set shiftwidth=7 :' } })
  browse('\n  odd ')
  t.contains('%{execute(1)} and more', t.text())
  t.equal(nil, t.text():find('\27'))
end)

t.test('it shows how often a topic was given, and mutes it', function()
  local tea = write_topics() .. '/tea.md'
  browse('\n  tea ')
  local at = os.date('!%Y-%m-%dT%H:%M:%SZ', os.time() - 2 * 86400)
  local row = { at = at, path = tea, line = vim.NIL, id = vim.NIL, form = 'text', step = 'prompt', score = 1 }
  row.trigger, row.forgotten = '', ''
  local logged = { format = 1, project = vim.fn.getcwd(), assistant = 'codex', session = 'one', subagent = '' }
  logged.began, logged.given = at, { row }
  t.write({ [vim.env.RECALL_STATE_DIR .. '/log/one.json'] = vim.json.encode(logged) })
  t.wait_text('given 1×, 2 days ago')

  t.go_to('^  tea ')
  t.contains('o mute', bar())
  t.press('o')
  t.wait_text('[muted]')
  vim.cmd('Recall unmute tea')
  t.wait_text('[muted]', true)
end)
