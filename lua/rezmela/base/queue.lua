---First in, first out.

---@class rezmela.Queue
---@field pushed integer How many have ever gone in.
---@field popped integer
---@field [integer] any Those that wait, each at the count with which it went in.
local Queue = {}
Queue.__index = Queue

---@return rezmela.Queue
function Queue.new()
  return setmetatable({ pushed = 0, popped = 0 }, Queue)
end

function Queue:push(value)
  self.pushed = self.pushed + 1
  self[self.pushed] = value
end

---@return integer
function Queue:size()
  return self.pushed - self.popped
end

---@return any
function Queue:peek()
  return self[self.popped + 1]
end

---@return any
function Queue:pop()
  local value = self:peek()
  self.popped = self.popped + 1
  self[self.popped] = nil
  return value
end

return Queue
