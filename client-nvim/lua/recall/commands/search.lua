---`:Recall search`, `search-all` and `about`: hits in a picker or in the quickfix list, in the server's order.
local async = require('recall.async')
local request = require('recall.request')
local say = require('recall.say')
local text = require('recall.text')

local M = {}

local MAX_PLACE_WIDTH = 48
---A picker cannot change its rows, so it waits this long for a final answer.
local PATIENCE_MS = 3000
local WAIT = { label = 'Wait for the search by meaning', place = '' }

---@param hits table[]
---@return { path: string, line: integer, label: string, place: string }[] rows
---@return string where The project for the title. If the hits are from several, each row names its own instead.
local function rows_of(hits)
  local is_mixed = vim.iter(hits):any(function(hit)
    return hit.project ~= hits[1].project
  end)
  local rows = vim.tbl_map(function(hit)
    local file = (is_mixed and hit.project .. ': ' or '') .. text.name(hit.path)
    local place = table.concat({ file, unpack(hit.headings or { hit.heading }) }, ' › ')
    local state = hit.status ~= 'active' and ('[%s] '):format(hit.status) or ''
    local label = state .. text.one_line(hit.excerpt or hit.text)
    return { path = hit.path, line = hit.line, label = label, place = text.one_line(place) }
  end, hits)
  return rows, hits[1] and not is_mixed and ' in ' .. text.one_line(hits[1].project) or ''
end

---@async
---@param rows table[]
---@param title string
---@return table? row
local function pick(rows, title)
  -- One screen line for each hit, leaving room for the picker's numbers.
  local place_width = math.min(text.widest(rows, 'place'), MAX_PLACE_WIDTH, math.floor(vim.o.columns / 2))
  local label_width = math.min(text.widest(rows, 'label'), math.max(vim.o.columns - place_width - 8, 20))
  return async.select(rows, title, 'recall.search', function(row)
    return ('%s  %s'):format(text.fit(row.label, label_width), text.shorten(row.place, place_width))
  end)
end

---@param rows table[]
---@param title string
---@param id? integer The list that these rows refresh.
---@return integer id
local function list(rows, title, id)
  local items = vim.tbl_map(function(row)
    return { filename = row.path, module = row.place, lnum = row.line, text = row.label }
  end, rows)
  if not id then
    vim.fn.setqflist({}, ' ', { title = title, items = items })
    vim.cmd('botright copen')
  else
    vim.fn.setqflist({}, 'r', { id = id, title = title, items = items })
    say.info('The quickfix list now has the final hits.')
  end
  return id or vim.fn.getqflist({ id = 0 }).id
end

---@async
---@param call recall.Call
---@param command string
---@param arguments table<string, any>
---@param subject string
---@param nothing string What to say if there is no hit.
local function show_hits(call, command, arguments, subject, nothing)
  local list_id, deadline
  request.until_final(command, arguments, function(result)
    local rows, where = rows_of(result.hits)
    if result.provisional and not deadline then
      deadline = vim.uv.now() + PATIENCE_MS
      -- A longer notice would wait for Enter, and hold up the next answer.
      say.brief('Getting the search by meaning ready…')
    end
    local title = ('Memories%s %s%s'):format(where, subject, result.provisional and ' (by keywords only, so far)' or '')
    if #rows == 0 and not result.provisional and not list_id then
      return say.info(nothing)
    elseif call.bang then
      list_id = result.provisional and list_id or list(rows, title, list_id)
      return true
    elseif result.provisional and vim.uv.now() < deadline then
      return true
    end
    local row = pick(vim.list_extend(rows, { result.provisional and WAIT or nil }), title)
    if row == WAIT then
      deadline = math.huge
      return true
    end
    return row and require('recall.page').open_file(row.path, row.line)
  end)
end

---@async
---@param call recall.Call
function M.search(call)
  local all_projects = call.name == 'search-all' or nil
  local where = all_projects and ' in all projects' or call.where
  local query = call.text or async.input(('Search memories%s: '):format(where))
  if query then
    query = text.one_line(query)
    local limit = require('recall.config').get().search_limit
    local arguments = { root = call.root, query = query, limit = limit, allProjects = all_projects }
    local subject = ('for "%s"'):format(text.shorten(query, 40))
    show_hits(call, 'recall.search', arguments, subject, ('Nothing found%s %s.'):format(where, subject))
  end
end

M['search-all'] = M.search

---@async
---@param call recall.Call
function M.about(call)
  if not call.file then
    return say.error('Open a file of the project first.')
  end
  local name = text.name(call.file)
  show_hits(call, 'recall.about', { path = call.file }, 'about ' .. name, ('No memory names %s.'):format(name))
end

return M
