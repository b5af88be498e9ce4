---`:Recall merge` and `:Recall extract`.
local async = require('recall.async')
local memories = require('recall.commands.memories')
local request = require('recall.request')
local say = require('recall.say')
local text = require('recall.text')
local write = require('recall.commands.write')

local M = {}

---@async
---@param call recall.Call
---@param path string
---@return string? path Another topic of its folder.
local function choose_other(call, path)
  local memory, others = request.execute('recall.memory', { root = call.root }), {}
  for _, folder in ipairs(memory and memory.folders or {}) do
    local rest = vim.tbl_filter(function(file)
      return vim.uv.fs_realpath(file.path) ~= vim.uv.fs_realpath(path)
    end, folder.files)
    others = #rest < #folder.files and rest or others
  end
  others = vim.tbl_filter(function(file)
    return vim.list_contains(file.actions, 'merge')
  end, others)
  if #others == 0 then
    return memory and say.info('That folder has no other topic to merge into.')
  end
  local prompt = ('Merge %s into which topic%s?'):format(text.name(path), call.where)
  local chosen = async.select(others, prompt, 'recall.merge', function(file)
    return text.one_line(file.description and ('%s: %s'):format(file.name, file.description) or file.name)
  end)
  return chosen and chosen.path
end

---@async
---@param call recall.Call
function M.merge(call)
  local path = memories.current_topic(call)
  local into = path and (call.text or choose_other(call, path))
  return into and write.run('recall.merge', { root = call.root, refs = { path }, into = into })
end

---@async
---@param call recall.Call
function M.extract(call)
  local path = memories.current_topic(call)
  local name = not call.from and call.text or nil
  return path and write.run('recall.extract', { root = call.root, path = path, line = call.line, name = name })
end

return M
