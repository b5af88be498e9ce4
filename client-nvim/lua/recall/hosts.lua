---What a path says about a file, by the patterns that scripts/generate takes from the server.
local M = {}

local plugin = vim.fn.fnamemodify(debug.getinfo(1, 'S').source:sub(2), ':p:h:h:h')
local data = vim.json.decode(table.concat(vim.fn.readfile(plugin .. '/hosts.json')), { luanil = { object = true } })

---@type string[] Paths from a folder that make it the top of a store.
M.STORE_MARKERS = {}
---@type string[] Paths from a folder that show it to have any host's memory.
M.MARKERS = {}

---@class recall.Keyed Where a host keeps a folder for each project.
---@field variable string
---@field home string
---@field path string
---@field setting? string

---@type recall.Keyed[]
M.KEYED = {}

local usual, moved, labels, indexes = {}, {}, {}, {}
for _, host in ipairs(data.hosts) do
  labels[host.id] = host.label
  indexes[#indexes + 1] = not vim.list_contains(indexes, host.index) and host.index or nil
  vim.list_extend(M.STORE_MARKERS, host.records and host.markers or {})
  vim.list_extend(M.MARKERS, host.markers)
  vim.list_extend(M.KEYED, host.keyed)
  for _, part in ipairs(host.files) do
    part.regex = vim.regex([[\v\C]] .. part.pattern)
  end
  for _, place in ipairs(host.places) do
    place.host, place.regex = host, vim.regex([[\v\C]] .. place.pattern)
    table.insert(place.moved and moved or usual, place)
  end
end
local places = vim.list_extend(usual, moved)

---@param folder string
---@param names string[]
---@return boolean
local function has_any(folder, names)
  return vim.iter(names):any(function(name)
    return vim.uv.fs_stat(folder .. '/' .. name) ~= nil
  end)
end

M.has_any = has_any

---@return boolean
local function holds(place, folder, name)
  return place.regex:match_str(folder) ~= nil
    and vim.iter(place.host.files):any(function(part)
      return part.regex:match_str(name) ~= nil
    end)
    and (#place.signs == 0 or has_any(folder, place.signs))
    -- A project may happen to have the names of a moved folder.
    and not (place.moved and has_any(vim.fs.dirname(folder), { '.git' }))
end

---@class recall.Memory
---@field top? string The top of the project that it lies in, if it does.
---@field in_store boolean Whether its host keeps records.

---@param path string Absolute and normalized.
---@return recall.Memory?
function M.memory_at(path)
  local names = vim.split(path, '/', { plain = true })
  for _, place in ipairs(places) do
    for depth = #names - 1, 1, -1 do
      if holds(place, table.concat(names, '/', 1, depth), table.concat(names, '/', depth + 1)) then
        local top = place.top and table.concat(names, '/', 1, depth - place.top) .. '/'
        top = top and vim.fs.normalize(top, { expand_env = false })
        local in_store = place.host.records ~= nil
        return { top = (in_store or top ~= vim.fs.normalize('~')) and top or nil, in_store = in_store }
      end
    end
  end
end

---A setting can move a folder anywhere, and it is then known by its index.
---@param path string Absolute and normalized.
---@return boolean
function M.is_under_index(path)
  for folder in vim.fs.parents(path) do
    if vim.fs.relpath(folder, vim.fs.normalize('~')) then
      return false
    elseif has_any(folder, { '.git' }) then
      -- The project being worked in may have a file of that name for another purpose.
      return has_any(folder, indexes) and not vim.fs.relpath(folder, vim.fn.getcwd())
    elseif has_any(folder, indexes) then
      return true
    end
  end
  return false
end

---@param path string Absolute and normalized.
---@return boolean
function M.is_records(path)
  return vim.iter(data.hosts):any(function(host)
    return host.records ~= nil and vim.endswith(path, '/' .. host.records)
  end)
end

---A newer server may name a host that is not in the data.
---@param folder recall.TopicFolder
---@return string
function M.label(folder)
  local label = labels[folder.host] or folder.host
  return require('recall.text').one_line(folder.name and ('%s (%s)'):format(label, folder.name) or label)
end

---Decoding loses the order in which the server gave the tiers.
---@param by_tier table<string, any>
---@return string[] tiers Its keys, in the server's order.
function M.tiers_of(by_tier)
  local tiers = vim.tbl_keys(by_tier)
  table.sort(tiers, function(a, b)
    local first, second = vim.fn.index(data.tiers, a), vim.fn.index(data.tiers, b)
    return first == second and a < b or first % (#data.tiers + 1) < second % (#data.tiers + 1)
  end)
  return tiers
end

return M
