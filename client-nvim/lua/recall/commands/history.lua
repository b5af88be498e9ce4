---`:Recall history` and `:Recall restore`: the changes on record, ours and other programs'.
local async = require('recall.async')
local request = require('recall.request')
local say = require('recall.say')
local text = require('recall.text')
local write = require('recall.commands.write')

local M = {}

local KEYS = { { key = 'r', label = 'restore' }, { key = 'f', label = 'one file' }, { key = 'q', label = 'close' } }

---@param change { at: string }
---@return string
function M.time(change)
  return change.at:sub(1, 16):gsub('T', ' ') .. ' UTC'
end

---@async
---@param call recall.Call
---@param question string
---@return table? change
local function choose(call, question)
  local history = request.execute('recall.history', { root = call.root })
  if not history or #history.changes == 0 then
    return history and say.info(('No change to the memory%s is on record.'):format(call.where))
  end
  return async.select(history.changes, question:format(call.where), 'recall.history', function(change)
    local title = text.one_line(('%s: %s'):format(history.project, change.title))
    return ('%s  %s%s'):format(M.time(change), title, change.undone and ' (undone)' or '')
  end)
end

---Shows a change's differences, and offers to bring back what it took away.
---@async
---@param root? string
---@param id string
function M.show(root, id)
  local history = request.execute('recall.history', { root = root, change = id })
  local change = history and history.changes[1]
  local key = change and write.show(change.title, history.page, vim.list_slice(KEYS))
  if key == 'r' then
    write.run('recall.restore', { root = root, ref = id })
  elseif key == 'f' then
    local file = async.select(change.differences, 'Restore which file?', 'recall.restore', function(file)
      return ('%s (%s)'):format(text.one_line(file.name), file.change)
    end)
    return file and write.run('recall.restore', { root = root, ref = file.path, change = id })
  end
end

---@async
---@param call recall.Call
function M.history(call)
  local change = choose(call, 'Undo which change%s?')
  if change and change.by == 'recall-ls' then
    write.run('recall.undo', { root = call.root, change = change.id })
  elseif change then
    M.show(call.root, change.id)
  end
end

---@async
---@param call recall.Call
function M.restore(call)
  local typed = call.refs and table.concat(call.refs, ' ') or call.text
  if typed then
    local ref, change = typed:match('^(.-)%s+(' .. ('%x'):rep(13) .. ')$')
    return write.run('recall.restore', { root = call.root, ref = ref or typed, change = change })
  end
  local change = choose(call, 'Restore from which change%s?')
  return change and M.show(call.root, change.id)
end

return M
