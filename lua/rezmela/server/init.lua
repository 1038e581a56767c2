---Serves one world: runs its frames by the wall clock, between the events of the network.
local Console = require("rezmela.console.service")
local Engine = require("rezmela.world.engine")
local FileWatch = require("rezmela.server.file_watch")
local Routes = require("rezmela.server.routes")
local Sessions = require("rezmela.server.sessions")
local address = require("rezmela.server.address")
local core = require("rezmela.core")
local limits = require("rezmela.server.limits")

local TICK, now = Engine.TICK, core.system.now

---@class rezmela.Server
---@field engine rezmela.Engine
---@field net rezmela.Net
---@field console rezmela.console.Service
---@field sessions rezmela.Sessions
---@field routes rezmela.Routes
---@field files rezmela.FileWatch
---@field guests rezmela.ServerGuest[]
---@field running boolean
---@field last_tick number Wall time.
---@field next_tick number
---@field next_retry number When to try a failed commit again.
---@field next_trim number
---@field frames { count: integer, seconds: number, longest: number }
local Server = {}
Server.__index = Server

---Something else that lives in the server's loop.
---@class rezmela.ServerGuest
---@field event fun(self, kind: string, id: any, data: any): boolean Whether it took the event.
---@field frame fun(self) Comes before the commit.
---@field committed fun(self)
---@field due fun(self): number The wall time by which it wants a frame.
---@field close fun(self)

local RETRY_PERIOD = 0.5
local TRIM_PERIOD = 2
local FAREWELL = 1 -- Seconds for the last messages to leave.

---@param engine rezmela.Engine
---@param path? string
---@return string?
local function in_world(engine, path)
  return path and (path:find("^/") and path or engine.folder .. "/" .. path)
end

---@param engine rezmela.Engine
---@param options { host?: string, port?: integer }
---@return rezmela.Server? server
---@return string? message
function Server.new(engine, options)
  local net, settings = core.net.new(), engine.config.settings
  local host = options.host or settings.ListenAddress
  net:catch_signals()
  local port, message = net:listen {
    host = host,
    port = options.port or settings.InternalPort,
    cert = in_world(engine, settings.TLSCertificate),
    key = in_world(engine, settings.TLSKey),
    max_message = limits.MESSAGE_BYTES,
    max_queue = limits.QUEUE_BYTES,
    max_connections = settings.MaxVisitors * limits.CONNECTIONS_PER_VISITOR + 64,
  }
  local console
  if port then
    console, message = Console.new(engine, net)
  end
  if not (port and console) then
    net:close()
    return nil, message
  end
  engine.served, engine.runtime.realtime = true, true
  engine.address = address.of(settings, host, port)
  local self = setmetatable({
    engine = engine,
    net = net,
    console = console,
    sessions = Sessions.new(engine, net),
    files = FileWatch.new(engine, net),
    guests = {},
    running = true,
    last_tick = now(),
    next_tick = now() + TICK,
    next_retry = 0,
    next_trim = now() + TRIM_PERIOD,
    frames = { count = 0, seconds = 0, longest = 0 },
  }, Server)
  self.routes = Routes.new(self)
  engine.log:write("info", ("serving %s on %s port %d"):format(engine.world.name, host, port))
  if (engine.config.region.keys or {}).InternalAddress then
    engine.log:write(
      "info",
      "InternalAddress is not used; ListenAddress or --host says who may connect"
    )
  end
  return self
end

---The wall time by which the world wants its next tick. An idle one wants none.
---@return number
function Server:tick_due()
  local engine = self.engine
  if self.console:busy() or self.sessions:busy() or engine.failure or engine.paused then
    return self.next_tick
  end
  return math.max(self.next_tick, self.last_tick + engine:idle_for())
end

---@param kind string
---@param id any
---@param data any
function Server:dispatch(kind, id, data)
  if kind == "signal" then
    self.running = self.running and id == "HUP"
  elseif kind == "changed" then
    self.files:noticed(id, data)
  elseif not self.sessions:event(kind, id, data) and not self.console:event(kind, id, data) then
    self.routes:event(kind, id, data)
    for _, guest in ipairs(self.guests) do
      if guest:event(kind, id, data) then break end
    end
  end
end

---A fault of the server's own is logged, and must not end the lesson.
---@param action function
---@param ... any
function Server:try(action, ...)
  local ok, trace = xpcall(action, debug.traceback, ...)
  if not ok then self.engine.log:write("error", "internal error: " .. tostring(trace)) end
end

---@param time number
function Server:tick(time)
  local elapsed = time - self.last_tick
  self.last_tick = time
  -- Late ticks are dropped, since making up for a stall would cause the next.
  self.next_tick = math.max(self.next_tick + TICK, time + TICK / 2)
  if self.engine.paused then return self.engine.visitors:tick() end
  self.engine:tick(elapsed)
end

function Server:commit()
  local engine = self.engine
  local trying = not engine.failure or now() >= self.next_retry
  local saved = trying and engine:commit()
  if trying and not saved then self.next_retry = now() + RETRY_PERIOD end
  -- An answer waits for the messages that its request caused, or their work could be lost.
  local answerable = saved and not engine.runtime:urgent_pending() or false
  self.sessions:flush(answerable)
  if engine.failure then self.console:held(engine.failure) end
  if not answerable then return end
  self.console:committed()
  self.routes:committed()
  for _, guest in ipairs(self.guests) do
    guest:committed()
  end
end

---Waits for something to do, and runs one frame.
function Server:frame()
  local engine, net, tick_due = self.engine, self.net, self:tick_due()
  local due = math.min(tick_due, self.sessions:due(), self.files:due())
  for _, guest in ipairs(self.guests) do
    due = math.min(due, guest:due())
  end
  net:wait(self.console:eager() and 0 or math.max(0, due - now()))

  local start = now()
  local slept = (math.min(start, tick_due) - self.next_tick) // TICK * TICK
  if slept > 0 then
    engine.runtime:skip(slept)
    self.last_tick, self.next_tick = self.last_tick + slept, self.next_tick + slept
  end
  engine.job_start = nil
  for kind, id, data in net.next, net do
    self:try(self.dispatch, self, kind, id, data)
  end
  self:try(self.files.frame, self.files)
  self:try(self.console.frame, self.console)
  for _, guest in ipairs(self.guests) do
    self:try(guest.frame, guest)
  end
  if start >= self.next_tick then self:try(self.tick, self, start) end
  self:try(engine.settle, engine)
  self:try(self.commit, self)
  if start >= self.next_trim then -- Or the output of one busy moment would stay resident for good.
    self.next_trim = start + TRIM_PERIOD
    core.system.trim()
  end

  local frames, took = self.frames, now() - start
  frames.count, frames.seconds = frames.count + 1, frames.seconds + took
  frames.longest = math.max(frames.longest, took)
end

---Serves until a signal comes, then saves the world and closes it.
---@return true? ok
---@return string? message
function Server:run()
  while self.running do
    self:frame()
  end
  local engine, net = self.engine, self.net
  for _, guest in ipairs(self.guests) do
    guest:close()
  end
  engine:settle()
  local ok, message = engine:save_all()
  self:commit()
  self.sessions:close()
  local deadline = now() + FAREWELL
  while self.sessions:closing() and now() < deadline do
    net:wait(math.max(0, deadline - now()))
    for kind, id in net.next, net do
      if kind == "close" then self.sessions:event(kind, id) end
    end
  end
  net:close()
  engine:abandon()
  if not ok then return nil, "the last changes could not be saved: " .. message end
  engine.log:write("info", "saved and stopped")
  return true
end

return Server
