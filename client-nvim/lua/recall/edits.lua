---Answers `workspace/applyEdit`.
---
---Neovim's own handler checks the version of the first document only, never that of a freshly opened buffer, and
---reports an edit that it skipped as applied.
local M = {}

---A carriage return inside a line ends that line for the server but not for Neovim, so their positions differ.
---@param buf integer
---@return boolean
local function has_stray_return(buf)
  local pattern = vim.bo[buf].fileformat == 'unix' and '\r.' or '\r'
  return vim.iter(vim.api.nvim_buf_get_lines(buf, 0, -1, true)):any(function(line)
    return line:find(pattern) ~= nil
  end)
end

---@param document lsp.OptionalVersionedTextDocumentIdentifier
---@return string? reason
local function refusal(document)
  local buf = vim.uri_to_bufnr(document.uri)
  if not vim.api.nvim_buf_is_loaded(buf) then
    return 'it is no longer open'
  elseif type(document.version) == 'number' and document.version ~= vim.lsp.util.buf_versions[buf] then
    return 'it changed in the meantime'
  elseif not vim.bo[buf].modifiable then
    return "'modifiable' is off"
  elseif has_stray_return(buf) then
    return 'it has carriage returns inside lines; open it with `:edit ++ff=mac`, or close it and use the command line'
  end
end

---@param buf integer
local function end_undo_step(buf)
  vim.api.nvim_buf_call(buf, function()
    vim.cmd('noautocmd let &l:undolevels = &l:undolevels')
  end)
end

---@param change lsp.TextDocumentEdit
---@param encoding 'utf-8'|'utf-16'|'utf-32'
local function apply_change(change, encoding)
  local buf = vim.uri_to_bufnr(change.textDocument.uri)
  require('recall.changes').note_edit(buf)
  end_undo_step(buf)
  vim.lsp.util.apply_text_edits(change.edits, buf, encoding)
  end_undo_step(buf)
  vim.bo[buf].buflisted = true
  -- Saving the edit must change no other byte, and 'fixendofline' would add one.
  if not vim.bo[buf].endofline and vim.tbl_get(vim.b[buf].editorconfig or {}, 'insert_final_newline') ~= 'true' then
    vim.bo[buf].fixendofline = false
  end
end

---Applies all of an edit, as one undo step for each buffer, or none of it.
---@param edit lsp.WorkspaceEdit
---@param client_id integer
---@return lsp.ApplyWorkspaceEditResult
function M.apply(edit, client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  local changes = edit.documentChanges --[[@as lsp.TextDocumentEdit[]?]]
  if not client or not changes then
    return { applied = false, failureReason = 'the edit names no version' }
  end
  for _, change in ipairs(changes) do
    local reason = refusal(change.textDocument)
    if reason then
      return { applied = false, failureReason = reason }
    end
  end
  for _, change in ipairs(changes) do
    local ok, problem = pcall(apply_change, change, client.offset_encoding)
    if not ok then
      return { applied = false, failureReason = tostring(problem) }
    end
  end
  return { applied = true }
end

return M
