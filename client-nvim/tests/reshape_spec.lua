local t = require('helpers')

local function write_topics()
  return t.write_topics({
    cart = { 'How prices are rounded', 'Prices are rounded up. See [[tea]].\n\n## Tax\n\nTax comes last.' },
    tea = { 'Which teas the user likes', 'Oolong, without sugar.' },
  })
end

t.test('merge asks which topic stays, and undo brings the other back', function()
  local folder = write_topics()
  local before = t.read(folder .. '/cart.md')
  t.open(folder .. '/tea.md')
  t.equal({ 'cart.md: How prices are rounded' }, (t.pick('Recall merge', 'cart')))
  t.contains('tea.md (removed)', t.apply())
  t.wait_notice('Merged tea.md into cart.md')
  t.equal({ 'MEMORY.md', 'cart.md' }, t.markdown_in(folder))
  t.contains('Oolong', t.read(folder .. '/cart.md'))

  vim.cmd('Recall undo')
  t.apply()
  t.wait('the undo', function()
    return vim.uv.fs_stat(folder .. '/tea.md') and t.read(folder .. '/cart.md') == before
  end)
end)

t.test('extract takes the section at the cursor', function()
  local folder = write_topics()
  local cart = t.open(folder .. '/cart.md')
  vim.fn.search('## Tax')
  vim.cmd('Recall extract vat')
  t.apply()
  t.wait_notice('Extracted vat.md')
  t.contains('[Tax](vat.md)', t.text(cart))
  t.contains('Tax comes last.', t.read(folder .. '/vat.md'))
end)

t.test('extract is a code action', function()
  local folder = write_topics()
  local cart = t.open(folder .. '/cart.md')
  vim.fn.search('## Tax')
  t.pick(vim.lsp.buf.code_action, 'Extract this section')
  t.apply()
  t.wait_notice('Extracted tax.md')
  t.contains('[Tax](tax.md)', t.text(cart))
end)
