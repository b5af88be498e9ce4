---The subcommands that write. Each gathers its arguments, and `write` does the rest.
local async = require('recall.async')
local request = require('recall.request')
local say = require('recall.say')
local text = require('recall.text')
local write = require('recall.commands.write')

local M = {}

---Text that the user typed and the server did not save. The next prompt starts with it.
---@type string?
local draft

---@param call recall.Call
---@return string? path
function M.current_topic(call)
  local buf = call.file and require('recall.buffers').find(call.file)
  if buf and #vim.lsp.get_clients({ name = 'recall', bufnr = buf }) > 0 then
    return call.file
  end
  say.error('Open a topic first, or choose one in :Recall browse')
end

---@param call recall.Call
---@return string[]? refs Those that it was given, or else the current topic.
local function refs(call)
  -- Advice quotes a path for a shell.
  local typed = call.text and (call.text:match("^'(.*)'$") or call.text:match('^"(.*)"$') or call.text)
  local ref = not call.refs and (typed or M.current_topic(call))
  return call.refs or ref and { ref } or nil
end

---@param result table
local function tell_remembered(result)
  local closest = result.closest
  if closest and #result.remedies == 0 then
    say.brief(('%s Closest, in %s: %s'):format(result.message, text.name(closest.path), text.one_line(closest.text)))
  else
    require('recall.remedies').show(result)
  end
end

---@async
---@param call recall.Call
function M.remember(call)
  local words = call.text or async.input(('Remember%s: '):format(call.where), draft)
  if not words then
    return
  end
  local arguments = { root = call.root, text = words, to = call.to, from = call.from }
  draft = not write.run('recall.remember', arguments, tell_remembered) and not call.from and words or nil
  if draft then
    say.info('Your text is kept. :Recall remember offers it again.')
  end
end

---@async
---@param call recall.Call
function M.rename(call)
  local path = call.refs and call.refs[1] or M.current_topic(call)
  local prompt = path and ('New name for %s%s: '):format(text.name(path), call.where)
  local name = path and (call.text or async.input(prompt, vim.fn.fnamemodify(path, ':t:r')))
  return name and write.run('recall.rename', { root = call.root, ref = path, name = name })
end

---@async
---@param call recall.Call
function M.forget(call)
  local named = refs(call)
  return named and write.run('recall.forget', { root = call.root, refs = named })
end

---@async
---@param call recall.Call Its name is the action.
function M.upkeep(call)
  local decisions = vim.tbl_map(function(ref)
    return { id = ref, action = call.name }
  end, refs(call) or {})
  return #decisions > 0 and write.run('recall.upkeep', { root = call.root, decisions = decisions })
end

M.keep, M.demote, M.archive, M.mute, M.unmute = M.upkeep, M.upkeep, M.upkeep, M.upkeep, M.upkeep

---@async
---@param call recall.Call
---@return string? folder
local function choose_stranded(call)
  local choices = (request.execute('recall.stranded', { root = call.root }) or {}).choices
  if choices and #choices == 0 then
    say.info('No memory was found from before this project moved. Name its folder: :Recall adopt {folder}')
  elseif choices then
    local chosen = async.select(choices, ('Adopt which memory%s?'):format(call.where), 'recall.adopt', text.choice)
    return chosen and chosen.folder
  end
end

---@async
---@param call recall.Call
function M.adopt(call)
  local folder = (call.refs or call.text) and vim.fs.abspath(refs(call)[1]) or choose_stranded(call)
  return folder and write.run('recall.adopt', { root = call.root, folder = folder })
end

---@async
---@param call recall.Call
function M.undo(call)
  write.run('recall.undo', { root = call.root })
end

---@async
---@param call recall.Call
function M.tag(call)
  write.run('recall.initIds', { root = call.root, everyBullet = call.bang or nil })
end

---@async
---@param call recall.Call
function M.migrate(call)
  write.run('recall.migrate', { root = call.root })
end

return M
