---Tells scripts how their items' journeys ended. An outcome is stored with the item until its
---handlers have run, and is struck out in the commit that saves their state: so it comes once.
local Queue = require("rezmela.base.queue")

---@class rezmela.Outcomes.Entry
---@field item rezmela.ItemRecord
---@field wake? fun(outcome: string)
---@field hop? integer

---@class rezmela.Outcomes
---@field private items rezmela.Items
---@field private queue rezmela.Queue Of entries.
---@field replaced? rezmela.ItemRecord It is hearing of a journey that another has replaced.
local Outcomes = {}
Outcomes.__index = Outcomes

---@param items rezmela.Items
---@return rezmela.Outcomes
function Outcomes.new(items)
  return setmetatable({ items = items, queue = Queue.new() }, Outcomes)
end

---Has the item and the states of its scripts saved together.
---@param item rezmela.ItemRecord
function Outcomes:keep(item)
  local runtime = self.items.runtime
  if not (item.stored and runtime:handles(item.handle, "arrive")) then return end
  self.items.storage:created(item)
  for _, script in ipairs(runtime:scripts(item.handle)) do
    runtime:keep(script)
  end
end

---@param item rezmela.ItemRecord
---@param outcome string
---@param wake? fun(outcome: string) Resumes whoever waits for it.
function Outcomes:add(item, outcome, wake)
  item.outcomes = item.outcomes or {}
  table.insert(item.outcomes, outcome)
  self.queue:push { item = item, wake = wake, hop = self.items.runtime:next_hop() }
end

---@param item rezmela.ItemRecord One that has come from the store.
function Outcomes:resume(item)
  for _ in ipairs(item.outcomes) do
    self.queue:push { item = item }
  end
end

---@return boolean any
function Outcomes:settle()
  local queue, runtime = self.queue, self.items.runtime
  local count = queue:size()
  for _ = 1, count do
    local entry = queue:pop() --[[@as rezmela.Outcomes.Entry]]
    local item = entry.item
    local outcome = table.remove(item.outcomes, 1)
    item.outcomes = item.outcomes[1] and item.outcomes
    local urgent, hop = runtime:set_urgent(true, entry.hop)
    if item.phase ~= "SHUTDOWN" then
      self:keep(item)
      self.replaced = outcome == "cancelled" and item.journey and item or nil
      runtime:emit(item.handle, "arrive", outcome)
    end
    if entry.wake then entry.wake(outcome) end
    runtime:set_urgent(urgent, hop)
    self.replaced = nil
    if runtime.budget:spent() then break end
  end
  return count > 0
end

---@return boolean
function Outcomes:pending()
  return self.queue:size() > 0
end

return Outcomes
