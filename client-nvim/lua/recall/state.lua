---The server's last `recall/status` notification.
local M = {}

---@class recall.State
---@field stores { root: string, untagged: integer }[]
---@field files integer
---@field counts table<string, integer> The findings of each severity.
---@field mode 'hybrid'|'keyword'
---@field model 'off'|'not-downloaded'|'downloaded'|'loading'|'ready'|'failed'

---@type recall.State?
local state

local WHY_KEYWORDS = {
  ['not-downloaded'] = 'the model is not downloaded yet',
  downloaded = 'the model is loading',
  loading = 'the model is loading',
  ready = 'the index is being built',
  failed = 'the model did not load; see :Recall status',
}

---@param new? recall.State Nil once the server has ended.
function M.update(new)
  state = new
  vim.cmd.redrawstatus({ bang = true })
  vim.api.nvim_exec_autocmds('User', { pattern = 'RecallStatusChanged', modeline = false })
end

---@return string?
function M.mode()
  return state and state.mode
end

---@param mode string The mode of an answer.
---@return string? note Why it came from keywords alone, unless the user chose that.
function M.keyword_note(mode)
  -- The first answer can come before the first notification.
  local in_file = (require('recall.user_file').after('model') or ''):match('^.(%w*)["\']')
  local is_off = (require('recall.config').server_settings().model or vim.env.RECALL_MODEL or in_file) == 'off'
  local why = mode == 'keyword' and WHY_KEYWORDS[state and state.model or is_off and 'off' or 'loading']
  return why and 'by keywords only: ' .. why or nil
end

---@param buf integer
---@return string
function M.summary(buf)
  if not state or state.files == 0 then
    return ''
  end
  local count, problems = require('recall.text').count, state.counts.error + state.counts.warning
  if #vim.lsp.get_clients({ name = 'recall', bufnr = buf }) == 0 then
    return 'memory: ' .. (problems > 0 and count(problems, 'problem') or count(state.files, 'file'))
  end
  local root = require('recall.paths').store_root(vim.api.nvim_buf_get_name(buf))
  for _, store in ipairs(state.stores) do
    if root and store.untagged > 0 and vim.fs.relpath(store.root, root) == '.' then
      return ('%d untagged · %s'):format(store.untagged, state.mode)
    end
  end
  return problems > 0 and ('%s · %s'):format(count(problems, 'problem'), state.mode) or state.mode
end

return M
