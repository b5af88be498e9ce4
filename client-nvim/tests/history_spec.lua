local t = require('helpers')

---@return string folder
---@return string tea The topic's text.
local function delete_tea()
  local folder = t.write_topics({
    cart = { 'How prices are rounded', 'Half up.' },
    tea = { 'Which teas the user likes', 'Oolong, without sugar.' },
  })
  local tea = t.read(folder .. '/tea.md')
  vim.cmd('Recall browse')
  t.wait_text('Which teas')
  t.wait('the kept versions', function()
    return vim.fn.glob(vim.env.RECALL_STATE_DIR .. '/journal/*.seen') ~= ''
  end)
  os.remove(folder .. '/tea.md')
  t.wait_text('Another program deleted tea.md')
  return folder, tea
end

t.test("the view lists another program's change, shows its differences and restores it", function()
  local folder, tea = delete_tea()
  t.go_to('Another program deleted')
  t.press('<CR>')
  t.contains('- Oolong, without sugar.', t.panel('Another program deleted tea.md'))
  t.press('r')
  t.contains('tea.md (new)', t.panel('Restore'))
  t.apply()
  t.equal(tea, t.read(folder .. '/tea.md'))
end)

t.test('history restores one file of a change, and restore takes a name', function()
  local folder, tea = delete_tea()
  t.pick('Recall history', 'Another program')
  t.panel('Another program')
  t.pick(function()
    t.press('f')
  end, 'tea.md')
  t.panel('Restore')
  t.press('c')
  t.equal(nil, (vim.uv.fs_stat(folder .. '/tea.md')))
  vim.cmd('Recall restore tea')
  t.apply()
  t.equal(tea, t.read(folder .. '/tea.md'))
end)
