local t = require('helpers')

---Returns once the plugin has looked through every folder that it is going to.
local function enter()
  local scandir, pending = vim.uv.fs_scandir, 0
  vim.uv.fs_scandir = function(folder, on_listed)
    pending = pending + (on_listed and 1 or 0)
    return scandir(folder, on_listed and function(...)
      on_listed(...)
      vim.schedule(function()
        pending = pending - 1
      end)
    end)
  end
  vim.cmd.doautocmd('VimEnter')
  t.settle()
  t.wait('the search for stores', function()
    return pending == 0
  end)
  vim.uv.fs_scandir = scandir
end

---@param code string
---@param name string
local function wait_finding(code, name)
  t.wait(('%s in %s'):format(code, name), function()
    return vim.iter(vim.diagnostic.get()):any(function(found)
      return found.code == code and vim.endswith(vim.api.nvim_buf_get_name(found.bufnr), name)
    end)
  end)
end

---@param expected string
local function wait_status(expected)
  t.wait('the status ' .. expected, function()
    return require('recall').statusline() == expected
  end)
end

t.test("findings and status cover Claude Code's folder with no file open", function()
  t.write({ [t.claude_folder() .. '/MEMORY.md'] = '- [Gone](gone.md)\n', ['src/app.py'] = '' })
  vim.cmd('cd src | edit app.py')
  enter()
  wait_finding('broken-link', 'MEMORY.md')
  wait_status('memory: 1 problem')
  vim.cmd('Recall check')
  t.wait_text('gone.md')
  t.equal('quickfix', vim.bo.buftype)
end)

t.test('they cover stores in subfolders', function()
  t.write({ ['packages/a/CLAUDE.local.md'] = '- One\n', ['packages/b/memory/registers/b.md'] = '- Two\n' })
  enter()
  wait_finding('untagged-entry', 'a/CLAUDE.local.md')
  wait_finding('untagged-entry', 'registers/b.md')
  wait_status('memory: 2 problems')
end)

t.test('they cover a topic folder that is the current directory', function()
  t.write({ ['~/.claude/projects/-shop/memory/MEMORY.md'] = '- [Gone](gone.md)\n' })
  vim.cmd('cd ~/.claude/projects/-shop/memory')
  wait_finding('broken-link', 'MEMORY.md')
end)

t.test('they cover the memory of a linked worktree, whatever its path holds', function()
  t.write({ ['../茶 😀/.git/worktrees/w/commondir'] = '../..\n' })
  local main, here = assert(vim.uv.fs_realpath('../茶 😀')), assert(vim.uv.fs_realpath('.'))
  vim.fn.delete('.git', 'd')
  local key = vim.fs.dirname(main):gsub('[^%w]', '-') .. '-----'
  t.write({
    ['.git'] = ('gitdir: %s/.git/worktrees/w\n'):format(main),
    [main .. '/.git/worktrees/w/gitdir'] = here .. '/.git\n',
    ['~/.claude/projects/' .. key .. '/memory/MEMORY.md'] = '- [Gone](gone.md)\n',
  })
  enter()
  wait_finding('broken-link', 'MEMORY.md')
end)

t.test('they follow a change of directory', function()
  t.write({ ['CLAUDE.local.md'] = '- One\n', ['../other/CLAUDE.local.md'] = '- One\n- Two\n' })
  enter()
  wait_status('memory: 1 problem')
  vim.cmd('cd ../other')
  wait_status('memory: 2 problems')
end)

t.test('a project without memory gets no server and no notice', function()
  vim.fn.mkdir(t.claude_folder(), 'p')
  t.write({
    ['MEMORY.md'] = '- A bullet\n',
    ['src/memory/notes.md'] = '- A bullet\n',
    ['node_modules/x/CLAUDE.local.md'] = '- An entry\n',
    ['~/.clacky/memories/tea.md'] = 'Oolong\n',
    ['~/.claude/projects/-other/memory/MEMORY.md'] = '',
  })
  enter()
  t.equal({ {}, '' }, { t.notices, require('recall').statusline() })
  t.equal(nil, package.loaded['recall.client'])

  t.write({ [t.claude_folder() .. '/MEMORY.md'] = '' })
  vim.cmd.doautocmd('FocusGained')
  t.wait('the status', function()
    return vim.startswith(require('recall').statusline(), 'memory: ')
  end)
end)

t.test("neither a project's settings nor, outside git, a parent's memory starts the server", function()
  vim.fn.delete('.git', 'd')
  t.write({ [t.claude_folder() .. '/MEMORY.md'] = '', ['src/memory/.recall/config.toml'] = 'budget = 5\n' })
  vim.cmd('cd src')
  enter()
  t.equal(nil, package.loaded['recall.client'])

  t.write({ [t.claude_folder() .. '/MEMORY.md'] = '- [Gone](gone.md)\n' })
  enter()
  wait_status('memory: 1 problem')
end)

t.test('autostart can be turned off', function()
  t.write({ ['CLAUDE.local.md'] = '- One\n' })
  vim.g.recall = { autostart = false }
  enter()
  t.equal(nil, package.loaded['recall.client'])
end)

t.test('with two stores a write asks which, and a search covers both', function()
  t.write({
    ['packages/a/CLAUDE.local.md'] = '- Apples keep\n',
    ['packages/b/CLAUDE.local.md'] = '- Apples bruise\n',
    ['src/app.py'] = '',
  })
  local hits = t.pick('Recall search apples')
  table.sort(hits)
  t.equal(2, #hits)
  t.contains('b: CLAUDE.local.md', hits[1])
  vim.cmd.edit('src/app.py')
  t.equal(2, #t.pick('Recall search apples'))

  t.equal({ 'packages/a', 'packages/b' }, (t.pick('Recall tag', 'b$')))
  t.panel('preview')
  t.press('y')
  t.panel('complete')
  t.equal('- Apples bruise ^<id>\n', t.masked(t.read('packages/b/CLAUDE.local.md')))
  t.equal('- Apples keep\n', t.read('packages/a/CLAUDE.local.md'))
end)
