---Finds the store that a command is meant for, in a project that has them in subfolders.
local text = require('recall.text')

local M = {}

---Asks only if there are several, and the current file is in none of them.
---@param call recall.Call
---@param run fun(root: string)
---@param any_folder? boolean Whether the project's topic folders will do as well.
function M.choose(call, run, any_folder)
  if call.in_memory then
    return run(call.root)
  end
  require('recall.client').execute('recall.memory', { root = call.root }, function(memory)
    local roots, has_own = {}, false
    for _, folder in ipairs(memory.folders) do
      local is_below = (vim.fs.relpath(call.root, folder.path) or '.') ~= '.'
      roots[#roots + 1] = folder.store and is_below and folder.path or nil
      has_own = has_own or (folder.store and not is_below) or (any_folder and not folder.store)
    end
    if has_own or #roots == 0 then
      table.insert(roots, 1, call.root)
    end
    if #roots == 1 then
      return run(roots[1])
    end
    local function row(root)
      return root == call.root and 'the project itself' or text.one_line(vim.fs.relpath(call.root, root))
    end
    vim.ui.select(roots, { prompt = 'Whose memory?', kind = 'recall.store', format_item = row }, function(root)
      if root then
        run(root)
      end
    end)
  end)
end

return M
