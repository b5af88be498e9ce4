local t = require('helpers')

local WORKING, STACK = 'CLAUDE.local.md', 'memory/registers/stack.md'

---@param line integer
---@return string id Once it is on the line and has its record.
local function wait_for_id(line)
  return t.wait('an ID with its record', function()
    local id = t.lines()[line]:match(' %^(' .. t.ID .. ')\r?$')
    return id and t.records()[id] and id
  end)
end

t.test('the quick fix writes an ID and its record, and one undo takes the ID back', function()
  t.write({ [WORKING] = '# Me\n\n- Prefers tabs\n- Lives in Porto\n' })
  t.open(WORKING)
  t.equal(2, t.wait_findings('untagged-entry', 2)[1].lnum)
  t.press('ggA, myself<Esc>')

  t.act(3, '^Tag this')
  local id = wait_for_id(3)
  t.equal('working', t.records()[id].tier)
  t.equal('# Me, myself\n\n- Prefers tabs ^<id>\n- Lives in Porto', t.masked(t.text()))
  t.equal('# Me\n\n- Prefers tabs\n- Lives in Porto\n', t.read(WORKING))
  t.wait_findings('untagged-entry', 1)

  t.press('u')
  t.equal('# Me, myself\n\n- Prefers tabs\n- Lives in Porto', t.text())
  t.wait_findings('untagged-entry', 2)
end)

t.test('tagging open buffers changes no other byte', function()
  local before = {
    crlf = '# A\r\n\r\n- One\r\n- Two\r\n',
    mixed = '- Three\r\n- Four\n',
    bom = '\239\187\191- Five\n',
    unended = '- Six\n- Seven',
    emoji = '- 😀 Café 绿茶 👩‍👩‍👧\n',
  }
  for name, content in pairs(before) do
    local path = ('memory/registers/%s.md'):format(name)
    t.write({ [path] = content })
    t.open(path)
  end
  vim.cmd('Recall tag')
  t.contains('Will be tagged: 8', t.apply())

  for name, content in pairs(before) do
    local expected = content:gsub('%- [^\r\n]+', '%0 ^<id>')
    t.equal(expected, t.masked(t.read(('memory/registers/%s.md'):format(name))))
  end
  t.equal(8, vim.tbl_count(t.records()))
end)

t.test('a fix in the middle of a line counts past emoji', function()
  t.write({ [WORKING] = '- 😀 Prefers 绿茶 ^tr0a1b2c3d4e in May\n' })
  t.write_records({ tr0a1b2c3d4e = 'working' })
  t.open(WORKING)
  t.wait_findings('misplaced-id', 1)
  t.act(1, '^Move')
  t.wait_findings('misplaced-id', 0)
  t.equal('- 😀 Prefers 绿茶 in May ^tr0a1b2c3d4e', t.text())
end)

t.test('the preview writes nothing on cancel, and the IDs that it showed on apply', function()
  t.write({ [WORKING] = '- Prefers tabs\n- Node ^18.2\n', [STACK] = '- Postgres 16 in production\n' })
  local working = t.open(WORKING)
  vim.cmd('Recall tag')
  t.panel('in my project')
  t.press('c')
  t.equal(working, vim.api.nvim_get_current_buf())

  vim.cmd('Recall tag')
  local preview = t.panel('in my project')
  t.contains('Will be tagged: 2', preview)
  t.contains('Skipped (malformed): 1', preview)
  t.equal({}, t.records())
  t.apply()
  local summary = t.panel('in my project')
  t.contains('Tagged: 2 entries across 2 files', summary)
  t.contains('CLAUDE.local.md:2', summary)
  t.equal(nil, summary:find('saved'))

  t.equal(preview:match('After: +(%- Postgres[^\n]*\n)'), t.read(STACK))
  t.equal(preview:match('After: +(%- Prefers[^\n]*)'), t.lines(working)[1])
  t.equal({ t.text(working) .. '\n', false }, { t.read(WORKING), vim.bo[working].modified })
  t.equal(2, vim.tbl_count(t.records()))
end)

