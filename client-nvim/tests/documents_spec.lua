-- Another program writes to a file, and Neovim does not reload its buffer.
local t = require('helpers')

local WORKING = 'CLAUDE.local.md'
local ARCHIVE = 'memory/archive/ARCHIVE.md'
local A = 'tr00000000a1'
local OLD = '- Budget is 4k ^' .. A
local NEW = '- Budget is 5k ^' .. A

local function open_budget()
  t.write({ [WORKING] = OLD .. '\n- Prefers tabs\n' })
  t.write_records({ [A] = 'working' })
  t.open(WORKING)
  t.wait_findings('untagged-entry', 1)
end

---@param query string
---@return string[]
local function found(query)
  local params = { command = 'recall.search', arguments = { { query = query } } }
  local hits = assert(t.attached():request_sync('workspace/executeCommand', params, 60000)).result.hits
  local texts = vim.tbl_map(function(hit)
    return hit.text
  end, hits)
  table.sort(texts)
  return texts
end

t.test('an unmodified buffer that is behind counts as its file, also after a restart', function()
  open_budget()
  t.write({ [WORKING] = NEW .. '\n- Prefers tabs\n- Ships on Tuesdays\n' })
  t.wait_findings('untagged-entry', 2)

  local before = t.attached().id
  vim.cmd('Recall restart')
  t.wait('a new server', function()
    return t.attached().id ~= before
  end)
  t.equal({ 'Budget is 5k' }, found('budget'))
  t.equal(OLD, t.lines()[1])

  t.act(1, '^Archive')
  t.wait_notice('rchived')
  vim.cmd('silent write')
  t.equal('# Archive\n\n' .. NEW .. '\n', t.read(ARCHIVE))
  t.equal('- Prefers tabs\n- Ships on Tuesdays\n', t.read(WORKING))
end)

t.test('a modified buffer that is behind is warned of, recalled with its file, and not written', function()
  open_budget()
  vim.api.nvim_buf_set_lines(0, -1, -1, true, { '- Typed quince' })
  t.wait_findings('untagged-entry', 2)
  local on_disk = OLD .. '\n- Prefers tabs\n- Appended quince\n'
  t.write({ [WORKING] = on_disk })
  t.wait_notice('saving would erase')
  t.wait_findings('changed-on-disk', 1)
  t.equal({ 'Appended quince', 'Typed quince' }, found('quince'))

  t.act(1, '^Archive')
  t.pick(t.settle, 'Cancel')
  t.wait_notice('has unsaved edits, and has changed on disk too')
  t.equal({ on_disk, OLD }, { t.read(WORKING), t.lines()[1] })
  t.equal(nil, vim.uv.fs_stat(ARCHIVE))

  vim.cmd('silent edit!')
  t.wait_findings('untagged-entry', 2)
  t.wait_findings('changed-on-disk', 0)
  t.equal({ 'Appended quince' }, found('quince'))
end)

t.test('a buffer that is behind a file with no final newline counts as that file', function()
  t.write({ [WORKING] = '- Plum' })
  t.open(WORKING)
  t.wait_findings('untagged-entry', 1)
  t.write({ [WORKING] = '- Plum\n- Quince' })
  t.wait_findings('untagged-entry', 2)
  t.equal({}, t.findings('changed-on-disk'))
end)

t.test('writing, undoing and typing on are no change on disk, however the file is saved', function()
  local saved = { lf = '- One\n', crlf = '- One\r\n', bare = '- One', bom = '\239\187\191- One\n', empty = '' }
  t.write({ [WORKING] = '' })
  for _, name in ipairs({ 'lf', 'crlf', 'bare', 'bom', 'empty', 'new' }) do
    for _, fix in ipairs({ true, false }) do
      local path = ('memory/registers/%s-%s.md'):format(name, fix)
      t.write({ [path] = saved[name] })
      t.open(path)
      vim.bo.fixendofline = fix
      t.press('Go- Quince<Esc>')
      vim.cmd('silent write')
      t.press('o- Plum<Esc>')
      t.equal({ { 'Quince' }, { 'Plum' } }, { found('quince'), found('plum') })
      t.press('uu')
      t.equal({ {}, {} }, { found('quince'), found('plum') })
      vim.cmd('silent write')
      t.equal({}, found('quince'))
    end
  end
  t.equal({}, t.notices)
end)

t.test('unsaved edits and a change on disk both survive a restart, and can be compared', function()
  open_budget()
  t.press('Go- Typed plum<Esc>')
  vim.cmd('silent write')
  t.press('o- Typed quince<Esc>')
  t.write({ [WORKING] = '- Added quince\n' .. t.read(WORKING) })
  t.contains(':Recall compare', t.wait_notice('saving would erase'))
  vim.cmd('Recall restart')
  t.wait_notice('Restarted')
  t.wait_findings('changed-on-disk', 1)
  t.equal({ 'Added quince', 'Typed quince' }, found('quince'))

  local rows = t.pick('Recall archive ' .. A, '^Compare')
  t.equal({ 'Compare CLAUDE.local.md with the file on disk', 'Cancel' }, rows)
  t.equal({ 2, true }, { vim.fn.tabpagenr(), vim.wo.diff })
  t.equal(t.read(WORKING), t.text(vim.fn.winbufnr(2)) .. '\n')
  t.press('ggdo<C-w>lq')
  t.settle()
  t.equal({ 1, 1, false }, { vim.fn.tabpagenr('$'), vim.fn.winnr('$'), vim.wo.diff })
  t.equal({ '- Added quince', '- Typed quince' }, { t.lines()[1], t.lines()[5] })
end)
