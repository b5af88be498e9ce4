---`:Recall check`: the findings of all the workspace's memory, in the quickfix list.
local M = {}

local PUBLISH_MS = 3000

---@param file table
---@return boolean
local function is_published(file)
  return #file.findings == 0 or #vim.diagnostic.get(vim.fn.bufadd(file.path)) > 0
end

---@async
function M.check()
  local memory = require('recall.request').execute('recall.memory', {})
  if not memory then
    return
  end
  -- A server that has just started may still be publishing.
  vim.wait(PUBLISH_MS, function()
    return vim.iter(memory.folders):all(function(folder)
      return vim.iter(folder.files):all(is_published)
    end)
  end, 50)
  local items = vim.diagnostic.toqflist(vim.tbl_filter(function(diagnostic)
    return diagnostic.source == 'recall'
  end, vim.diagnostic.get()))
  if #items == 0 then
    return require('recall.say').info(#memory.folders > 0 and 'No findings.' or 'This project has no memory yet.')
  end
  vim.fn.setqflist({}, ' ', { title = 'Findings in memory', items = items })
  vim.cmd('botright copen')
end

return M
