-- With the real model. `tests/editors/test_neovim.py` puts it on disk first.
local t = require('helpers')

local function write_topics()
  t.write_topics({
    sam = { 'Health of the people we cook for', 'Sam is allergic to peanuts.' },
    deploys = { 'How we deploy to staging', 'Never on a Friday.' },
  })
end

t.test('a first recall finds by meaning', function()
  write_topics()
  vim.cmd('Recall topic who cannot eat nuts')
  t.wait_text('allergic to peanuts')
  t.equal('', vim.wo.winbar)
end)

t.test('a first search says that it is provisional, and the quickfix list refreshes', function()
  write_topics()
  vim.cmd('Recall! search who cannot eat nuts')
  t.wait_notice('search by meaning')
  t.contains('(by keywords only, so far)', vim.fn.getqflist({ title = 0 }).title)
  t.wait_text('allergic to peanuts')
  t.equal('Memories in my project for "who cannot eat nuts"', vim.fn.getqflist({ title = 0 }).title)
  t.equal(1, vim.fn.getqflist({ nr = '$' }).nr)
end)

t.test('a picker with provisional hits can wait for the final ones', function()
  write_topics()
  -- The clock runs so fast that no model loads in time.
  local now = vim.uv.now()
  vim.uv.now = function()
    now = now + 60000
    return now
  end
  local _, prompt = t.pick('Recall search who cannot eat nuts', '^Wait')
  t.contains('(by keywords only, so far)', prompt)
  _, prompt = t.pick(t.settle, 'peanuts')
  t.equal({ 'Memories in my project for "who cannot eat nuts"', 'sam.md' }, { prompt, vim.fn.expand('%:t') })
end)