t.test('a tagged store has nothing to confirm', function()
  t.write({ [WORKING] = '- One ^tr0000000001\n- Two ^tr0000000002\n' })
  t.write_records({ tr0000000001 = 'working', tr0000000002 = 'working' })
  vim.cmd('Recall tag')
  t.wait_notice('All 2 entries already have IDs. Nothing to do.')
end)

t.test('the code action for the whole store shows the same preview', function()
  t.write({ [WORKING] = '- Prefers tabs\n', [STACK] = '- Postgres 16\n' })
  t.open(WORKING)
  t.wait_findings('untagged-entry', 1)
  t.act(1, 'store')
  t.contains('Will be tagged: 2', t.apply())
  t.equal('- Postgres 16 ^<id>\n', t.masked(t.read(STACK)))
end)

t.test('a command tags the store of the current file', function()
  t.write({ ['a/' .. WORKING] = '- In a\n', ['b/' .. WORKING] = '- In b\n', ['b/' .. STACK] = '- Also in b\n' })
  local first = t.open('a/' .. WORKING)
  t.open('b/' .. WORKING)
  t.equal(1, #vim.lsp.get_clients())
  vim.cmd('Recall tag')
  t.contains('Will be tagged: 2', t.apply())
  t.equal('- In a', t.text(first))
  t.equal('- Also in b ^<id>\n', t.masked(t.read('b/' .. STACK)))
end)

t.test('a line that an assistant added to an open file survives tagging', function()
  t.write({ [WORKING] = '- Prefers tabs\n' })
  vim.o.autoread = false
  local buf = t.open(WORKING)
  t.write({ [WORKING] = '- Prefers tabs\n- Written meanwhile\n' })
  vim.cmd('Recall tag')
  t.apply()
  t.equal('- Prefers tabs ^<id>\n- Written meanwhile ^<id>', t.masked(t.text(buf)))
  t.equal(false, vim.o.autoread)
end)

t.test('migrate respells drifted IDs after its preview', function()
  t.write({ [STACK] = '- Postgres 16 ^tr-0A1B2C3D4E\n- Node ^18.2\n' })
  t.write_records({ ['tr-0A1B2C3D4E'] = 'register' })
  vim.cmd('Recall migrate')
  t.contains('tr0a1b2c3d4e', t.panel('in my project'))
  t.contains('^tr-0A1B2C3D4E', t.read(STACK))
  t.apply()
  t.equal('- Postgres 16 ^tr0a1b2c3d4e\n- Node ^18.2\n', t.read(STACK))
  t.equal({ 'tr0a1b2c3d4e' }, vim.tbl_keys(t.records()))
end)

t.test('saving tags only when asked to', function()
  t.write({ [WORKING] = '- Prefers tabs\n' })
  t.open(WORKING)
  t.wait_findings('untagged-entry', 1)
  vim.cmd('silent write')
  t.equal('- Prefers tabs\n', t.read(WORKING))

  require('recall').setup({ tag_on_save = true })
  vim.cmd('silent write copy.txt')
  t.equal('- Prefers tabs\n', t.read('copy.txt'))
  t.press('o- Typed just now<Esc>')
  vim.cmd('silent write')
  t.equal('- Prefers tabs ^<id>\n- Typed just now ^<id>\n', t.masked(t.read(WORKING)))
  t.equal(2, vim.tbl_count(t.records()))
  t.equal(false, vim.bo.modified)
end)

t.test('a file is saved even when it cannot be tagged', function()
  t.write({ [WORKING] = '- Prefers tabs\n', [t.METADATA] = '{broken' })
  require('recall').setup({ tag_on_save = true })
  t.open(WORKING)
  t.press('A in Go<Esc>')
  vim.cmd('silent write')
  t.equal('- Prefers tabs in Go\n', t.read(WORKING))
  t.equal('{broken', t.read(t.METADATA))
end)

t.test('a refusal to tag on saving asks nothing', function()
  t.write({ [WORKING] = '- Prefers tabs\n' })
  require('recall').setup({ tag_on_save = true })
  t.open(WORKING)
  t.press('A in Go<Esc>')
  t.write({ [WORKING] = '- Prefers tabs\n- Written meanwhile\n' })
  t.wait_notice('saving would erase')
  vim.ui.select = error
  vim.cmd.doautocmd('BufWritePre')
  t.wait_notice('has changed on disk too')
end)
