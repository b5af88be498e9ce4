local t = require('helpers')

local WORKING, STACK, ARCHIVE = 'CLAUDE.local.md', 'memory/registers/stack.md', 'memory/archive/ARCHIVE.md'
local TABS, PORTO = 'tr0000000001', 'tr0000000002'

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

---@return string step The first.
local function start()
  vim.cmd('Recall maintain')
  return t.panel('Review in my project')
end

t.test('it shows what the decisions free, and writes after a last yes', function()
  write_neglected_store()
  local before = t.records()
  local first = start()
  t.panel('1 of 4')
  t.contains('9 of 5 words', first)
  t.contains('Lives in Porto', first)
  t.press('d')
  t.contains('2 after these decisions', t.panel('2 of 4'))
  -- Keys that are typed ahead go to the steps.
  t.press('abp')
  t.contains('Keep all 2', t.panel('3 of 4'))
  t.press('f')
  t.wait_text('Apply 4 decisions?')
  t.equal(before, t.records())

  t.press('y')
  t.idle()
  t.equal({ true, 1 }, { t.records().tr0000000003.pinned, #vim.api.nvim_list_wins() })
  t.equal('- Prefers tabs ^tr0000000001\n', t.read(WORKING))
  t.contains('Lives in Porto', t.read('memory/registers/_inbox.md'))
  assert(t.records().tr0000000005.last_reviewed_at > before.tr0000000005.last_reviewed_at, 'not kept')

  vim.cmd('Recall maintain')
  t.wait_notice('Nothing needs a review')
end)

t.test('leaving it asks before any decision is dropped', function()
  write_neglected_store()
  local before = t.records()
  start()
  t.press('a<Esc>')
  t.wait_text('Apply 1 decision?')
  t.press('<Esc>')
  t.wait_text('Discard your 1 decision?')
  t.press('<C-c>')
  t.wait_text('Apply 1 decision?')
  vim.cmd.close()
  t.wait_text('Discard your 1 decision?')
  t.press('c')
  t.idle()
  t.equal({ before, 1 }, { t.records(), #vim.api.nvim_list_wins() })
end)

t.test('history names an entry by its words', function()
  write_neglected_store()
  start()
  t.press('aqy')
  t.wait_notice('Archived')
  t.contains('Lives in Porto', t.pick('Recall history')[1])
end)

t.test('a refusal keeps the decisions, and can save the file and go on', function()
  write_neglected_store()
  t.write({ [ARCHIVE] = '# Archive\n' })
  local archive = t.open(ARCHIVE)
  t.press('oUnsaved<Esc>')
  start()
  t.pick(function()
    t.press('afy')
  end, 'Cancel')
  t.wait_notice('unsaved')
  t.wait_text('Apply 4 decisions?')
  t.pick(function()
    t.press('y')
  end, '^Save ARCHIVE.md')
  t.wait_notice('Kept 3')
  t.contains('Unsaved', t.read(ARCHIVE))
  t.contains('Lives in Porto', t.text(archive))
end)

t.test('it offers to tag an entry that has no ID, and then goes on', function()
  write_neglected_store()
  t.write({ [STACK] = t.read(STACK) .. '- No ID yet\n' })
  t.contains('Tag them first', start())
  t.press('tc')
  t.wait_text('Tag them first')
  t.press('t')
  t.contains('No ID yet', t.apply())
  t.wait_text('Tagged: 1')
  t.contains('- No ID yet ^<id>', t.masked(t.read(STACK)))
  t.press('q')
  t.panel('1 of 4')
end)

t.test('it walks topics too', function()
  local long = ('and so on, '):rep(2000) .. 'to the end'
  local index = t.write_topics({ apples = { 'Apples', 'Keep.' }, pears = { 'Pears', 'Bruise.' } }) .. '/MEMORY.md'
  t.write({ [index] = ('- [a](apples.md) — %s\n- [p](pears.md) — %s\n'):format(long, long) })
  local before = #t.read(index)
  t.contains('Trim for all 2 like it', start())
  t.equal(vim.fn.line('$'), vim.fn.line('w$'))
  t.press('fy')
  t.wait('the shorter index', function()
    return #t.read(index) < before - 200
  end)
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
    t.wait_notice('Nothing was written')
  end
end)
