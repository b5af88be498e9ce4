-- Several projects at once: two tab pages with a directory each, or stores in subfolders.
local t = require('helpers')

---@return string shop The memory folder of the first tab page's project.
---@return string cafe That of the second, which is the current one.
local function open_two()
  t.write({ ['../shop/.git/HEAD'] = '', ['../shop/a.py'] = '', ['../cafe/.git/HEAD'] = '', ['../cafe/b.py'] = '' })
  vim.cmd('cd ../shop')
  local shop = t.write_topics({ prices = { 'How prices are rounded', 'Apples cost two.' } })
  vim.cmd('tabnew | tcd ../cafe')
  return shop, t.write_topics({ menu = { 'What we serve', 'Apples come baked.' } })
end

t.test('a command acts on the project of the file in hand, and names it', function()
  local shop, cafe = open_two()
  vim.cmd('Recall remember We close on Mondays')
  t.wait_notice('Remembered')
  vim.cmd.edit('../shop/a.py')
  local prompts = t.answer('We ship on Tuesdays')
  vim.cmd('Recall remember')
  t.wait_notice('Remembered')
  t.equal({ 'Remember in shop: ' }, prompts)
  t.contains('Tuesdays', t.read(shop .. '/MEMORY.md'))

  t.open(cafe .. '/menu.md')
  local rows, prompt = t.pick('Recall history')
  t.equal({ 1, 'Undo which change in cafe?' }, { #rows, prompt })
  t.contains('cafe: ', rows[1])
  t.equal('Memories in cafe for "baked"', select(2, t.pick('Recall search baked')))
  t.contains('shop: prices.md', table.concat((t.pick('Recall search apples')), '\n'))

  vim.cmd.tabfirst()
  t.open(cafe .. '/menu.md')
  vim.cmd('Recall undo')
  t.contains('Mondays', t.panel('Undo in cafe'))
  t.press('y')
  t.idle()
  t.equal({ 'MEMORY.md', 'menu.md' }, t.markdown_in(cafe))
  t.equal(3, #t.markdown_in(shop))
end)

t.test('it asks when the file in hand is of neither project', function()
  local shop, cafe = open_two()
  vim.cmd.edit('~/todo.txt')
  t.pick('Recall remember We ship on Tuesdays')
  local rows = t.pick('Recall remember We ship on Tuesdays', '^shop')
  t.equal(2, #rows)
  t.wait_notice('Remembered')
  t.equal({ 3, 2 }, { #t.markdown_in(shop), #t.markdown_in(cafe) })
end)

t.test('the browser names each project, and its keys act on the one at the cursor', function()
  local shop, cafe = open_two()
  vim.cmd('Recall browse')
  t.wait_text('shop · Claude Code')
  assert(
    t.text():find('cafe · Claude Code') < t.text():find('shop · Claude Code'),
    'the current project is not first'
  )
  t.go_to('How prices')
  local prompts = t.answer('We ship on Tuesdays')
  t.press('i')
  t.wait_notice('Remembered')
  t.equal({ { 'Remember in shop: ' }, 3, 2 }, { prompts, #t.markdown_in(shop), #t.markdown_in(cafe) })
  vim.cmd('Recall undo')
  t.panel('Undo in shop')
end)

t.test('the browser shows the project of a file outside the workspace', function()
  t.write({ ['CLAUDE.local.md'] = '- Here\n', ['../far/CLAUDE.local.md'] = '- There\n', ['../far/.git/HEAD'] = '' })
  vim.cmd('edit ../far/a.py | Recall browse')
  t.wait_text('far · ')
end)

t.test('with two stores a write asks which, and a search covers both', function()
  t.write({
    ['packages/a/CLAUDE.local.md'] = '- Apples keep\n',
    ['packages/b/CLAUDE.local.md'] = '- Apples bruise\n',
    ['src/app.py'] = '',
  })
  local hits = t.pick('Recall search apples')
  table.sort(hits)
  t.equal(2, #hits)
  t.contains('b: CLAUDE.local.md', hits[1])
  vim.cmd.edit('src/app.py')
  t.equal(2, #t.pick('Recall search apples'))

  t.equal(2, #t.pick('Recall tag', 'packages/b'))
  t.apply()
  t.equal('- Apples bruise ^<id>\n', t.masked(t.read('packages/b/CLAUDE.local.md')))
  t.equal('- Apples keep\n', t.read('packages/a/CLAUDE.local.md'))
end)

t.test('a subfolder of a project is no project of its own', function()
  t.write_topics({ tea = { 'Teas', 'Oolong.' } })
  t.write({ ['src/a.py'] = '' })
  vim.cmd('split | lcd src | edit ~/todo.txt')
  vim.cmd('Recall status')
  t.contains('Claude Code', t.panel('Memory in my project'))
end)

t.test('a subfolder with memory of its own is checked when it is the current directory', function()
  t.write({ ['app/.serena/memories/login.md'] = 'See `mem:gone`.\n' })
  vim.cmd('cd app')
  t.wait('the finding', function()
    return require('recall').statusline() == 'memory: 1 problem'
  end)
  t.equal(1, #t.pick('Recall search gone'))
end)

t.test('a moved project gets one notice, and adopt brings its memory over', function()
  local here = t.claude_folder()
  local old = here:gsub('%-my%-project/', '-old-my-project/')
  t.write({
    ['src/cart.py'] = '',
    [old .. '/MEMORY.md'] = '- [cart](cart.md)\n',
    [old .. '/cart.md'] = 'See src/cart.py\n',
  })
  vim.cmd.doautocmd('VimEnter')
  t.equal(nil, t.wait_notice(':Recall adopt'):find('.claude/projects', 1, true))
  vim.cmd('Recall restart')
  t.wait_notice('Restarted')
  t.equal(1, #t.pick('Recall adopt', 'old'))
  t.equal({}, t.notices)
  t.contains('cart.md', t.apply())
  t.equal({ 'MEMORY.md', 'cart.md' }, t.markdown_in(here))
end)
