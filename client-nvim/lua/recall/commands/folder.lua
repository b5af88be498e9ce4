---`:Recall folder`: opens the project's topic folder in the user's file browser.
local text = require('recall.text')

local M = {}

---@param folder recall.TopicFolder
---@return string
local function label(folder)
  local host = require('recall.commands.status').HOSTS[folder.host]
  return ('%-12s %-10s %s'):format(host, text.count(folder.files, 'file'), text.path(folder.path))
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
      require('recall.say').info('This project has no Claude Code or Clacky memory folder yet. :Recall status shows where it would be.')
    elseif #folders == 1 then
      open(folders[1])
    else
      vim.ui.select(folders, { prompt = 'Memory folder', kind = 'recall.folder', format_item = label }, open)
    end
  end)
end

return M
