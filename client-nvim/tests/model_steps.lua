-- With the real model. `tests/editors/test_neovim.py` puts it on disk first.
local t = require('helpers')

local function ask()
  t.write_topics({
    sam = { 'Health of the people we cook for', 'Sam is allergic to peanuts.' },
    deploys = { 'How we deploy to staging', 'Never on a Friday.' },
  })
  vim.cmd('Recall topic who cannot eat nuts')
end

t.test('a first recall finds by meaning', function()
  ask()
  t.wait_text('allergic to peanuts')
  t.equal('', vim.wo.winbar)
end)

t.test('an answer by keywords says so, and is refreshed', function()
  require('recall').setup({ settings = { model = 'off' } })
  ask()
  t.wait_text('No relevant memories')
  t.contains('by keywords only', vim.wo.winbar)
  require('recall').setup({ settings = { model = vim.env.MODEL } })
  t.wait('the model, which loads on a recall', function()
    t.pick('Recall search peanuts')
    return require('recall.state').mode() == 'hybrid'
  end)
  t.wait_text('allergic to peanuts')
  t.equal('', vim.wo.winbar)
end)
