---Answers `workspace/applyEdit`.
---
---Neovim's own handler never checks the version of a freshly opened buffer, and reports an edit that it skipped as
---applied.
local M = {}

local END_UNDO_STEP = 'noautocmd let &l:undolevels = &l:undolevels'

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

---@param change lsp.TextDocumentEdit
---@param encoding 'utf-8'|'utf-16'|'utf-32'
local function apply_change(change, encoding)
  local buf = vim.uri_to_bufnr(change.textDocument.uri)
  require('recall.changes').note_edit(buf)
  require('recall.buffers').run_in(buf, END_UNDO_STEP)
  vim.lsp.util.apply_text_edits(change.edits, buf, encoding)
  require('recall.buffers').run_in(buf, END_UNDO_STEP)
  vim.bo[buf].buflisted = true
  -- Saving the edit must change no other byte, and 'fixendofline' would add one.
  if not vim.bo[buf].endofline and vim.tbl_get(vim.b[buf].editorconfig or {}, 'insert_final_newline') ~= 'true' then
    vim.bo[buf].fixendofline = false
  end
end

---@param edit lsp.WorkspaceEdit The server sends one document in each, with its version.
---@param client_id integer
---@return lsp.ApplyWorkspaceEditResult
function M.apply(edit, client_id)
  local change = edit.documentChanges[1] --[[@as lsp.TextDocumentEdit]]
  local reason = refusal(change.textDocument)
  if not reason then
    reason = select(2, pcall(apply_change, change, vim.lsp.get_client_by_id(client_id).offset_encoding))
  end
  return { applied = reason == nil, failureReason = reason }
end

return M
