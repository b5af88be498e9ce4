local t = require('helpers')

---@param code string
---@param title string
local function fix(code, title)
  t.act(t.wait_findings(code, 1)[1].lnum + 1, title)
  t.wait_findings(code, 0)
end

t.test('a Claude Code topic file outside the workspace gets findings and fixes', function()
  local folder = t.claude_folder()
  local header = '---\r\nname: Release 😀\r\ndescription: %s\r\ntype: project\r\n---\r\nRoll back first.\r\n'
  t.write({ [folder .. '/MEMORY.md'] = '# Memory\n', [folder .. '/release.md'] = header:format('broke in release #4') })
  local index = t.open(folder .. '/MEMORY.md')
  t.open(folder .. '/release.md')

  fix('cut-value', '^Quote')
  vim.cmd('silent write')
  t.equal(header:format('"broke in release #4"'), t.read(folder .. '/release.md'))
  fix('not-in-index', '^Add')
  t.contains('(release.md)', t.text(index))
end)

t.test('a conflict copy is compared with its original, and merged after a preview', function()
  local folder, tea = t.claude_folder(), '---\nname: tea\ndescription: Teas\ntype: user\n---\nOolong.\n'
  local original, copy = folder .. '/tea.md', folder .. '/tea (conflicted copy).md'
  t.write({ [folder .. '/MEMORY.md'] = '- [Tea](tea.md)\n', [original] = tea, [copy] = tea .. 'Assam.\n' })
  t.open(copy)
  t.wait_findings('sync-conflict', 1)
  t.act(1, '^Compare')
  t.wait('the comparison', function()
    return vim.wo.diff and #vim.api.nvim_tabpage_list_wins(0) == 2
  end)
  t.act(1, '^Merge')
  t.apply()
  t.wait('the copy to go', function()
    return not vim.uv.fs_stat(copy)
  end)
  t.equal(tea .. 'Assam.\n', t.read(original))
end)

t.test('a Clacky file outside the workspace gets a finding and its fix', function()
  local path, header = '~/.clacky/memories/tea.md', '---\ntopic: Tea\ndescription: Teas\nupdated_at: %s\n---\nOolong.\n'
  t.write({ [path] = header:format('2026-03-01') })
  t.open(path)
  fix('host-ignores-header', '^Quote')
  vim.cmd('silent write')
  t.equal(header:format('"2026-03-01"'), t.read(path))
end)

t.test('a Clacky file with a BOM is saved without it', function()
  local path, content = '~/.clacky/memories/tea.md', '---\ntopic: Tea\ndescription: Teas\n---\nOolong.\n'
  t.write({ [path] = '\239\187\191' .. content })
  t.open(path)
  fix('host-ignores-header', 'BOM')
  t.wait('the buffer to follow', function()
    return not vim.bo.bomb
  end)
  vim.cmd('silent write')
  t.equal(content, t.read(path))
end)

t.test('topic folders in other places are recognised', function()
  local broken = '---\nname: A\ntopic: A\ndescription: Deploys: ask first\n---\n'
  vim.env.CLAUDE_CONFIG_DIR = vim.fs.normalize('~/work')
  require('recall').setup({ settings = { memories = { '~/notes' } } })
  t.write({ ['~/work/settings.json'] = '{"autoMemoryDirectory": "~/moved"}', ['~/moved/MEMORY.md'] = '' })
  for _, folder in ipairs({ '~/notes', '~/moved', '~/work/projects/other/memory', '.claude/memory' }) do
    t.write({ [folder .. '/a.md'] = broken })
    t.open(folder .. '/a.md')
    t.wait_findings('invalid-frontmatter', 1)
  end
end)

t.test('folder opens the memory folder, and asks when there are several', function()
  vim.cmd('Recall folder')
  t.wait_notice('no memory folder yet')

  t.write({ [t.claude_folder() .. '/MEMORY.md'] = '' })
  vim.cmd('Recall folder')
  t.wait('the folder', function()
    return vim.uv.fs_realpath(vim.api.nvim_buf_get_name(0)) == vim.uv.fs_realpath(t.claude_folder())
  end)

  t.write({ ['~/.clacky/memories/tea.md'] = '' })
  local rows = t.pick('Recall folder', '^Clacky')
  t.contains('Claude Code', rows[1])
  t.equal(vim.uv.fs_realpath(vim.fs.normalize('~/.clacky/memories')), vim.uv.fs_realpath(vim.api.nvim_buf_get_name(0)))
end)
