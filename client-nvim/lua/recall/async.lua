---Lets a command wait for the server or the user in straight-line code, without blocking Neovim.
local M = {}

local POLL_MS = 20

---@param thread thread
local function resume(thread, ...)
  local ok, problem = coroutine.resume(thread, ...)
  if not ok then
    error(debug.traceback(thread, problem), 0)
  end
end

---Calls a function that may wait. Returns when it first does.
---@param body async fun(...)
function M.run(body, ...)
  resume(coroutine.create(body), ...)
end

---Calls `start`, and returns what that passes to its callback, at once or later. Only the first call counts.
---@async
---@param start fun(done: fun(first: any, second: any))
---@return any, any
function M.await(start)
  local thread, answer, is_waiting = coroutine.running(), nil, false
  start(function(first, second)
    if not answer then
      answer = { first, second }
      return is_waiting and resume(thread)
    end
  end)
  if not answer then
    is_waiting = true
    coroutine.yield()
  end
  return answer[1], answer[2]
end

---@async
---@param milliseconds integer
function M.sleep(milliseconds)
  M.await(function(done)
    vim.defer_fn(done, milliseconds)
  end)
end

---@async
---@param condition fun(): any
function M.wait(condition)
  while not condition() do
    M.sleep(POLL_MS)
  end
end

---@async
---@generic T
---@param items T[]
---@param prompt string
---@param kind string Lets a picker plugin tell the plugin's pickers apart.
---@param format? fun(item: T): string
---@return T?
function M.select(items, prompt, kind, format)
  return (
    M.await(function(done)
      vim.ui.select(items, { prompt = prompt, kind = kind, format_item = format or tostring }, done)
    end)
  )
end

---@async
---@param prompt string
---@param default? string
---@return string? answer Nil if the user cancelled or typed nothing.
function M.input(prompt, default)
  local answer = vim.trim(M.await(function(done)
    vim.ui.input({ prompt = prompt, default = default }, done)
  end) or '')
  return answer ~= '' and answer or nil
end

return M
