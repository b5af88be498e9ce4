local t = require('helpers')

local function enter()
  vim.cmd.doautocmd('VimEnter')
  t.idle()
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
  t.equal(nil, package.loaded['vim.lsp'])
  t.no_server()

  t.write({ [t.claude_folder() .. '/MEMORY.md'] = '' })
  vim.cmd.doautocmd('FocusGained')
  t.wait('the status', function()
    return vim.startswith(require('recall').statusline(), 'memory: ')
  end)
end)

t.test('autostart can be turned off', function()
  t.write({ ['CLAUDE.local.md'] = '- One\n' })
  vim.g.recall = { autostart = false }
  enter()
  t.no_server()
end)

t.test('a dead reference in a Serena memory is a finding', function()
  t.write({ ['.serena/memories/auth/login.md'] = 'See `mem:style`.\n\nAnd `mem:gone`.\n' })
  t.write({ ['.serena/memories/style.md'] = 'Tabs.\n' })
  t.open('.serena/memories/auth/login.md')
  t.equal(2, t.wait_findings('broken-link', 1)[1].lnum)
end)
