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

---One working entry too many, and three stale ones.
local function write_neglected_store()
  t.write({
    [WORKING] = '- Prefers tabs ^tr0000000001\n- Lives in Porto near the old bridge ^tr0000000002\n',
    [STACK] = '- Postgres ^tr0000000003\n- Redis ^tr0000000004\n- Nginx ^tr0000000005\n',
    ['memory/.recall/config.toml'] = 'budget = 5\n',
  })
  local tiers = { [TABS] = 'working', [PORTO] = 'working' }
  for number = 3, 5 do
    tiers['tr000000000' .. number] = 'register'
  end
  t.write_records(tiers, 40)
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
    t.wait_notice('Archived 1')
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

t.test('archiving is refused while the archive has unsaved changes', function()
  write_store()
  t.write({ [ARCHIVE] = '# Archive\n' })
  local archive = t.open(ARCHIVE)
  t.press('oUnsaved<Esc>')
  t.open(WORKING)
  t.act(4, '^Archive')
  t.wait_notice('unsaved')
  t.equal({ '# Archive\nUnsaved', '# Archive\n' }, { t.text(archive), t.read(ARCHIVE) })
  t.contains('Porto', t.text())
end)

t.test('maintain walks the candidates and writes after a last yes', function()
  write_neglected_store()
  local before = t.records()
  vim.cmd('Recall maintain')
  local first = t.panel('1 of 4')
  t.contains('9 of 5 words', first)
  t.contains('Lives in Porto', first)
  t.contains('7 words · reviewed 40 days ago', first)
  t.press('d')
  t.contains('2 of 5 words', t.panel('2 of 4'))
  t.press('abp')
  t.contains('keep all 2 remaining', t.panel('3 of 4'))
  t.press('f')
  t.panel('Apply 4 decisions?')
  t.equal(before, t.records())

  t.press('y')
  local after = t.wait('the decisions', function()
    return t.records().tr0000000003.pinned and t.records()
  end)
  t.equal('- Prefers tabs ^tr0000000001\n', t.read(WORKING))
  t.contains('Lives in Porto', t.read('memory/registers/_inbox.md'))
  t.contains('Postgres', t.read(STACK))
  assert(after.tr0000000005.last_reviewed_at > before.tr0000000005.last_reviewed_at, 'not kept')

  vim.cmd('Recall maintain')
  t.wait_notice('Nothing to review')
end)

t.test('maintain can be discarded, or finished early', function()
  write_neglected_store()
  local before = t.records()
  vim.cmd('Recall maintain')
  t.panel('1 of 4')
  t.press('a<Esc>')
  t.equal(1, #vim.api.nvim_list_wins())

  vim.cmd('Recall maintain')
  t.panel('1 of 4')
  t.press('nsq')
  t.contains('Postgres', t.panel('Apply 1 decision?'))
  t.press('y')
  local after = t.wait('the snooze', function()
    return t.records().tr0000000003.snoozed_until and t.records()
  end)
  before.tr0000000003, after.tr0000000003 = nil, nil
  t.equal(before, after)
end)

t.test('maintain keeps decisions that were refused', function()
  write_neglected_store()
  t.write({ [ARCHIVE] = '# Archive\n' })
  local archive = t.open(ARCHIVE)
  t.press('oUnsaved<Esc>')
  vim.cmd('Recall maintain')
  t.panel('1 of 4')
  t.pick(function()
    t.press('afy')
  end, 'Cancel')

  vim.cmd('silent write')
  vim.cmd('Recall maintain')
  t.panel('Apply 4 decisions?')
  t.press('y')
  t.wait_notice('Archived 1')
  t.contains('Lives in Porto', t.text(archive))
end)

t.test('maintain passes on why it cannot start', function()
  t.write({ [WORKING] = '- No ID yet\n' })
  vim.cmd('Recall maintain')
  t.wait_notice('Run :Recall tag')
  t.equal(1, #vim.api.nvim_list_wins())
end)

t.test('status shows the store, or that there is none', function()
  vim.cmd('Recall status')
  t.contains('none at or above', t.panel('status'))
  t.press('q')

  write_store()
  t.write({ [STACK] = '- Postgres\n', ['~/.clacky/memories/tea.md'] = '---\ntopic: Tea\ndescription: Tea\n---\n' })
  vim.cmd('Recall status')
  local status = t.panel('status'):gsub(' +', ' ')
  for _, part in ipairs({
    'working 2 entries',
    'register 1 entry (1 untagged)',
    '1 entry has no ID',
    '5 of 1500 words',
    'Clacky 1 file',
    'Model off',
  }) do
    t.contains(part, (status:gsub('\n', ' ')))
  end
end)

t.test('a review that an unsaved file stops can save it and go on', function()
  write_neglected_store()
  t.write({ [ARCHIVE] = '# Archive\n' })
  t.open(ARCHIVE)
  t.press('oUnsaved<Esc>')
  vim.cmd('Recall maintain')
  t.panel('1 of 4')
  local _, prompt = t.pick(function()
    t.press('afy')
  end, 'Save and retry')
  t.contains('ARCHIVE.md', prompt)
  t.wait_notice('Kept 3')
  t.contains('Unsaved', t.read(ARCHIVE))
  t.contains('Lives in Porto', t.read(ARCHIVE))
end)

t.test("advice names the plugin's command, and a fix runs it", function()
  write_neglected_store()
  for path, code in pairs({ [WORKING] = 'over-budget', [STACK] = 'stale-entry' }) do
    t.open(path)
    local finding = t.wait_findings(code, 1)[1]
    t.contains('Run :Recall maintain', finding.message)
    t.act(finding.lnum + 1, '^Review')
    t.panel('1 of 4')
    t.press('<Esc>')
  end
end)
