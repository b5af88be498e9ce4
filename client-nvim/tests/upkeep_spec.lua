local t = require('helpers')

local WORKING, STACK, ARCHIVE = 'CLAUDE.local.md', 'memory/registers/stack.md', 'memory/archive/ARCHIVE.md'
local TABS, PORTO = 'tr0000000001', 'tr0000000002'

local function write_store()
  t.write({ [WORKING] = ('# Me\n\n- Prefers tabs ^%s\n- Lives in Porto ^%s\n'):format(TABS, PORTO) })
  t.write_records({ [TABS] = 'working', [PORTO] = 'working' }, 12)
end

local function archive_porto()
  t.act(4, '^Archive')
  t.wait('the record', function()
    return t.records()[PORTO].status == 'archived'
  end)
  t.equal('# Me\n\n- Prefers tabs ^' .. TABS, t.text())
  t.contains(('- Lives in Porto ^%s\n'):format(PORTO), t.read(ARCHIVE))
end

---@param buf integer
local function wait_for_reload(buf)
  t.wait('the archive to be reloaded', function()
    return t.text(buf) .. '\n' == t.read(ARCHIVE)
  end)
  t.equal(false, vim.bo[buf].modified)
end

t.test('a pin is recorded and shown', function()
  write_store()
  t.open(WORKING)
  t.act(3, '^Pin')
  t.wait('the pin', function()
    return t.records()[TABS].pinned
  end)
  t.equal({ false, false }, { t.records()[PORTO].pinned, vim.bo.modified })
  local hint = t.wait('an inlay hint', function()
    return vim.lsp.inlay_hint.get({ bufnr = 0 })[1]
  end).inlay_hint
  t.equal(2, hint.position.line)
  t.contains('pinned', hint.label --[[@as string]])

  vim.lsp.buf.hover()
  local hover = t.wait('the hover', function()
    return vim.b.lsp_floating_preview
  end)
  t.contains('pinned', t.text(vim.api.nvim_win_get_buf(hover)):lower())
end)

t.test('archiving moves the entry, and undo leaves a finding', function()
  write_store()
  t.open(WORKING)
  archive_porto()
  t.press('u')
  t.equal(3, t.wait_findings('duplicate-id', 1)[1].lnum)
end)

t.test('archiving reloads an open archive', function()
  write_store()
  t.write({ [ARCHIVE] = '# Archive\n\n- Older\n' })
  local archive = t.open(ARCHIVE)
  vim.cmd.split()
  t.open(WORKING)
  archive_porto()
  wait_for_reload(archive)
end)

t.test('archiving the last line leaves the rest of the file as it was', function()
  for name, content in pairs({ crlf = '- A ^%s\r\n- B ^%s\r\n', unended = '- A ^%s\n- B ^%s' }) do
    local path = ('%s/%s'):format(name, WORKING)
    t.write({ [path] = content:format(TABS, PORTO) })
    t.open(path)
    t.act(2, '^Archive')
    t.wait_notice('Archived')
    vim.cmd('silent write')
    t.equal({ '- A ^' .. TABS }, vim.fn.readfile(path))
    t.equal(name == 'crlf', vim.endswith(t.read(path), '\r\n'))
    t.contains('- B ^' .. PORTO, t.read(('%s/%s'):format(name, ARCHIVE)))
  end
end)

t.test('an ID in a daily log leads to its entry', function()
  write_store()
  t.write({ ['memory/daily/2026-03-01.md'] = ('- 😀 Moved, see ^%s\n'):format(PORTO) })
  t.open('memory/daily/2026-03-01.md')
  t.press('$<C-]>')
  t.equal({ WORKING, 4 }, { t.current_file(), vim.fn.line('.') })
end)

t.test('archiving fills a hidden buffer whose file did not exist', function()
  write_store()
  local archive = t.open(ARCHIVE)
  t.open(WORKING)
  archive_porto()
  wait_for_reload(archive)
end)

t.test('archiving stops at an archive with unsaved changes, and can save it and retry', function()
  write_store()
  t.write({ [ARCHIVE] = '# Archive\n' })
  local archive = t.open(ARCHIVE)
  t.press('oUnsaved<Esc>')
  t.open(WORKING)
  t.act(4, '^Archive')
  t.pick(t.settle, 'Cancel')
  t.wait_notice('unsaved')
  t.equal({ '# Archive\nUnsaved', '# Archive\n' }, { t.text(archive), t.read(ARCHIVE) })
  t.contains('Porto', t.text())

  t.act(4, '^Archive')
  t.pick(t.settle, '^Save ARCHIVE.md and retry')
  t.wait_notice('Archived')
  wait_for_reload(archive)
  t.contains('Unsaved\n', t.text(archive))
  t.contains('Porto', t.text(archive))
  t.equal(true, vim.bo.modified)
end)

t.test('status leads with the memory that exists, and a bang adds the places without', function()
  vim.cmd('Recall status')
  t.contains('There is no memory yet', t.panel('Memory in my project'))
  t.press('q')

  write_store()
  t.write({ [STACK] = '- Postgres\n', ['.claude/agent-memory/reviewer/style.md'] = '' })
  t.write({ ['.claude/settings.json'] = '{"autoMemoryEnabled": false}' })
  vim.cmd('Recall status')
  local status = t.panel('Memory in my project'):gsub(' +', ' ')
  t.contains('Total Recall', status:match('[^\n]*'))
  for _, part in ipairs({
    '5 of 1500 words',
    'working: 2 entries',
    'register: 1 entry (1 untagged)',
    '1 entry has no ID',
    "Claude Code's subagent (reviewer)",
    "turns Claude Code's memory off",
    'meaning off',
  }) do
    t.contains(part, status)
  end
  t.equal(nil, status:find('Clacky'))
  t.press('q')
  vim.cmd('Recall! status')
  t.contains('Clacky', t.panel('Memory in my project'))
end)
