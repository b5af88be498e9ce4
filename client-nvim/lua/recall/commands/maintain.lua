---`:Recall maintain`: one key for each candidate, and nothing written before a last yes.
local client = require('recall.client')
local panel = require('recall.panel')
local say = require('recall.say')
local text = require('recall.text')

local M = {}

local WIDTH = 76
local KEYS = {
  keep = 'k',
  pin = 'p',
  unpin = 'u',
  snooze = 's',
  demote = 'd',
  archive = 'a',
  supersede = 'x',
  promote = 'r',
  trim = 't',
}
local REASONS = {
  pressure = 'Over the budget',
  superseded = 'Superseded, but not archived',
  stale = 'Due for review',
}

---@class recall.Candidate
---@field id string
---@field words integer
---@field reason 'pressure'|'superseded'|'stale'
---@field text string
---@field path string
---@field line integer
---@field days? number Since the last review.
---@field actions string[]
---@field name? string With the next three, a topic has these in place of `words`, `text` and `line`.
---@field description? string
---@field why? string
---@field detail? string

---@class recall.Review
---@field root string
---@field working_words integer
---@field budget integer
---@field candidates recall.Candidate[] The entries, then the topics.
---@field chosen table<integer, string> The action for each candidate that has one.
---@field answers integer[][] The candidates that each key press settled, for going back.

---@type fun(review: recall.Review, index: integer)
local ask

---Decisions that the server refused, by ID. The next review starts with them, so that they need not be made again.
---@type table<string, string>
local refused = {}

---@param review recall.Review
---@return recall.Line[] lines The budget as the decisions so far would leave it, if entries are reviewed.
local function budget(review)
  if review.candidates[1].name then
    return {}
  end
  local words = review.working_words
  for index, action in pairs(review.chosen) do
    local candidate = review.candidates[index]
    -- The server offers `demote` for just those entries that count towards the budget.
    local is_counted = not candidate.name and vim.list_contains(candidate.actions, 'demote')
    if is_counted and (action == 'demote' or action == 'archive') then
      words = words - candidate.words
    end
  end
  return { require('recall.commands.status').budget_line(words, review.budget), '' }
end

---@param review recall.Review
---@return recall.Key?
local function back_key(review)
  local function back()
    local indexes = table.remove(review.answers)
    for _, index in ipairs(indexes) do
      review.chosen[index] = nil
    end
    ask(review, indexes[1])
  end
  return #review.answers > 0 and { key = 'b', label = 'back', run = back } or nil
end

