-- Two starts of one user's Neovim, with a hub that `tests/editors/test_neovim.py` runs.
local t = require('helpers')

local OFFER = ':Recall model multilingual downloads it'

t.test('is offered, and fails', function()
  t.write_topics({ deploy = { 'Deploy', vim.env.TEXT }, fila = { 'Fila', vim.env.TEXT } })
  vim.cmd.edit(vim.fn.fnameescape(t.claude_folder() .. '/deploy.md'))
  t.wait_notice(OFFER)
  vim.cmd('Recall model multilingual')
  t.wait_notice('the small model still works')
end)

t.test('is turned on', function()
  vim.cmd('Recall status')
  t.wait_text('mostly not in English')
  vim.cmd.close()
  t.pick('Recall model', 'multilingual')
  t.wait_notice('The model is now ibm-granite/')
  t.equal(nil, table.concat(t.notices):find(OFFER, 1, true))
  vim.cmd('Recall status')
  t.wait_text('downloaded  ibm-granite/')
end)
