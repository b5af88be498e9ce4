---`:Recall restart` and `log`.
local M = {}

---@async
function M.restart()
  if require('recall.session').restart() then
    require('recall.say').info('Restarted.')
  end
end

function M.log()
  vim.cmd('tab sview + ' .. vim.fn.fnameescape(vim.lsp.log.get_filename()))
end

return M
