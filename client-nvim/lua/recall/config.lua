---The options, from `vim.g.recall` and `setup()`.
local M = {}

---@class recall.Options
---@field cmd? string|string[] The `recall` program, or the whole command that starts the server.
---@field python? string The Python that `:Recall install` builds on.
---@field autostart? boolean
---@field dim_ids? boolean
---@field inlay_hints? boolean
---@field tag_on_save? boolean
---@field search_limit? integer
---@field settings? table<string, any> The server's settings.

---@type recall.Options
local DEFAULTS =
  { autostart = true, dim_ids = true, inlay_hints = true, tag_on_save = false, search_limit = 20, settings = {} }

---Any other option has the type of its default.
local TYPES = { cmd = { 'string', 'table' }, python = { 'string' } }

---@type table
local from_setup = {}

---@return recall.Options options The defaults, with every valid option that the user gave.
---@return string[] problems
function M.read()
  local options, problems = vim.deepcopy(DEFAULTS), {}
  local global = type(vim.g.recall) == 'table' and vim.g.recall or {}
  for name, value in vim.spairs(vim.tbl_extend('force', global, from_setup)) do
    local types = TYPES[name] or DEFAULTS[name] ~= nil and { type(DEFAULTS[name]) }
    if not types then
      table.insert(problems, ('There is no option `%s`.'):format(name))
    elseif not vim.list_contains(types, type(value)) then
      table.insert(problems, ('The option `%s` must be a %s.'):format(name, table.concat(types, ' or a ')))
    else
      options[name] = value
    end
  end
  return options, problems
end

---@return recall.Options
function M.get()
  return (M.read())
end

---@param options? recall.Options
function M.set(options)
  vim.validate('options', options, 'table', true)
  from_setup = options or {}
  for _, problem in ipairs(select(2, M.read())) do
    require('recall.say').warn(problem .. ' See :help recall-options')
  end
end

---@return vim.lsp.Config config Empty while `vim.lsp` is not loaded, which a project without memory does not need.
function M.lsp()
  return package.loaded['vim.lsp'] and vim.lsp.config.recall or {}
end

---The option `settings`, over any given to `vim.lsp.config()`.
---@return table<string, any>
function M.server_settings()
  local from_lsp = vim.tbl_get(M.lsp(), 'settings', 'recall')
  return vim.tbl_deep_extend('force', vim.empty_dict(), from_lsp or {}, M.get().settings)
end

return M
