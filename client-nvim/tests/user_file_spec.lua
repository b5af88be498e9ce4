local t = require('helpers')

local FILE = vim.env.RECALL_CONFIG_DIR .. '/config.toml'
local BROKEN = '---\nname: A\ntopic: A\ndescription: Deploys: ask first\n---\n'

---@param path string
local function edit(path)
  vim.cmd.edit(vim.fn.fnameescape(vim.fs.normalize(path)))
  t.idle()
end

t.test('its folders start the server, and are listed and attached', function()
  vim.env.RECALL_CONFIG_DIR = nil
  t.write({
    [vim.env.XDG_CONFIG_HOME .. '/recall-ls/config.toml'] = '\239\187\191memories = [\n  "~/notes",\n]\n',
    ['~/notes/tea.md'] = BROKEN,
    ['README.md'] = '',
  })
  vim.cmd.doautocmd('VimEnter')
  t.wait('the status', function()
    return require('recall').statusline():find('problem')
  end)
  t.open('~/notes/tea.md')
  t.wait_findings('invalid-frontmatter', 1)
  edit('README.md')
  t.equal({}, vim.lsp.get_clients({ bufnr = 0 }))
  vim.cmd('Recall browse')
  t.wait_text('~/notes')
end)

t.test('a file in one of them is attached outside any project', function()
  t.write({ [FILE] = 'memories = ["notes"]\n', [vim.fs.dirname(FILE) .. '/notes/tea.md'] = BROKEN })
  vim.cmd('noautocmd cd ~')
  t.open(vim.fs.dirname(FILE) .. '/notes/tea.md')
  t.wait_findings('invalid-frontmatter', 1)
end)

t.test('an edit takes effect without a restart, whichever program makes it', function()
  t.write({ [FILE] = '# memories = ["~/notes"]\n', ['~/notes/tea.md'] = BROKEN, ['~/more/lunch.md'] = BROKEN })
  edit('~/notes/tea.md')
  t.no_server()
  edit(FILE)
  t.press('xx')
  vim.cmd('silent write | buffer tea.md')
  local first = t.attached()
  t.wait_findings('invalid-frontmatter', 1)

  edit('~/more/lunch.md')
  t.equal({}, vim.lsp.get_clients({ bufnr = 0 }))
  t.write({ [FILE] = 'memories = ["~/more"]\n' })
  t.equal(first.id, t.attached().id)
  t.act(t.wait_findings('invalid-frontmatter', 1)[1].lnum + 1, '^Quote')
  t.wait_findings('invalid-frontmatter', 0)
end)

t.test("the editor's setting wins, until it is taken away", function()
  t.write({ [FILE] = 'memories = ["~/notes"]\n', ['~/notes/tea.md'] = BROKEN, ['~/own/lunch.md'] = BROKEN })
  require('recall').setup({ settings = { memories = { '~/own' } } })
  edit('~/notes/tea.md')
  t.equal(0, #vim.lsp.get_clients({ bufnr = 0 }))
  vim.cmd('Recall browse')
  t.wait_text('~/own')
  t.equal(nil, t.text():find('~/notes', 1, true))

  require('recall').setup({})
  t.wait_text('~/notes')
  vim.cmd('close')
  t.attached()
  t.wait_findings('invalid-frontmatter', 1)
end)
