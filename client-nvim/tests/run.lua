-- Runs one test in this Neovim: nvim --headless --clean -l run.lua FILE NAME
-- `tests/editors/test_neovim.py` does that for each test, in an empty project and home.
local here = vim.fs.dirname(vim.fn.fnamemodify(arg[0], ':p'))
package.path = ('%s/?.lua;%s'):format(here, package.path)

local t = require('helpers')
local file, name = arg[1], arg[2]
dofile(file)

vim.opt.runtimepath:prepend(vim.env.RECALL_PLUGIN or vim.fs.dirname(here))
vim.cmd.runtime('plugin/recall.lua')

local ok, problem = xpcall(assert(t.tests[name], 'no such test'), debug.traceback)
-- An error in a callback does not reach the test, but leaves its message here.
local messages = vim.fn.execute('messages')
if ok and (messages:find('stack traceback') or messages:find('%f[%w]E%d+:') or messages:find('Error')) then
  ok, problem = false, messages
end
if ok then
  io.stdout:write('passed')
else
  local log = vim.lsp.log.get_filename()
  io.stderr:write(problem, '\n\nNotifications: ', vim.inspect(t.notices), '\nBuffer: ', vim.inspect(t.lines()), '\n')
  io.stderr:write('Log:\n', vim.uv.fs_stat(log) and t.read(log) or '', '\n')
end
vim.cmd(ok and 'qall!' or 'cquit!')
