-- Buffers follow whatever the server writes, by whichever route.
local t = require('helpers')

local LOOSE = '---\nname: loose\ndescription: A topic without a line\ntype: user\n---\nWords.\n'

local function write_topics()
  return t.write_topics({
    cart = { 'How prices are rounded', 'Prices are rounded down. See [[tea]].' },
    tea = { 'Which teas the user likes', 'Oolong, without sugar.' },
  })
end

---@param buf integer
---@param path string
local function wait_for_name(buf, path)
  t.wait('the buffer to be ' .. path, function()
    return vim.api.nvim_buf_get_name(buf) == path and #vim.lsp.get_clients({ bufnr = buf }) == 1
  end)
end

---Every loaded buffer shows its file, so that `:wall` changes nothing.
local function check_in_step()
  t.idle()
  for _, info in ipairs(vim.fn.getbufinfo({ bufloaded = 1, buflisted = 1 })) do
    t.equal({ info.name, 0, t.read(info.name) }, { info.name, info.changed, t.text(info.bufnr) .. '\n' })
  end
end

local function undo()
  vim.cmd('Recall undo')
  t.panel('Undo in my project')
  t.press('y')
end

t.test('a rename and its undo take the buffer along, while a hidden index is behind the disk', function()
  local folder = write_topics()
  local index = t.open(folder .. '/MEMORY.md')
  t.open(folder .. '/cart.md')
  local topic = t.open(folder .. '/tea.md')
  t.write({ [folder .. '/MEMORY.md'] = t.read(folder .. '/MEMORY.md') .. '- Appended by an assistant\n' })
  t.press('2G$')
  vim.lsp.buf.rename('drinks')
  wait_for_name(topic, folder .. '/drinks.md')
  check_in_step()
  t.contains('(drinks.md) — Which teas the user likes\n- Appended', t.text(index))
  t.contains('[[drinks]]', t.read(folder .. '/cart.md'))
  t.equal({ topic, 2, 0 }, { vim.fn.bufnr(), vim.fn.line('.'), vim.fn.bufexists(folder .. '/tea.md') })
  vim.cmd('silent write')
  t.equal({ 'MEMORY.md', 'cart.md', 'drinks.md' }, t.markdown_in(folder))

  vim.cmd.buffer(index)
  undo()
  wait_for_name(topic, folder .. '/tea.md')
  check_in_step()
  t.equal({ 'MEMORY.md', 'cart.md', 'tea.md' }, t.markdown_in(folder))
  t.contains('[[tea]]', t.read(folder .. '/cart.md'))
end)

t.test('a rename at a link saves the file in hand, and opens no other', function()
  local folder = write_topics()
  t.open(folder .. '/cart.md')
  vim.fn.search('\\[\\[t', 'e')
  vim.lsp.buf.rename('drinks')
  t.wait_notice('Renamed')
  check_in_step()
  t.contains('[[drinks]]', t.text())
  t.contains('drinks.md', t.read(folder .. '/MEMORY.md'))
  t.equal(1, #vim.fn.getbufinfo({ buflisted = 1 }))
end)

t.test('a rename of a topic with unsaved edits keeps them', function()
  local folder = write_topics()
  local topic = t.open(folder .. '/tea.md')
  t.press('GoAnd sencha.<Esc>2G$')
  t.pick(function()
    vim.lsp.buf.rename('drinks')
  end, '^Save')
  wait_for_name(topic, folder .. '/drinks.md')
  check_in_step()
  t.contains('And sencha.', t.read(folder .. '/drinks.md'))
  t.equal({ 'MEMORY.md', 'cart.md', 'drinks.md' }, t.markdown_in(folder))
end)

t.test('a linking buffer with unsaved edits keeps them, and the user is asked', function()
  local folder = write_topics()
  local linking = t.open(folder .. '/cart.md')
  t.press('GoMine.<Esc>')
  t.open(folder .. '/tea.md')
  t.contains('cart.md', select(2, t.pick('Recall rename drinks', '^Leave')))
  t.contains('[[drinks]].\nMine.', t.text(linking))
  t.equal({ true }, { vim.bo[linking].modified, (t.read(folder .. '/cart.md'):find('Mine')) })
end)

t.test('a renamed buffer keeps its findings', function()
  local folder = t.write_topics({ tea = { 'Teas', 'See [the list](gone.md).' } })
  local topic = t.open(folder .. '/tea.md')
  t.wait_findings('broken-link', 1)
  vim.cmd('Recall rename drinks')
  wait_for_name(topic, folder .. '/drinks.md')
  t.idle()
  t.wait_findings('broken-link', 1)
end)

t.test('a refused rename says why and changes nothing', function()
  local folder = write_topics()
  local before = t.read(folder .. '/MEMORY.md')
  t.open(folder .. '/MEMORY.md')
  for _, name in ipairs({ 'cart', '../out' }) do
    vim.fn.search('(tea', 'e')
    vim.lsp.buf.rename(name)
    t.wait_notice(name)
    check_in_step()
    t.equal({ before, { 'MEMORY.md', 'cart.md', 'tea.md' } }, { t.text() .. '\n', t.markdown_in(folder) })
  end
end)

t.test('a hidden buffer follows its topic into the archive and back', function()
  local folder = write_topics()
  local topic = t.open(folder .. '/tea.md')
  t.open(folder .. '/MEMORY.md')
  vim.cmd('Recall archive ' .. folder .. '/tea.md')
  t.wait_notice('Archived')
  check_in_step()
  t.equal({ 'MEMORY.md', 'cart.md' }, t.markdown_in(folder))
  t.contains('Oolong', t.read(vim.api.nvim_buf_get_name(topic)))

  undo()
  wait_for_name(topic, folder .. '/tea.md')
  check_in_step()
end)

t.test('a buffer that was never loaded follows too', function()
  local folder = write_topics()
  vim.cmd.badd(folder .. '/tea.md')
  local topic = vim.fn.bufnr('tea.md')
  t.open(folder .. '/cart.md')
  vim.fn.search('\\[\\[t', 'e')
  vim.lsp.buf.rename('drinks')
  t.wait_notice('Renamed')
  t.equal(folder .. '/drinks.md', vim.api.nvim_buf_get_name(topic))
end)

t.test('a fix in a hidden buffer is saved, and no formatter runs', function()
  local folder = write_topics()
  t.write({ [folder .. '/loose.md'] = LOOSE })
  local index = t.open(folder .. '/MEMORY.md')
  vim.api.nvim_create_autocmd('BufWritePre', { buffer = index, command = '%s/^-/*/' })
  t.open(folder .. '/loose.md')
  t.act(t.wait_findings('not-in-index', 1)[1].lnum + 1, '^Add')
  t.wait('the save', function()
    return t.read(folder .. '/MEMORY.md'):find('\n- [loose](loose.md)', 1, true)
  end)
  t.equal(false, vim.bo[index].modified)
end)

t.test('a fix in a hidden buffer with changes of its own asks', function()
  local folder = write_topics()
  t.write({ [folder .. '/loose.md'] = LOOSE })
  t.open(folder .. '/MEMORY.md')
  t.press('O# Mine<Esc>')
  t.open(folder .. '/loose.md')
  t.act(t.wait_findings('not-in-index', 1)[1].lnum + 1, '^Add')
  local _, prompt = t.pick(function()
    t.equal(nil, t.read(folder .. '/MEMORY.md'):find('Mine'))
  end, '^Save')
  t.contains('MEMORY.md', prompt)
  t.contains('# Mine', t.read(folder .. '/MEMORY.md'))
  t.contains('loose.md', t.read(folder .. '/MEMORY.md'))
end)