---@param review recall.Review
local function confirm(review)
  local decisions, lines = {}, budget(review)
  for index, action in vim.spairs(review.chosen) do
    local candidate = review.candidates[index]
    table.insert(decisions, { id = candidate.id, action = action })
    local entry = text.shorten(text.one_line(candidate.name or candidate.text), WIDTH - 12)
    table.insert(lines, { { text.fit(action, 10), 'RecallKey' }, { entry } })
  end
  if #decisions == 0 then
    return say.info('Nothing was changed.')
  end
  local function apply()
    for _, decision in ipairs(decisions) do
      refused[decision.id] = decision.action
    end
    client.execute('recall.upkeep', { root = review.root, decisions = decisions }, function(result)
      refused = {}
      say.info(result.message)
    end)
  end
  panel.open({
    title = ('Apply %s?'):format(text.count(#decisions, 'decision')),
    lines = lines,
    width = WIDTH,
    keys = { { key = 'y', label = 'apply', run = apply }, { key = 'c', label = 'cancel' }, back_key(review) },
  })
end

---@param review recall.Review
---@param index integer
---@return integer[] indexes From this one on: the stale entries of its file, or the topics with its advice.
local function alike(review, index)
  local first, found = review.candidates[index], {}
  for later = index, #review.candidates do
    local candidate = review.candidates[later]
    local same_advice = first.name and candidate.why == first.why and candidate.actions[1] == first.actions[1]
    local same_file = not first.name and first.reason == 'stale' and candidate.path == first.path
    if (same_advice or same_file) and candidate.reason == first.reason and not review.chosen[later] then
      table.insert(found, later)
    end
  end
  return found
end

---@param topic recall.Candidate
---@return recall.Line[]
local function describe_topic(topic)
  local description, detail = text.one_line(topic.description), text.one_line(topic.detail)
  local lines = {
    { { text.one_line(topic.name), 'RecallTitle' }, { ': ' .. topic.why, 'RecallWarning' } },
    { { text.shorten(text.path(vim.fs.dirname(topic.path)), WIDTH - 2), 'RecallMuted' } },
    '',
  }
  for _, said in ipairs({ { description }, { detail ~= description and detail or '', 'RecallMuted' } }) do
    lines[#lines + 1] = said[1] ~= '' and { { '  ' }, said } or nil
  end
  return lines
end

---@param candidate recall.Candidate
---@return recall.Line[]
local function describe(candidate)
  if candidate.name then
    return describe_topic(candidate)
  end
  local age = 'never reviewed'
  if type(candidate.days) == 'number' then
    local days = math.floor(candidate.days)
    age = days == 0 and 'reviewed today' or ('reviewed %s ago'):format(text.count(days, 'day'))
  end
  local facts = (' · %s · %s'):format(text.count(candidate.words, 'word'), age)
  local lines = {
    { { REASONS[candidate.reason] or candidate.reason, 'RecallWarning' }, { facts, 'RecallMuted' } },
    { { ('%s:%d'):format(text.path(candidate.path), candidate.line), 'RecallMuted' } },
    '',
  }
  for _, line in ipairs(text.lines(candidate.text)) do
    table.insert(lines, '  ' .. line)
  end
  return lines
end

function ask(review, index)
  while review.chosen[index] do
    index = index + 1
  end
  local candidate = review.candidates[index]
  if not candidate then
    return confirm(review)
  end

  ---@param action? string
  ---@param indexes integer[]
  ---@return fun()
  local function decide(action, indexes)
    return function()
      for _, each in ipairs(indexes) do
        review.chosen[each] = action
      end
      table.insert(review.answers, indexes)
      ask(review, index + 1)
    end
  end

  local actions, menu = {}, {}
  for _, action in ipairs(candidate.actions) do
    if KEYS[action] then
      table.insert(actions, { key = KEYS[action], label = action, run = decide(action, { index }) })
      vim.list_extend(menu, { { KEYS[action], 'RecallKey' }, { (' %s   '):format(action) } })
    end
  end
  local lines = vim.list_extend(candidate.name and {} or budget(review), describe(candidate))
  vim.list_extend(lines, { '', menu })

  local rest, for_all = alike(review, index), candidate.name and candidate.actions[1] or 'keep'
  if #rest > 1 then
    local label = (candidate.name and '%s all %d like it' or '%s all %d remaining in this file'):format(for_all, #rest)
    table.insert(actions, { key = 'f', label = label, run = decide(for_all, rest) })
    table.insert(lines, { { 'f', 'RecallKey' }, { ' ' .. label } })
  end

  local function finish()
    table.insert(review.answers, { index })
    confirm(review)
  end
  panel.open({
    title = ('Maintain: %d of %d'):format(index, #review.candidates),
    lines = lines,
    width = WIDTH,
    body_keys = actions,
    keys = {
      { key = 'n', label = 'skip', run = decide(nil, { index }) },
      { key = 'q', label = 'finish', run = finish },
      { key = '<Esc>', label = 'discard' },
      back_key(review),
    },
  })
end

---@param root string
function M.review(root)
  client.execute('recall.maintain', { root = root }, function(result)
    vim.list_extend(result.candidates, result.topics)
    if result.untagged > 0 then
      say.warn(
        ('%s no ID, and cannot come up. Run :Recall tag'):format(
          text.count(result.untagged, 'entry has', 'entries have')
        )
      )
    end
    if #result.candidates == 0 then
      local words = (' Working memory holds %d of %d words.'):format(result.working_words, result.budget)
      return say.info('Nothing to review.' .. (result.working_words > 0 and words or ''))
    end
    ---@type recall.Review
    local review = vim.tbl_extend('force', result, { root = root, chosen = {}, answers = {} })
    for index, candidate in ipairs(review.candidates) do
      if vim.list_contains(candidate.actions, refused[candidate.id]) then
        review.chosen[index] = refused[candidate.id]
        table.insert(review.answers, { index })
      end
    end
    refused = {}
    ask(review, 1)
  end)
end

---@param call recall.Call
function M.run(call)
  require('recall.commands.stores').choose(call, M.review)
end

return M
