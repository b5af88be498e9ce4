local t = require('helpers')

local repository = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h')

---@param name string
---@return string
local function at(name)
  return vim.fs.normalize('~/' .. name)
end

t.test('the patterns know memory and its project, and pass over other Markdown', function()
  local paths = vim.json.decode(t.read(repository .. '/tests/editors/paths.json'))
  for _, name in ipairs(paths.existing) do
    t.write({ [at(name)] = '' })
  end
  for name, expected in pairs(paths.memory) do
    local memory = { top = expected.top and at(expected.top), in_store = expected.store or false }
    t.equal({ name, memory }, { name, require('recall.hosts').memory_at(at(name)) })
  end
  t.equal({}, vim.tbl_filter(require('recall.hosts').memory_at, vim.tbl_map(at, paths.other)))
end)

t.test('an index marks a moved folder, but neither the home nor the current project', function()
  t.write({ ['~/moved/MEMORY.md'] = '', ['~/MEMORY.md'] = '', ['MEMORY.md'] = '' })
  t.write({ ['~/synced/MEMORY.md'] = '', ['~/synced/.git'] = '' })
  local files = { at('moved/a.md'), at('moved/old/a.md'), at('synced/a.md'), at('docs/a.md'), vim.fs.abspath('a.md') }
  t.equal({ true, true, true, false, false }, vim.tbl_map(require('recall.hosts').is_under_index, files))
end)

t.test('a host or a tier that the data lacks is shown as it comes', function()
  local folder = { host = 'wren', name = 'team', path = '', exists = true, files = 0 }
  t.equal('wren (team)', require('recall.hosts').label(folder))
  local tiers = require('recall.hosts').tiers_of({ cold = 1, attic = 1, archive = 1, working = 1 })
  t.equal({ 'working', 'archive', 'attic', 'cold' }, tiers)
end)

t.test('a dead reference in a Serena memory is a finding', function()
  t.write({ ['.serena/memories/auth/login.md'] = 'See `mem:style`.\n\nAnd `mem:gone`.\n' })
  t.write({ ['.serena/memories/style.md'] = 'Tabs.\n' })
  t.open('.serena/memories/auth/login.md')
  t.equal(2, t.wait_findings('broken-link', 1)[1].lnum)
end)

t.test('status names the folder of an agent, and shows the notes', function()
  t.write({ ['.claude/agent-memory/reviewer/style.md'] = '' })
  t.write({ ['.claude/settings.json'] = '{"autoMemoryEnabled": false}' })
  vim.cmd('Recall status')
  local status = t.panel('status')
  t.contains("Claude Code's subagent (reviewer)  1 file", status)
  t.contains("turns Claude Code's memory off", status)
end)
