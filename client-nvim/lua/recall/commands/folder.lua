---`:Recall folder`: opens the project's topic folder in the user's file browser.
local hosts = require('recall.hosts')
local text = require('recall.text')

local M = {}

---@param folders recall.TopicFolder[]
---@param open fun(folder?: recall.TopicFolder)
local function pick(folders, open)
  local width = math.max(unpack(vim.tbl_map(vim.api.nvim_strwidth, vim.tbl_map(hosts.label, folders))))
  local function row(folder)
    local label = text.fit(hosts.label(folder), width)
    return ('%s  %-10s %s'):format(label, text.count(folder.files, 'file'), text.path(folder.path))
  end
  vim.ui.select(folders, { prompt = 'Memory folder', kind = 'recall.folder', format_item = row }, open)
end

---@param call recall.Call
function M.run(call)
  ---@param folder? recall.TopicFolder
  local function open(folder)
    if folder then
      require('recall.paths').add_topic_folder(folder.path)
      local mods = call.mods
      local splits = mods.vertical or mods.horizontal or mods.split ~= '' or mods.tab ~= -1
      local command = splits and 'split' or 'edit'
      vim.cmd({ cmd = command, args = { folder.path }, mods = mods, magic = { file = false, bar = false } })
    end
  end

  require('recall.client').execute('recall.status', { root = call.root }, function(status)
    local folders = vim.tbl_filter(function(folder)
      return folder.exists
    end, status.topic_folders)
    if #folders == 0 then
      require('recall.say').info('This project has no memory folder yet. :Recall status shows where it would be.')
    elseif #folders == 1 then
      open(folders[1])
    else
      pick(folders, open)
    end
  end)
end

return M
