---The public interface. See `:help recall`.
local M = {}

---Sets the options. Calling it is optional, and calling it again replaces them.
---@param options? recall.Options
function M.setup(options)
  require('recall.config').set(options)
  if package.loaded['recall.session'] then
    require('recall.session').reconfigure()
  end
end

---Text for a status line, such as `memory: 2 problems`. Empty in a project without memory.
---@return string
function M.statusline()
  return require('recall.state').summary(vim.api.nvim_get_current_buf())
end

return M
