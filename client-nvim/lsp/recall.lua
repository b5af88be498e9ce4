-- The client's configuration. `vim.lsp.config('recall', { ... })` extends it.

---What advice calls the commands of the command line, which may not be on PATH.
local COMMAND_NAMES = {
  ['init-ids'] = ':Recall tag',
  ['init-ids --every-bullet'] = ':Recall! tag',
  adopt = ':Recall adopt {}',
  archive = 'the code action Archive {}',
  check = ':Recall check',
  demote = 'the code action Demote {}',
  forget = ':Recall forget {}',
  history = ':Recall history',
  maintain = ':Recall maintain',
  migrate = ':Recall migrate',
  status = ':Recall status',
  undo = ':Recall undo',
  ['--memories'] = '{} to the setting `memories`',
}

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
    experimental = { recallStatus = true, recallMemoryChanged = true, recallCommands = COMMAND_NAMES },
  },
  settings = {},
  before_init = function(params, config)
    config.settings.recall = require('recall.config').server_settings()
    params.initializationOptions = config.settings.recall
  end,
  on_exit = vim.schedule_wrap(function()
    if not require('recall.client').get() then
      require('recall.state').update(nil)
    end
  end),
  commands = {
    ['recall.fix'] = run_action,
    ['recall.forget'] = run_action,
    ['recall.maintain'] = run_action,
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
    ['textDocument/rename'] = function(err, edit, context)
      if err then
        require('recall.say').error(err.message)
      elseif edit then
        require('recall.edits').apply_rename(edit, assert(vim.lsp.get_client_by_id(context.client_id)))
      end
    end,
    ['recall/memoryChanged'] = function()
      require('recall.user_file').follow()
      vim.api.nvim_exec_autocmds('User', { pattern = 'RecallMemoryChanged', modeline = false })
    end,
    ['recall/status'] = function(_, status)
      require('recall.state').update(status)
    end,
  },
}
