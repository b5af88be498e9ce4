---The user's own `config.toml`. Only the server parses it, and this sees just enough to know when to ask.
local M = {}

---The client that was last asked for its folders, and what the file said then.
local asked

---@return string
local function path()
  local function variable(name)
    return vim.env[name] ~= '' and vim.env[name] or nil
  end
  local base = vim.fn.has('win32') == 1 and variable('LOCALAPPDATA')
    or variable('XDG_CONFIG_HOME')
    or (vim.fn.has('mac') == 1 and '~/Library/Application Support' or '~/.config')
  local folder = variable('RECALL_CONFIG_DIR') or base .. '/recall-ls'
  return vim.fs.normalize(folder .. '/config.toml', { expand_env = false })
end

---@param key string
---@return string? rest All of the file after the `=` of that key.
function M.after(key)
  local text = '\n' .. require('recall.paths').read(path()):gsub('^\239\187\191', '')
  return text:match('\n[ \t"\']*' .. key .. '[ \t"\']*=%s*(.*)')
end

---Has the server name the folders of `memories`, and attaches their buffers. It asks again only after a change.
function M.follow()
  local own = require('recall.config').server_settings().memories
  local written = (type(own) ~= 'table' or #own == 0) and M.after('memories') or nil
  if not written then
    return
  end
  local client = require('recall.client')
  local running = client.start()
  if running and not vim.deep_equal(asked, { running.id, written }) then
    asked = { running.id, written }
    client.execute('recall.status', vim.empty_dict(), function(status)
      for _, folder in ipairs(status.topic_folders) do
        require('recall.paths').add_topic_folder(folder.path)
      end
      client.attach_all()
    end)
  end
end

return M
