---The server's workspace folders: the projects that the user works in.
local paths = require('recall.paths')

local M = {}

---@param path string
---@return lsp.WorkspaceFolder
local function as_folder(path)
  return { uri = vim.uri_from_fname(path), name = path }
end

---@return lsp.WorkspaceFolder[] folders Those of each window's directory. The home folder is no project.
function M.folders()
  local folders, seen = {}, {}
  for _, win in ipairs({ 0, unpack(vim.api.nvim_list_wins()) }) do
    local tab = vim.api.nvim_tabpage_get_number(vim.api.nvim_win_get_tabpage(win))
    local cwd = vim.fs.normalize(vim.fn.getcwd(win, tab), { expand_env = false })
    for _, folder in ipairs({ paths.nearest(cwd), paths.top(cwd) }) do
      if not seen[folder] and not paths.holds_home(folder) and vim.fn.isdirectory(folder) == 1 then
        seen[folder] = true
        table.insert(folders, as_folder(folder))
      end
    end
  end
  return folders
end

---@param folders lsp.WorkspaceFolder[]
---@param others lsp.WorkspaceFolder[]
---@return lsp.WorkspaceFolder[]
local function without(folders, others)
  return vim.tbl_filter(function(folder)
    return not vim.iter(others):any(function(other)
      return other.uri == folder.uri
    end)
  end, folders)
end

---Tells the server of a change of directory.
---@param client vim.lsp.Client
function M.follow(client)
  local before, now = client.workspace_folders or {}, M.folders()
  local event = { added = without(now, before), removed = without(before, now) }
  if client.initialized and #event.added + #event.removed > 0 then
    client.workspace_folders = now
    client:notify('workspace/didChangeWorkspaceFolders', { event = event })
  end
end

return M
