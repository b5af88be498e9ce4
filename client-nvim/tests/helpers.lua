---What the tests do and see as a user would. Relative paths are in the project, which is the current directory.
local M = {}

local TIMEOUT_MS = 60000

M.ID = 'tr' .. ('%x'):rep(10)
M.METADATA = 'memory/.recall/metadata.json'

---@type table<string, fun()>
M.tests = {}

---@type string[]
M.notices = {}

---@diagnostic disable-next-line: duplicate-set-field
vim.notify = function(message)
  table.insert(M.notices, message)
end

local probes, system = 0, vim.system

---@diagnostic disable-next-line: duplicate-set-field
vim.system = function(cmd, options, on_exit)
  if not vim.list_contains(cmd, '--probe') then
    return system(cmd, options, on_exit)
  end
  probes = probes + 1
  return system(cmd, options, function(result)
    on_exit(result)
    vim.schedule(function()
      probes = probes - 1
    end)
  end)
end

---@param name string
---@param body fun()
function M.test(name, body)
  M.tests[name] = body
end

---@param expected any
---@param actual any
function M.equal(expected, actual)
  if not vim.deep_equal(expected, actual) then
    error(('expected %s\nbut got  %s'):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

---@param part string
---@param whole string
function M.contains(part, whole)
  if not whole:find(part, 1, true) then
    error(('%q is not in:\n%s'):format(part, whole), 2)
  end
end

---@generic T
---@param what string
---@param check fun(): T|false|nil
---@param timeout? integer
---@return T
function M.wait(what, check, timeout)
  local result
  local ok = vim.wait(timeout or TIMEOUT_MS, function()
    result = check()
    return result and true or false
  end, 10)
  assert(ok, 'timed out waiting for ' .. what)
  return result
end

---Lets everything run that was scheduled so far.
function M.settle()
  local done = false
  vim.schedule(function()
    done = true
  end)
  M.wait('the event loop', function()
    return done
  end)
end

---Returns once the plugin has had the answers to all its probes and requests.
function M.idle()
  M.settle()
  M.wait('the plugin to be idle', function()
    local client = require('recall.client').get()
    return probes == 0 and (not client or client.initialized) and require('recall.client').is_idle()
  end)
  M.settle()
end

---Checks that nothing so far has started a server.
function M.no_server()
  M.idle()
  M.equal(0, #vim.lsp.get_clients({ _uninitialized = true }))
end

---@param folder string
---@return string[] names
function M.markdown_in(folder)
  local names = vim.fn.readdir(folder, [[v:val =~ '\.md$']])
  table.sort(names)
  return names
end

---@param files table<string, string>
function M.write(files)
  for path, content in pairs(files) do
    path = vim.fs.normalize(path)
    vim.fn.mkdir(vim.fs.dirname(path), 'p')
    local file = assert(io.open(path, 'wb'))
    file:write(content)
    file:close()
  end
end

---@param path string
---@return string
function M.read(path)
  local file = assert(io.open(vim.fs.normalize(path), 'rb'))
  local content = file:read('*a')
  file:close()
  return content
end

---@return table<string, table>
function M.records()
  return vim.uv.fs_stat(M.METADATA) and vim.json.decode(M.read(M.METADATA)) or {}
end

---@param tiers table<string, string> The tier of each ID.
---@param days_ago? integer When they were last reviewed.
function M.write_records(tiers, days_ago)
  local time = os.date('!%Y-%m-%dT%H:%M:%SZ', os.time() - (days_ago or 0) * 86400)
  local records = vim.tbl_map(function(tier)
    return { created_at = time, last_reviewed_at = time, pinned = false, status = 'active', tier = tier }
  end, tiers)
  M.write({ [M.METADATA] = vim.json.encode(records) })
end

---@return string folder Claude Code's memory folder for the project.
function M.claude_folder()
  local key = assert(vim.uv.fs_realpath('.')):gsub('[^%w]', '-')
  return vim.fs.normalize('~/.claude/projects/' .. key .. '/memory')
end

---Writes Claude Code's memory for the project, with a line in the index for each topic.
---@param topics table<string, [string, string]> The description and the body for each name.
---@return string folder
function M.write_topics(topics)
  local folder, index = M.claude_folder(), ''
  for name, topic in vim.spairs(topics) do
    local format = '---\nname: %s\ndescription: %s\ntype: project\n---\n%s\n'
    M.write({ [('%s/%s.md'):format(folder, name)] = format:format(name, unpack(topic)) })
    index = ('%s- [%s](%s.md) — %s\n'):format(index, name, name, topic[1])
  end
  M.write({ [folder .. '/MEMORY.md'] = index })
  return folder
end

---@param answer? string What the user types at the next prompts. Nil cancels.
---@return string[] prompts Grows with each, and shows the text that it starts with.
function M.answer(answer)
  local prompts = {}
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.input = function(options, on_answer)
    table.insert(prompts, options.prompt .. (options.default or ''))
    on_answer(answer)
  end
  return prompts
end

---Waits until the current buffer holds some text, or with `absent`, no longer does.
---@param part string
---@param absent? boolean
function M.wait_text(part, absent)
  M.wait((absent and 'the end of ' or 'the text ') .. part, function()
    return (M.text():find(part, 1, true) == nil) == (absent == true)
  end)
end

---@param buf? integer
---@return string[]
function M.lines(buf)
  return vim.api.nvim_buf_get_lines(buf or 0, 0, -1, true)
end

---@param buf? integer
---@return string
function M.text(buf)
  return table.concat(M.lines(buf), '\n')
end

---@param text string
---@return string text With `<id>` for every ID.
function M.masked(text)
  return (text:gsub(M.ID, '<id>'))
end

---@return vim.lsp.Client
function M.attached()
  return M.wait('the server to attach', function()
    return vim.lsp.get_clients({ name = 'recall', bufnr = 0 })[1]
  end)
end

---Opens a memory file and waits for the server.
---@param path string
---@return integer buf
function M.open(path)
  vim.cmd.edit(vim.fn.fnameescape(vim.fs.normalize(path)))
  M.attached()
  return vim.api.nvim_get_current_buf()
end

---@param code string
---@return vim.Diagnostic[]
function M.findings(code)
  return vim.tbl_filter(function(diagnostic)
    return diagnostic.code == code and diagnostic.source == 'recall'
  end, vim.diagnostic.get(0))
end

---@param code string
---@param count integer
---@return vim.Diagnostic[]
function M.wait_findings(code, count)
  M.wait(('%d of %s'):format(count, code), function()
    return #M.findings(code) == count
  end)
  return M.findings(code)
end

---@param part string
---@param timeout? integer
---@return string notice The first that holds `part`. It is forgotten, with those before it.
function M.wait_notice(part, timeout)
  return M.wait('the notification ' .. part, function()
    for index, notice in ipairs(M.notices) do
      if notice:find(part, 1, true) then
        M.notices = vim.list_slice(M.notices, index + 1)
        return notice
      end
    end
  end, timeout)
end

---Does something that opens a picker, and chooses its first row that matches.
---@param open fun()|string A function or an Ex command.
---@param pattern? string Nil cancels.
---@return string[] rows
---@return string prompt
function M.pick(open, pattern)
  local offer
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(items, options, choose)
    offer = { items = items, options = options, choose = choose }
  end
  if type(open) == 'string' then
    vim.cmd(open)
  else
    open()
  end
  M.wait('a picker', function()
    return offer
  end)
  local rows = vim.tbl_map(offer.options.format_item, offer.items)
  local index = pattern and vim.iter(ipairs(rows)):find(function(_, row)
    return row:find(pattern) ~= nil
  end)
  assert(index or not pattern, ('no %s among %s'):format(pattern, vim.inspect(rows)))
  offer.choose(index and offer.items[index], index)
  return rows, offer.options.prompt
end

---Chooses a code action on a line of the current buffer.
---@param line integer
---@param title string A pattern.
function M.act(line, title)
  vim.api.nvim_win_set_cursor(0, { line, 0 })
  M.pick(vim.lsp.buf.code_action, title)
end

---@param title string Part of the title of the panel to wait for.
---@return string text
function M.panel(title)
  M.wait('the panel ' .. title, function()
    local shown = vim.api.nvim_win_get_config(0).title
    return shown and shown[1][1]:find(title, 1, true)
  end)
  return M.text()
end

---@param keys string
function M.press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'mtx', false)
end

---Says yes to the preview that is coming, and waits until it has been written.
---@return string preview
function M.apply()
  local preview = M.panel('')
  M.press('y')
  M.idle()
  return preview
end

---Moves the cursor to the first match in the current buffer.
---@param pattern string
function M.go_to(pattern)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search(pattern) > 0, ('no %s in\n%s'):format(pattern, M.text()))
  vim.cmd.doautocmd('CursorMoved')
end

---@return string
function M.current_file()
  return vim.fs.normalize(vim.fn.expand('%:.'))
end

return M
