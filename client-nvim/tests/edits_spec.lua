local t = require('helpers')

local WORKING = 'CLAUDE.local.md'

---Tags the first entry, with `interfere` running between the server's planning its edit and Neovim's receiving it.
---@param interfere fun()
---@return lsp.ApplyWorkspaceEditResult answer Neovim's answer to that edit.
local function race(interfere)
  local client, answer, finished = t.attached(), nil, false
  local apply = client.handlers['workspace/applyEdit']
  client.handlers['workspace/applyEdit'] = function(...)
    if answer then
      return apply(...)
    end
    interfere()
    answer = apply(...)
    return answer
  end
  vim.api.nvim_create_autocmd('LspRequest', {
    callback = function(event)
      local request = event.data.request
      finished = finished or request.method == 'workspace/executeCommand' and request.type == 'complete'
    end,
  })
  t.wait_findings('untagged-entry', 1)
  t.act(1, '^Tag this')
  t.wait('the command to finish', function()
    return finished
  end)
  t.settle()
  return assert(answer, 'no edit came')
end

---The server may give up or plan again. Either way the new line is whole, and each record has its ID in the text.
---@param answer lsp.ApplyWorkspaceEditResult
local function check_refused(answer)
  t.equal({ applied = false, failureReason = 'it changed in the meantime' }, answer)
  t.equal('# A heading that came first', t.lines()[1])
  t.equal('- Prefers tabs', (t.lines()[2]:gsub(' %^' .. t.ID .. '$', '')))
  t.equal({ t.text():match(t.ID) }, vim.tbl_keys(t.records()))
end

t.test('a stale edit is refused on a freshly opened buffer', function()
  t.write({ [WORKING] = '- Prefers tabs\n' })
  local buf = t.open(WORKING)
  t.equal(0, vim.lsp.util.buf_versions[buf])
  local answer = race(function()
    vim.api.nvim_buf_set_lines(buf, 0, 0, true, { '# A heading that came first' })
  end)
  check_refused(answer)
end)

t.test('a stale edit is refused after the file was reloaded', function()
  t.write({ [WORKING] = '- Prefers tabs\n' })
  local buf = t.open(WORKING)
  local answer = race(function()
    t.write({ [WORKING] = '# A heading that came first\n- Prefers tabs\n' })
    vim.cmd('silent checktime ' .. buf)
  end)
  check_refused(answer)
end)

t.test('a stale edit is refused after the file was edited anew', function()
  t.write({ [WORKING] = '- Prefers tabs\n' })
  t.open(WORKING)
  local answer = race(function()
    t.write({ [WORKING] = '# A heading that came first\n- Prefers tabs\n' })
    vim.cmd('silent edit!')
  end)
  check_refused(answer)
end)

t.test('an edit to a locked buffer leaves no record, and says why', function()
  t.write({ [WORKING] = '- Prefers tabs\n' })
  t.open(WORKING)
  local answer = race(function()
    vim.bo.modifiable = false
  end)
  t.equal(false, answer.applied)
  t.wait_notice('modifiable')
  t.equal('- Prefers tabs', t.text())
  t.equal({}, t.records())
end)

t.test('an edit is refused where Neovim and the server count lines differently', function()
  t.write({ [WORKING] = '- Prefers tabs\r\rSome prose\r' })
  t.open(WORKING)
  t.equal(false, race(function() end).applied)
  t.wait_notice('++ff=mac')
  t.equal('- Prefers tabs\r\rSome prose\r', t.text())

  vim.cmd('silent edit ++ff=mac')
  t.attached()
  t.act(1, '^Tag this')
  t.wait('the record', function()
    return next(t.records())
  end)
  vim.cmd('silent write')
  t.equal('- Prefers tabs ^<id>\r\rSome prose\r', t.masked(t.read(WORKING)))
end)
