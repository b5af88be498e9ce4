---`:Recall remember`, `rename`, `forget`, `adopt`, `undo` and `history`.
local client = require('recall.client')
local preview = require('recall.commands.preview')
local say = require('recall.say')
local text = require('recall.text')

local M = {}

---@param path string
---@return string
local function file_name(path)
  return text.one_line(vim.fs.basename(path))
end

---@param call recall.Call
---@return string? path
local function current_topic(call)
  if not call.in_memory then
    say.error('Open a topic first, or choose one in :Recall browse')
  end
  return call.in_memory and call.file or nil
end

---@param call recall.Call|{ to: string? }
function M.remember(call)
  require('recall.commands.stores').choose(call, function(root)
    client.execute('recall.remember', { root = root, text = call.text, to = call.to }, function(result)
      local format = result.applied and 'Remembered in %s.' or 'That is in %s already.'
      local message, closest = format:format(file_name(result.path)), result.closest
      if type(closest) == 'table' then
        message = ('%s Closest, in %s: %s'):format(message, file_name(closest.path), text.one_line(closest.text))
      end
      say.brief(message)
    end)
  end, true)
end

---@param root string
---@param path string
---@param name? string
function M.rename_file(root, path, name)
  local function rename(answer)
    if vim.trim(answer or '') ~= '' then
      client.execute('recall.rename', { root = root, ref = path, name = vim.trim(answer) }, function(result)
        say.info(result.message)
      end)
    end
  end
  if name then
    return rename(name)
  end
  vim.ui.input({ prompt = 'New name: ', default = vim.fn.fnamemodify(path, ':t:r') }, rename)
end

---@param call recall.Call
function M.rename(call)
  local path = current_topic(call)
  if path then
    M.rename_file(call.root, path, call.text ~= '' and call.text or nil)
  end
end

---@param call recall.Call
function M.forget(call)
  local ref = call.text ~= '' and call.text or current_topic(call)
  if ref then
    preview.run('recall.forget', { root = call.root, refs = { ref } })
  end
end

---@param call recall.Call
function M.adopt(call)
  if call.text ~= '' then
    -- Advice quotes a path for a shell.
    local folder = call.text:match("^'(.*)'$") or call.text:match('^"(.*)"$') or call.text
    return preview.run('recall.adopt', { root = call.root, folder = vim.fs.abspath(folder) })
  end
  client.execute('recall.memory', { root = call.root }, function(memory)
    if #memory.stranded == 0 then
      return say.info('No folder seems left behind by this project. Name one: :Recall adopt {folder}')
    end
    preview.run('recall.adopt', memory.stranded[1])
  end)
end

---@param call recall.Call
function M.undo(call)
  preview.run('recall.undo', { root = call.root })
end

---@param call recall.Call
function M.history(call)
  client.execute('recall.history', { root = call.root }, function(history)
    if #history.changes == 0 then
      return say.info("No change to this project's memory is on record.")
    end
    local function row(change)
      local time = change.at:sub(1, 16):gsub('T', ' ')
      return ('%s UTC  %s%s'):format(time, text.one_line(change.title), change.undone and ' (undone)' or '')
    end
    local options = { prompt = 'Undo which change?', kind = 'recall.history', format_item = row }
    vim.ui.select(history.changes, options, function(change)
      if change then
        preview.run('recall.undo', { root = call.root, change = change.id })
      end
    end)
  end)
end

return M
