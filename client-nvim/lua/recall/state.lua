---The server's last `recall/status` notification, and the status line item that shows it.
local M = {}

---@class recall.State
---@field stores { root: string, untagged: integer }[]
---@field files integer
---@field counts table<string, integer> The findings of each severity.
---@field model 'off'|'not-downloaded'|'downloaded'|'loading'|'ready'|'failed'

---@type recall.State?
local state
local has_crashed = false

local MODEL_NOTES = { loading = ' · preparing search', failed = ' · search by keywords only' }

---@param new? recall.State Nil once the server has ended.
---@param crashed? boolean
function M.update(new, crashed)
  state, has_crashed = new, crashed or false
  vim.cmd.redrawstatus({ bang = true })
  vim.api.nvim_exec_autocmds('User', { pattern = 'RecallStatusChanged', modeline = false })
end

---@param buf integer
---@return integer count The untagged entries of the nearest store above a file of entries.
local function untagged(buf)
  local nearest = { root = '', untagged = 0 }
  for _, store in ipairs(vim.b[buf].recall_ids and state.stores or {}) do
    local holds = vim.fs.relpath(store.root, vim.api.nvim_buf_get_name(buf))
    nearest = holds and #store.root > #nearest.root and store or nearest
  end
  return nearest.untagged
end

---@param buf integer
---@return string
function M.summary(buf)
  if not state or state.files == 0 then
    return has_crashed and 'memory: stopped (:Recall restart)' or ''
  end
  local count, problems = require('recall.text').count, state.counts.error + state.counts.warning
  local gist = untagged(buf) > 0 and ('%d untagged'):format(untagged(buf))
    or problems > 0 and count(problems, 'problem')
    or count(state.files, 'file')
  return 'memory: ' .. gist .. (MODEL_NOTES[state.model] or '')
end

return M
