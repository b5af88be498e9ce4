---`:Recall search`, `search-all` and `about`: hits in a picker or in the quickfix list, in the server's order.
local client = require('recall.client')
local text = require('recall.text')

local M = {}

local MAX_PLACE_WIDTH, MAX_OWNER_WIDTH = 36, 16

---@class recall.Hit
---@field path string
---@field line integer
---@field text string
---@field excerpt? string
---@field heading? string
---@field headings? string[]
---@field owner? string The project that it is from, where hits are from several.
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
  local file = text.one_line(vim.fs.basename(hit.path))
  return table.concat({ hit.owner and ('%s: %s'):format(hit.owner, file) or file, heading(hit) }, ' › ')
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
      require('recall.page').open_file(hit.path, hit.line)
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

---Names each hit's project or store, by the first of these folders that holds it.
---@param hits recall.Hit[]
---@param folders { path: string, project: string? }[]
local function name_owners(hits, folders)
  local owners = {}
  for _, hit in ipairs(hits) do
    local folder = vim.iter(folders):find(function(each)
      return vim.fs.relpath(each.path, hit.path) ~= nil
    end)
    local project = folder and (type(folder.project) == 'string' and folder.project or vim.fs.dirname(folder.path))
    project = project or require('recall.paths').store_root(hit.path)
    hit.owner = project and text.shorten(text.one_line(vim.fs.basename(project)), MAX_OWNER_WIDTH)
    owners[hit.owner or 0] = true
  end
  owners[0] = nil
  for _, hit in ipairs(#folders == 0 and vim.tbl_count(owners) < 2 and hits or {}) do
    hit.owner = nil
  end
end

---@param call recall.Call
---@param projects? table[] With them, it searches all projects.
local function search(call, projects)
  local limit = require('recall.config').get().search_limit
  local arguments = { root = call.root, query = call.text, limit = limit, allProjects = projects and true }
  client.execute_latest('recall.search', arguments, function(result)
    local note = require('recall.state').keyword_note(result.mode)
    local subject = ('"%s"%s'):format(text.shorten(text.one_line(call.text), 40), note and (' (%s)'):format(note) or '')
    if #result.hits == 0 then
      return require('recall.say').info(('Nothing found for %s.'):format(subject))
    end
    name_owners(result.hits, projects or {})
    local show = call.bang and list or pick
    show(result.hits, 'Memories for ' .. subject)
  end)
end

---@param call recall.Call
function M.run(call)
  search(call)
end

---@param call recall.Call
function M.in_all_projects(call)
  client.execute_latest('recall.projects', { root = call.root }, function(result)
    search(call, result.projects)
  end)
end

---@param call recall.Call
function M.about(call)
  if not call.file then
    return require('recall.say').error('Open a file of the project first.')
  end
  local name = text.one_line(vim.fs.basename(call.file))
  client.execute_latest('recall.about', { root = call.root, path = call.file }, function(result)
    if #result.hits == 0 then
      return require('recall.say').info(('No memory names %s.'):format(name))
    end
    local show = call.bang and list or pick
    show(result.hits, 'Memories about ' .. name)
  end)
end

return M
