---Highlight groups, and the dimming of IDs.
local M = {}

local ID = '%^tr' .. ('[0-9a-f]'):rep(10) .. '%f[%W]'
local LINKS = {
  RecallId = 'Comment',
  RecallTitle = 'Title',
  RecallMuted = 'Comment',
  RecallFile = 'Identifier',
  RecallKey = 'Special',
  RecallAdded = 'Added',
  RecallWarning = 'DiagnosticWarn',
}

local namespace = vim.api.nvim_create_namespace('recall.ids')

local function define_groups()
  for name, link in pairs(LINKS) do
    vim.api.nvim_set_hl(0, name, { link = link, default = true })
  end
  -- Shows through where `RecallId` has no colour, as in Neovim's own scheme without 'termguicolors'.
  vim.api.nvim_set_hl(0, 'RecallIdFallback', { ctermfg = 'DarkGray', default = true })
end

define_groups()
vim.api.nvim_create_autocmd('ColorScheme', {
  group = vim.api.nvim_create_augroup('recall.highlight', {}),
  callback = define_groups,
})

-- Marks last for one redraw, so the work is bounded by the screen and never by the file.
vim.api.nvim_set_decoration_provider(namespace, {
  on_win = function(_, _, buf)
    return vim.b[buf].recall_dim_ids == true
  end,
  on_line = function(_, _, buf, row)
    local line = vim.api.nvim_buf_get_lines(buf, row, row + 1, false)[1] or ''
    for start, finish in line:gmatch('()' .. ID .. '()') do
      for layer, group in ipairs({ 'RecallIdFallback', 'RecallId' }) do
        vim.api.nvim_buf_set_extmark(buf, namespace, row, start - 1, {
          end_col = finish - 1,
          hl_group = group,
          priority = vim.hl.priorities.semantic_tokens + layer,
          spell = false,
          ephemeral = true,
        })
      end
    end
  end,
})

---@param buf integer
---@param enable? boolean
function M.dim_ids(buf, enable)
  if (vim.b[buf].recall_dim_ids or false) ~= (enable or false) then
    vim.b[buf].recall_dim_ids = enable
    vim.schedule(function()
      vim.cmd('redraw!')
    end)
  end
end

return M
