-- The client's configuration. `vim.lsp.config('recall', { ... })` extends it.

---@param command lsp.Command
local function run_action(command)
  require('recall.commands').run_action(command)
end

---@type vim.lsp.Config
return {
  cmd = function(dispatchers, config)
    return require('recall.client').spawn(dispatchers, config)
  end,
  root_dir = function(buf, on_dir)
    local paths = require('recall.paths')
    if paths.is_memory(buf) then
      on_dir(paths.store_root(vim.api.nvim_buf_get_name(buf)))
    end
  end,
  -- One process serves every store and topic folder.
  reuse_client = function(client, config)
    return client.name == config.name and not client:is_stopped()
  end,
  get_language_id = function()
    return 'markdown'
  end,
  capabilities = {
    -- Neovim does not ask for edits with versions, and without them a stale edit cannot be told.
    workspace = { workspaceEdit = { documentChanges = true } },
    experimental = { recallStatus = true },
  },
  settings = {},
  before_init = function(params, config)
    config.settings.recall = require('recall.config').server_settings()
    params.initializationOptions = config.settings.recall
  end,
  commands = {
    ['recall.fix'] = run_action,
    ['recall.initIds'] = run_action,
    ['recall.migrate'] = run_action,
  },
  handlers = {
    ['workspace/applyEdit'] = function(_, params, context)
      return require('recall.edits').apply(params.edit, context.client_id)
    end,
    ['window/showMessage'] = function(_, params)
      local say = require('recall.say')
      local show = ({ say.error, say.warn })[params.type] or say.info
      show(params.message)
    end,
    ['recall/status'] = function(_, status)
      require('recall.state').update(status)
    end,
  },
}
