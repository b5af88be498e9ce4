-- Each step is a new Neovim with no `recall` on PATH. `test_neovim.py` runs them in order, in one home.
local t = require('helpers')

local INSTALL_MS = 900000

local data = vim.fs.joinpath(vim.fn.stdpath('data') --[[@as string]], 'recall')

---@return string[]
local function environments()
  return vim
    .iter(vim.fs.dir(data))
    :map(function(name)
      return vim.fs.joinpath(data, name)
    end)
    :totable()
end

t.test('quit during an install', function()
  t.equal('', vim.fn.exepath('recall'))
  local before = environments()
  vim.cmd('Recall install')
  vim.cmd('Recall install')
  t.wait_notice('being installed already')
  t.wait('a half-built environment', function()
    return vim.iter(environments()):any(function(folder)
      return not vim.list_contains(before, folder) and vim.uv.fs_stat(folder .. '/pyvenv.cfg') ~= nil
    end)
  end)
end)

t.test('install and use', function()
  t.write({ ['CLAUDE.local.md'] = '- Prefers tabs\n' })
  vim.cmd.edit('CLAUDE.local.md')
  t.wait_notice('The server is not installed. Run :Recall install')
  vim.cmd('Recall install')
  t.wait_notice('Installing the server')
  t.equal('recall: The server is installed.', t.wait_notice('recall: ', INSTALL_MS))
  t.equal(1, #environments())

  t.wait_findings('untagged-entry', 1)
  t.act(1, '^Tag this')
  t.wait('the ID and its record', function()
    return t.records()[t.text():match(t.ID)]
  end)
  t.contains('Prefers tabs', t.pick('Recall search tabs')[1])
end)

t.test('run the updated server', function()
  t.open('CLAUDE.local.md')
  t.equal('99.0.0', t.attached().server_info.version)
  t.equal({}, t.notices)
end)

t.test('keep working when the requirements change and an install fails', function()
  t.open('CLAUDE.local.md')
  t.wait_notice('the server needs other packages')
  vim.cmd('Recall install')
  t.wait_notice('pip could not install the server', INSTALL_MS)
  t.equal(1, #environments())
  vim.cmd('Recall restart')
  t.wait_notice('Restarted')
  t.contains('Prefers tabs', t.pick('Recall search tabs')[1])
end)
