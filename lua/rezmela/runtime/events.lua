---Events of the whole world, and the scripts that have subscribed to them.
local Queue = require("rezmela.base.queue")
local spelling = require("rezmela.base.spelling")
local tables = require("rezmela.base.tables")

---One event on its way to its scripts.
---@class rezmela.runtime.Delivery
---@field values table The event's name and arguments.
---@field audience table<rezmela.Script, integer> Who is to hear it, and in which order.
---@field scripts? (rezmela.Script|false)[] Those, once it is their turn, up to `count`.
---@field count? integer
---@field done integer How many of them have heard.
---@field hop integer

---@class rezmela.Events
---@field private runtime rezmela.Runtime
---@field private subscribers table<string, table<rezmela.Script, integer>> Their places in `lines`.
---@field private lines table<string, { gaps: integer, [integer]: rezmela.Script|false }> By when
---they came, since sorting many would take too long.
---@field private wanted table<string, table<integer, true>> By which generations of their code.
---@field private queue rezmela.Queue Of deliveries.
---@field private last_urgent integer The place in the queue of the last that a request caused.
---@field private unbegun table<string, true> The waiting events that have no arguments.
local Events = {}
Events.__index = Events

---For each event, whether an object script may subscribe to it.
local OPEN = {
  join = true,
  leave = true,
  environment = true,
  land = true,
  erase = true,
  run = true,
  visitor = false,
  people = false,
  door = false,
  parcels = false,
  grid = false,
  file = false,
  import = false,
  fault = false,
  record = false,
}

---@param runtime rezmela.Runtime
---@return rezmela.Events
function Events.new(runtime)
  local subscribers, lines, wanted = {}, {}, {}
  for name in pairs(OPEN) do
    subscribers[name], lines[name], wanted[name] = {}, { gaps = 0 }, {}
  end
  return setmetatable({
    runtime = runtime,
    subscribers = subscribers,
    lines = lines,
    wanted = wanted,
    queue = Queue.new(),
    last_urgent = 0,
    unbegun = {},
  }, Events)
end

---Subscribes the running script until it ends or reloads.
---@param name any
function Events:subscribe(name)
  local runtime, subscribers = self.runtime, self.subscribers[name]
  local script = runtime:current()
  if not subscribers then
    error(('there is no event "%s"%s'):format(name, spelling.key_hint(name, OPEN)), 0)
  end
  if not script then error("only a script can subscribe", 0) end
  if not OPEN[name] then runtime:need_privilege(('the event "%s"'):format(name)) end
  local line, wanted = self.lines[name], self.wanted[name]
  local generation_of = runtime.dispatcher.generation
  local generation = generation_of(script)
  if not generation or wanted[generation] then return end
  wanted[generation] = true
  if not subscribers[script] then
    line[#line + 1] = script
    subscribers[script] = #line
  end
  runtime:defer(function()
    wanted[generation] = nil
    -- The body of new code runs before the old code ends, and may have subscribed too.
    if subscribers[script] and not wanted[generation_of(script) or false] then
      self:unsubscribe(name, script)
    end
  end)
end

---The gaps in a line are closed once they are half of it.
---@private
---@param name string
---@param script rezmela.Script
function Events:unsubscribe(name, script)
  local subscribers, line = self.subscribers[name], self.lines[name]
  line[subscribers[script]], line.gaps, subscribers[script] = false, line.gaps + 1, nil
  if line.gaps * 2 < #line then return end
  local closed = { gaps = 0 }
  for _, other in ipairs(line) do
    if other then
      closed[#closed + 1] = other
      subscribers[other] = #closed
    end
  end
  self.lines[name] = closed
end

---Queues an event for those who are in `audience` when its turn comes.
---@param audience table<rezmela.Script, integer>
---@param ... any Its name and arguments.
function Events:send(audience, ...)
  local runtime, queue = self.runtime, self.queue
  queue:push { values = table.pack(...), audience = audience, done = 0, hop = runtime:next_hop() }
  if runtime:is_awaited() then self.last_urgent = queue.pushed end
end

---Queues an event for its subscribers. Without arguments it comes once, however often it is raised.
---@param name string
---@param ... any
function Events:raise(name, ...)
  if #self.lines[name] == 0 or self.unbegun[name] then return end
  self.unbegun[name] = select("#", ...) == 0 or nil
  self:send(self.subscribers[name], name, ...)
end

---@param audience table<rezmela.Script, integer>
---@return rezmela.Script[]
local function in_order(audience)
  return tables.sorted_keys(audience, function(a, b)
    return audience[a] < audience[b]
  end)
end

---Calls the handlers of the events queued so far, until the budget's share is spent.
function Events:deliver()
  local runtime, queue = self.runtime, self.queue
  local last = queue.pushed
  while queue.popped < last do
    local event = queue:peek() --[[@as rezmela.runtime.Delivery]]
    if not event.scripts then
      local name = event.values[1]
      event.scripts = self.lines[name] or in_order(event.audience)
      event.count, self.unbegun[name] = #event.scripts, nil
    end
    event.done = event.done + 1
    local script = event.scripts[event.done]
    if event.done >= event.count then queue:pop() end
    if event.audience[script] then
      local urgent, hop = runtime:set_urgent(true, event.hop)
      runtime:call(script, table.unpack(event.values, 1, event.values.n))
      runtime:set_urgent(urgent, hop)
    end
    if runtime.budget:spent() then break end
  end
end

---The same, whatever the budget.
---@param pause fun() Is called between the shares, and may let a frame deliver some.
function Events:deliver_all(pause)
  local last = self.queue.pushed
  while self.queue.popped < last do
    self:deliver()
    pause()
  end
end

---@param name? string
---@return boolean waiting Whether any event is, or one of that name.
function Events:pending(name)
  for at = self.queue.popped + 1, self.queue.pushed do
    if not name or self.queue[at].values[1] == name then return true end
  end
  return false
end

---@return boolean waiting Whether an event that a request caused is.
function Events:urgent_pending()
  return self.queue.popped < self.last_urgent
end

return Events
