---`:Recall compare`: a buffer beside its file on disk, in a tab page of their own. Also any two files.
local buffers = require('recall.buffers')
local page = require('recall.page')

local M = {}

---Returns when the user closes the comparison.
---@async
---@param call recall.Call
function M.compare(call)
  local buf = call.file and vim.fn.filereadable(call.file) == 1 and buffers.find(call.file)
  if not buf then
    return require('recall.say').error('Open a file that is on disk first.')
  end
  vim.cmd('silent! bwipeout ^recall://disk$')
  local disk = page.create('recall://disk')
  buffers.run_in(disk, 'silent noautocmd keepalt read ++edit ' .. vim.fn.fnameescape(call.file))
  vim.api.nvim_buf_set_lines(disk, 0, 1, true, {})
  vim.bo[disk].modifiable, vim.bo[disk].syntax = false, vim.bo[buf].syntax

  vim.cmd(('tab sbuffer %d | diffthis'):format(buf))
  local own = vim.api.nvim_get_current_win()
  vim.wo[own][0].winbar = '%#RecallMuted#Yours: copy in what to keep, and save'
  vim.cmd(('rightbelow vertical sbuffer %d | diffthis'):format(disk))
  page.set_bar(disk, { { 'On disk: `q` here ends the comparison', 'RecallMuted' } })
  vim.api.nvim_set_current_win(own)

  require('recall.async').await(function(done)
    vim.api.nvim_create_autocmd('BufWipeout', { buffer = disk, callback = vim.schedule_wrap(done) })
  end)
  if vim.api.nvim_win_is_valid(own) then
    vim.wo[own][0].winbar = ''
    pcall(vim.api.nvim_win_hide, own) -- It may be the last window by now.
  end
end

---Shows two files, such as an original and its conflict copy, in a tab page of their own.
---@param left string
---@param right string
function M.side_by_side(left, right)
  vim.cmd('tabedit ' .. vim.fn.fnameescape(left))
  vim.cmd('rightbelow vertical diffsplit ' .. vim.fn.fnameescape(right))
end

return M
