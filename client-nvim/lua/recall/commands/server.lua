---`:Recall model`, `restart` and `log`.
local M = {}

local MODELS = { 'multilingual', 'default', 'off' }

---@async
---@param call recall.Call
function M.model(call)
  local name = call.text or require('recall.async').select(MODELS, 'Model for search by meaning', 'recall.model')
  local result = name and require('recall.request').execute('recall.model', { name = name })
  return result and require('recall.remedies').show(result)
end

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
