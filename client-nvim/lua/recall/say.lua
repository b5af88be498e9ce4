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

---@type table<string, true>
local warned = {}

---Warns of something that every file opened would bring up again.
---@param message string
function M.once(message)
  if not warned[message] then
    warned[message] = true
    M.warn(message)
  end
end

---On one screen line, so that Neovim does not wait for Enter.
---@param message string
function M.brief(message)
  M.info(require('recall.text').shorten(message, math.max(vim.v.echospace - #'recall: ', 40)))
end

return M
