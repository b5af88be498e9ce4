-- The client's configuration. `vim.lsp.config('recall', { ... })` extends it.

---@param command lsp.Command
---@param context { bufnr: integer }
local function run_action(command, context)
  require('recall.actions').run(command, context)
end

---@type vim.lsp.Config
return {
  cmd = function(dispatchers)
    return require('recall.client').spawn(dispatchers)
  end,
  -- The plugin attaches the buffers that are memory, so `vim.lsp.enable()` is given no root to start from.
  root_dir = function()
    require('recall.session').look()
  end,
  get_language_id = function()
    return 'markdown'
  end,
  capabilities = {
    experimental = {
      recallStatus = true,
      recallMemoryChanged = true,
      recallNotices = true,
      recallWrites = true,
      recallCommands = require('recall.remedies').NAMES,
    },
  },
  settings = {},
  before_init = function(params, config)
    -- With versions, a stale edit can be told. Without file operations, the server makes a rename as any other write.
    params.capabilities.workspace.workspaceEdit = { documentChanges = true }
    config.settings.recall = require('recall.config').server_settings()
    params.initializationOptions = config.settings.recall
  end,
  on_exit = vim.schedule_wrap(function(_, _, client_id)
    require('recall.client').on_exit(client_id)
  end),
  commands = {
    ['recall.fix'] = run_action,
    ['recall.settle'] = run_action,
    ['recall.compare'] = run_action,
    ['recall.forget'] = run_action,
    ['recall.extract'] = run_action,
    ['recall.maintain'] = run_action,
    ['recall.initIds'] = run_action,
    ['recall.migrate'] = run_action,
  },
  handlers = {
    ['workspace/applyEdit'] = function(_, params, context)
      return require('recall.edits').apply(params.edit, context.client_id)
    end,
    ['textDocument/rename'] = function(err, _, context)
      require('recall.actions').on_rename(require('recall.client').without_nulls(err), context)
    end,
    ['recall/didWrite'] = function(_, params)
      require('recall.changes').apply(params.files)
      require('recall.session').on_memory_changed()
    end,
    ['recall/notice'] = function(_, notice)
      require('recall.actions').on_notice(require('recall.client').without_nulls(notice))
    end,
    ['recall/memoryChanged'] = function()
      require('recall.session').on_memory_changed()
    end,
    ['recall/status'] = function(_, status)
      require('recall.state').update(status)
    end,
  },
}
