---`:Recall search`: hits in a picker or in the quickfix list, in the server's order.
local text = require('recall.text')

local M = {}

local MAX_PLACE_WIDTH = 36

---@class recall.Hit
---@field path string
---@field line integer
---@field text string
---@field excerpt? string
---@field heading? string
---@field headings? string[]
---@field tier string
---@field status 'active'|'superseded'|'archived'|'unsettled'

---@param hit recall.Hit
---@return string
local function label(hit)
  local state = hit.status ~= 'active' and ('[%s] '):format(hit.status) or ''
  return state .. text.one_line(hit.excerpt or hit.text)
end

---@param hit recall.Hit
---@return string?
local function heading(hit)
  local section = hit.headings and table.concat(hit.headings, ' › ') or hit.heading
  return type(section) == 'string' and section ~= '' and text.one_line(section) or nil
end

---@param hit recall.Hit
---@return string
local function place(hit)
  return table.concat({ text.one_line(vim.fs.basename(hit.path)), heading(hit) }, ' › ')
end

---@param hit recall.Hit
local function jump(hit)
  local paths = require('recall.paths')
  if not paths.may_be_memory(hit.path) then
    paths.add_topic_folder(vim.fs.dirname(hit.path))
  end
  local start = { line = hit.line - 1, character = 0 }
  local location = { uri = vim.uri_from_fname(hit.path), range = { start = start, ['end'] = start } }
  vim.lsp.util.show_document(location, 'utf-8', { reuse_win = true, focus = true })
end

---@param hits recall.Hit[]
---@param title string
local function pick(hits, title)
  local place_width, label_width = 0, 0
  for _, hit in ipairs(hits) do
    place_width = math.max(place_width, vim.api.nvim_strwidth(place(hit)))
    label_width = math.max(label_width, vim.api.nvim_strwidth(label(hit)))
  end
  -- One screen line for each hit, leaving room for the picker's numbers.
  place_width = math.min(place_width, MAX_PLACE_WIDTH, math.floor(vim.o.columns * 0.4))
  label_width = math.min(label_width, math.max(vim.o.columns - place_width - 8, 20))
  vim.ui.select(hits, {
    prompt = title,
    kind = 'recall.search',
    format_item = function(hit)
      return ('%s  %s'):format(text.fit(label(hit), label_width), text.shorten(place(hit), place_width))
    end,
  }, function(hit)
    if hit then
      jump(hit)
    end
  end)
end

---@param hits recall.Hit[]
---@param title string
local function list(hits, title)
  local items = vim.tbl_map(function(hit)
    local under = heading(hit) and ('  (%s)'):format(heading(hit)) or ''
    return { filename = hit.path, lnum = hit.line, text = label(hit) .. under }
  end, hits)
  vim.fn.setqflist({}, ' ', { title = title, items = items })
  vim.cmd('botright copen')
end

---@param call recall.Call
function M.run(call)
  local arguments = { root = call.root, query = call.text, limit = require('recall.config').get().search_limit }
  require('recall.client').execute('recall.search', arguments, function(result)
    local note = require('recall.state').keyword_note(result.mode)
    local subject = ('"%s"%s'):format(text.shorten(text.one_line(call.text), 40), note and (' (%s)'):format(note) or '')
    if #result.hits == 0 then
      return require('recall.say').info(('Nothing found for %s.'):format(subject))
    end
    local show = call.bang and list or pick
    show(result.hits, 'Memories for ' .. subject)
  end)
end

return M
