---`:Recall check`: the findings of all the project's memory, in the quickfix list.
local M = {}

local PUBLISH_MS = 3000

---@return vim.Diagnostic[]
local function findings()
  return vim.tbl_filter(function(diagnostic)
    return diagnostic.source == 'recall'
  end, vim.diagnostic.get())
end

---@param call recall.Call
function M.run(call)
  require('recall.client').execute('recall.memory', { root = call.root }, function(memory)
    -- A server that has just started may still be publishing.
    local function is_published(file)
      return #file.findings == 0 or #vim.diagnostic.get(vim.uri_to_bufnr(vim.uri_from_fname(file.path))) > 0
    end
    vim.wait(PUBLISH_MS, function()
      return vim.iter(memory.folders):all(function(folder)
        return vim.iter(folder.files):all(is_published)
      end)
    end, 50)
    local items = vim.diagnostic.toqflist(findings())
    if #items == 0 then
      return require('recall.say').info(#memory.folders > 0 and 'No findings.' or 'This project has no memory yet.')
    end
    vim.fn.setqflist({}, ' ', { title = 'Findings in memory', items = items })
    vim.cmd('botright copen')
  end)
end

return M
