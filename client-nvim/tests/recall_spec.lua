local t = require('helpers')

local function write_memories()
  t.write({
    ['CLAUDE.local.md'] = '# Me\n\n- Prefers tabs\n',
    ['memory/registers/the %stack #1.md'] = '# Stack\n\n## Database\n\n- Postgres 16 in production ^tr0a1b2c3d4e\n',
    ['memory/archive/ARCHIVE.md'] = '# Archive\n\n- Postgres 12 in production ^tr1111111111\n',
    ['~/.clacky/memories/deploys.md'] = '---\ntopic: Deploys\ndescription: How we deploy\n---\nNever on a Friday.\n',
    ['src/app.py'] = 'print("postgres tabs")\n',
  })
end

local function wait_for_answer()
  t.wait('the answer', function()
    return vim.api.nvim_buf_get_name(0) == 'recall://topic'
  end)
end

t.test('search works from a source file and jumps to the hit', function()
  write_memories()
  vim.cmd.edit('src/app.py')
  local source = vim.api.nvim_get_current_buf()
  local rows = t.pick('Recall search postgres production', 'Postgres 16')
  t.equal(2, #rows)
  t.contains('the %stack #1.md › Database', rows[1])
  t.contains('[archived] Postgres 12', rows[2])
  t.equal('memory/registers/the %stack #1.md', t.current_file())
  t.equal(5, vim.fn.line('.'))
  t.attached()
  t.equal({}, vim.lsp.get_clients({ bufnr = source }))
end)

t.test('search works from an empty buffer, and with a bang fills the quickfix list', function()
  write_memories()
  for _, command in ipairs({ 'Recall! search friday', 'Recall search! friday' }) do
    vim.cmd(command)
    t.wait('the quickfix window', function()
      return vim.bo.buftype == 'quickfix'
    end)
    t.equal(1, #vim.fn.getqflist())
    vim.cmd('cclose | silent cfirst')
    t.equal('Never on a Friday.', vim.api.nvim_get_current_line())
  end
end)

t.test('search sees unsaved text, and takes a selection or asks', function()
  write_memories()
  t.open('CLAUDE.local.md')
  t.press('Go- Drinks oolong<Esc>')
  local rows, prompt = t.pick(function()
    t.press('viw:Recall search<CR>')
  end)
  t.equal('Memories in my project for "oolong"', prompt)
  t.contains('Drinks oolong', rows[1])

  t.answer('zeppelin | "%"')
  vim.cmd('Recall search')
  t.wait_notice('Nothing found for "zeppelin | "%""')
end)

t.test('search from a topic file still covers the project', function()
  write_memories()
  t.open('~/.clacky/memories/deploys.md')
  t.contains('Prefers tabs', t.pick('Recall search tabs')[1])
end)

t.test('a topic opens in one read-only scratch buffer', function()
  write_memories()
  vim.cmd.edit('src/app.py')
  vim.cmd('Recall topic how we deploy')
  wait_for_answer()
  t.equal('## Recalled Memories: how we deploy', t.lines()[1])
  t.contains('### Deploys', t.text())
  t.contains('Never on a Friday.', t.text())
  t.equal({ 'nofile', 'markdown', false }, { vim.bo.buftype, vim.bo.filetype, vim.bo.modifiable })
  t.equal({}, vim.lsp.get_clients({ bufnr = 0 }))

  vim.cmd('Recall topic zeppelin')
  t.wait('the second answer', function()
    return t.text() == 'No relevant memories found for: zeppelin'
  end)
  t.equal(2, #vim.api.nvim_list_wins())
  t.press('q')
  t.equal({ 1, 'src/app.py' }, { #vim.api.nvim_list_wins(), t.current_file() })
end)

t.test('a provisional answer for a task is refreshed', function()
  write_memories()
  t.open('CLAUDE.local.md')
  local client, is_ready = t.attached(), false
  local request = client.request
  function client.request(self, method, params, on_answer, ...)
    local function as_if_loading(err, result)
      on_answer(err, vim.tbl_extend('force', result, { provisional = true, notice = 'Not yet.' }))
    end
    return request(
      self,
      method,
      params,
      params.command == 'recall.topic' and not is_ready and as_if_loading or on_answer,
      ...
    )
  end
  vim.cmd('Recall topic how we deploy')
  wait_for_answer()
  t.contains('Not yet.', vim.wo.winbar)
  is_ready = true
  t.wait('the final answer', function()
    return vim.wo.winbar:find('turned off')
  end)
end)

t.test('memory text stays text', function()
  local body = 'Deploy \27[2J\7 in red\194\155.\n\nvim: set shiftwidth=7 :\n'
  t.write({ ['~/.clacky/memories/deploys.md'] = '---\ntopic: Deploys\ndescription: How we deploy\n---\n' .. body })
  vim.go.modeline, vim.bo.modeline = true, true
  for _, row in ipairs((t.pick('Recall search deploy red'))) do
    t.equal(nil, row:find('%c') or row:find('\194\155'))
  end

  vim.cmd('Recall topic how we deploy')
  wait_for_answer()
  t.contains('vim: set shiftwidth=7 :', t.text())
  vim.cmd('doautocmd BufEnter | doautocmd FileType')
  assert(vim.bo.shiftwidth ~= 7, 'the modeline ran')
  t.equal(nil, t.text():find('\27'))
end)
