---Makes text from memory files fit to show.
local M = {}

local REPLACEMENT = '\239\191\189'

---Splits at line ends, and replaces the control characters that a terminal or a picker would act on.
---@param text string
---@return string[]
function M.lines(text)
  text = text:gsub('\r\n?', '\n'):gsub('[%z\1-\8\11-\31\127]', REPLACEMENT):gsub('\194[\128-\159]', REPLACEMENT)
  return vim.split(text, '\n', { plain = true, trimempty = true })
end

---@param text string
---@return string
function M.one_line(text)
  return vim.trim((table.concat(M.lines(text), ' '):gsub('[ \t]+', ' ')))
end

---Shortens to `width` screen cells.
---@param text string
---@param width integer
---@return string
function M.shorten(text, width)
  if vim.api.nvim_strwidth(text) <= width then
    return text
  end
  local length = math.max(width - 1, 0)
  while length > 0 and vim.api.nvim_strwidth(vim.fn.strcharpart(text, 0, length, 1)) >= width do
    length = length - 1
  end
  return vim.fn.strcharpart(text, 0, length, 1) .. '…'
end

---Shortens or pads to exactly `width` screen cells.
---@param text string
---@param width integer
---@return string
function M.fit(text, width)
  text = M.shorten(text, width)
  return text .. (' '):rep(width - vim.api.nvim_strwidth(text))
end

---A path as a person would type it from the current directory.
---@param path string
---@return string
function M.path(path)
  return M.one_line(vim.fn.fnamemodify(path, ':~:.'))
end

---@param path string
---@return string
function M.name(path)
  return M.one_line(vim.fs.basename(path))
end

---@param number integer
---@param one string
---@param many? string
---@return string
function M.count(number, one, many)
  return ('%d %s'):format(number, number == 1 and one or many or one .. 's')
end

return M
