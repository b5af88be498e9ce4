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
  return vim.api.nvim_strwidth(text) <= width and text or vim.fn.printf('%.*S…', math.max(width - 1, 1), text)
end

---Shortens or pads to exactly `width` screen cells.
---@param text string
---@param width integer
---@return string
function M.fit(text, width)
  return vim.fn.printf('%-*S', width, M.shorten(text, width))
end

---@param items table[]
---@param field string
---@return integer width That of a column which shows this field of each item.
function M.widest(items, field)
  return vim.iter(items):fold(0, function(width, item)
    return math.max(width, vim.api.nvim_strwidth(item[field]))
  end)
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

---@param choice { name: string, detail: string }
---@return string row For a picker.
function M.choice(choice)
  return ('%s  %s'):format(M.one_line(choice.name), M.one_line(choice.detail))
end

---@param number integer
---@param one string
---@param many? string
---@return string
function M.count(number, one, many)
  return ('%d %s'):format(number, number == 1 and one or many or one .. 's')
end

return M
