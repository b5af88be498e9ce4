---Runs the server's commands from any buffer, and starts the server if need be.
local async = require('recall.async')
local client = require('recall.client')
local text = require('recall.text')

local M = {}

local PROVISIONAL_MS = 500

---The server has to know every open memory file, or it would write to one behind its buffer.
---@async
---@return vim.lsp.Client?
function M.prepare()
  local running = require('recall.session').connect()
  vim.iter(vim.tbl_keys(running and running.attached_buffers or {})):each(require('recall.buffers').reload)
  return running
end

---@async
---@param command string
---@param arguments table<string, any>
---@return any result Nil after a failure, which the user has seen with its remedies.
function M.execute(command, arguments)
  local running = M.prepare()
  if running then
    local result, err = client.send(running, command, arguments)
    return err and require('recall.remedies').refuse(err) and M.execute(command, arguments) or result
  end
end

---@type table<string, table>
local latest = {}

---Asks again while the answer is provisional, and stops if the user has given the same command since.
---@async
---@param command string
---@param arguments table<string, any>
---@param show async fun(result: any): boolean? Returns whether a better answer is still wanted.
function M.until_final(command, arguments, show)
  latest[command] = arguments
  while latest[command] == arguments do
    local result = M.execute(command, arguments)
    if not (result and latest[command] == arguments and show(result) and result.provisional) then
      return
    end
    async.sleep(PROVISIONAL_MS)
  end
end

---Sets a call's project to the one that the server says is meant, or else to the one that the user picks.
---@async
---@param call recall.Call
---@param command string
---@param never_ask? boolean For a command that can do without a project.
---@return boolean go_on
function M.choose_project(call, command, never_ask)
  local answer = M.execute('recall.project', { path = call.path, command = command })
  if not answer then
    return false
  end
  local project, must_ask = answer.project, not answer.project and #answer.choices > 0 and not never_ask
  if must_ask then
    project = async.select(answer.choices, 'In which project?', 'recall.store', text.choice)
  end
  call.root, call.where = project and project.root, project and ' in ' .. text.one_line(project.name) or ''
  return project ~= nil or not must_ask
end

return M
