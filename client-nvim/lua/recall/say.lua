---Notifications.
local M = {}

---@param level integer
---@return fun(message: string)
local function at(level)
  return function(message)
    local lines = require('recall.text').lines(message)
    vim.notify('recall: ' .. table.concat(lines, '\n'), level, { title = 'recall' })
  end
end

M.info = at(vim.log.levels.INFO)
M.warn = at(vim.log.levels.WARN)
M.error = at(vim.log.levels.ERROR)

return M
