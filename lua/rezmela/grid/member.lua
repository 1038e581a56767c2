---A region as a member of a grid: what the engine and the server call, in place of `alone`.
local Alone = require("rezmela.grid.alone")
local Crossings = require("rezmela.grid.crossings")
local Neighbours = require("rezmela.grid.neighbours")
local Presence = require("rezmela.grid.presence")
local Registry = require("rezmela.grid.registry")
local core = require("rezmela.core")
local places = require("rezmela.grid.places")
local wire = require("rezmela.grid.wire")

local now = core.system.now

---@class rezmela.grid.Member: rezmela.GridLink, rezmela.ServerGuest
---@field net rezmela.Net
---@field link rezmela.grid.Link
---@field registry rezmela.grid.Registry
---@field neighbours rezmela.grid.Neighbours
---@field presence rezmela.grid.Presence
---@field crossings rezmela.grid.Crossings
---@field standing "joining"|"joined"|"absent"|"refused"
---@field trouble? string
---@field survey? rezmela.grid.Errand The latest reading of the whole grid.
---@field held_until table<rezmela.VisitorRecord, number> Before which they start no other crossing.
local Member = setmetatable({}, Alone)
Member.__index = Member

---@alias rezmela.grid.Errand { began: number, done?: true, ok?: any, message?: string }

local LOOK_PERIOD = 0.25 -- Seconds between looks at the head count, and between tries to join.
local RENEWALS_PER_LEASE = 4
local SURVEY_PERIOD = 1
local BORDER, STEP_IN = 0.3, 1 -- Metres. A browser keeps its avatar just inside the first.
local BORDER_PAUSE = 2

---@param engine rezmela.Engine
---@param net rezmela.Net
---@param link rezmela.grid.Link
---@return rezmela.grid.Member
function Member.new(engine, net, link)
  local registry, presence = Registry.new(engine, link), Presence.new(engine, link)
  local self = setmetatable({
    engine = engine,
    net = net,
    link = link,
    registry = registry,
    presence = presence,
    neighbours = Neighbours.new(registry),
    crossings = Crossings.new(registry, presence),
    standing = "joining",
    held_until = {},
  }, Member)
  self:answer_calls()
  link:spawn(function()
    self:keep_place()
  end)
  return self
end

function Member:answer_calls()
  local engine, calls = self.engine, {}
  function calls.record(record)
    self.neighbours:greeted(record)
  end
  function calls.tile(place)
    return engine.land:tile(place.level, place.x, place.y) or ""
  end
  function calls.offer(offer)
    return wire.write { refusal = self.crossings:consider(offer) }
  end
  function calls.say(said)
    local _, refusal = engine.chat:from_outside(said.from, said.channel, said.text)
    return wire.write { refusal = refusal }
  end
  for verb, call in pairs(calls) do
    self.link:listen(wire.subject(self.registry.own.name, verb), function(data)
      -- A region that has not won the name leaves its calls to the one that has.
      local message = self.registry.revision and wire.read(verb, data)
      return message and call(message) or nil
    end)
  end
end

---@param standing "joined"|"absent"|"refused"
---@param trouble? string
function Member:stand(standing, trouble)
  local engine, before = self.engine, self.standing
  self.standing, self.trouble = standing, trouble
  if standing == before then return end
  if standing == "joined" then
    engine.log:write("info", "joined the grid")
    engine.events:raise("grid")
  elseif standing == "absent" then
    engine.log:write("warning", ("not on the grid (%s); still trying"):format(trouble))
  elseif before ~= "joining" then
    engine.log:write("error", "the grid refuses this region: " .. trouble)
    engine.visitors:notify("The grid refuses this region: " .. trouble, "error", "owner")
  end
end

---Renews the lease until that fails.
function Member:renew()
  local registry = self.registry
  repeat
    local due = now() + registry.bucket.lease / RENEWALS_PER_LEASE
    self.neighbours:greet_all()
    self.presence:reconcile()
    repeat
      self.link:sleep(LOOK_PERIOD)
    until now() >= due or registry:outdated() or self.link.state ~= "up"
  until not registry:renew()
end

function Member:keep_place()
  local link, failures = self.link, 0
  while true do
    ---@type true?, string?, boolean?
    local ok, message, refused = nil, link.cause, link.state == "denied"
    if link.state == "up" then
      ok, message, refused = self.registry:claim()
    elseif refused then
      message = "NATS cannot be used with these settings: " .. message
    end
    if ok then
      failures = 0
      self:stand("joined")
      self.neighbours:discover()
      self:renew()
    elseif link.state == "connecting" then
      link:sleep(LOOK_PERIOD / 25)
    else
      -- The first failure may be no more than a race for the bucket or the name.
      failures = failures + 1
      if refused or failures > 2 then self:stand(refused and "refused" or "absent", message) end
      self.neighbours:greet_all()
      link:sleep(refused and self.registry.bucket.lease or LOOK_PERIOD * math.min(failures, 4))
    end
  end
end

---@param action fun(): any, string?
---@return rezmela.grid.Errand
function Member:begin(action)
  local errand = { began = now() }
  self.link:spawn(function()
    errand.ok, errand.message = action()
    errand.done = true
  end)
  return errand
end

---Whether the caller is the console or a spawned coroutine, which can wait for an answer.
---@return boolean
function Member:can_wait()
  local runtime = self.engine.runtime
  return runtime:waker() ~= nil or not runtime:current() and coroutine.isyieldable()
end

---Returns an errand's outcome to a caller that can wait for it, and true to any other.
---@param errand rezmela.grid.Errand
---@return true? ok
---@return string? message
function Member:outcome(errand)
  if not self:can_wait() then return true end
  self.engine:wait(function()
    return errand.done
  end)
  if errand.ok then return true end
  return nil, errand.message
end

---@return boolean
function Member:reachable()
  return self.link.state == "up" and self.registry.revision ~= nil
end

function Member:regions()
  local last, registry = self.survey, self.registry
  if not last or last.done and (self:can_wait() or now() - last.began > SURVEY_PERIOD) then
    self.survey = self:begin(function()
      return registry:survey()
    end)
  end
  self:outcome(self.survey)
  local list = {}
  for _, record in ipairs(registry.known) do
    local region = { neighbour = places.gap(registry.own, record) == 0 }
    for field in ("name x y width depth visitors url"):gmatch("%S+") do
      region[field] = record[field]
    end
    if record.since then list[#list + 1] = region end
  end
  table.sort(list, function(a, b)
    return a.name < b.name
  end)
  table.insert(list, 1, Alone.regions(self)[1])
  return list
end

function Member:say(name, channel, text)
  local own, link = self.registry.own.name, self.link
  if type(name) ~= "string" then error("say needs a region's name, a channel and the text", 0) end
  if name:lower() == own:lower() then return Alone.say(self, name, channel, text) end
  local refusal = self.engine.chat.refusal(channel, text)
    or not self:reachable() and link.DOWN
    or select(2, self.engine.runtime:charge("chat"))
  if refusal then return nil, refusal end
  local said, waiting = wire.write { from = own, channel = channel, text = text }, self:can_wait()
  return self:outcome(self:begin(function()
    local answer, failure = link:request(wire.subject(name, "say"), said)
    local message = (wire.read("verdict", answer) or {}).refusal
    if failure == link.UNHEARD then
      message = ('there is no region "%s" on the grid'):format(name)
    elseif failure then
      message = ("%s may not have heard: %s"):format(name, failure)
    end
    if message and not waiting then self.engine.log:write("warning", "grid:say: " .. message) end
    return not message or nil, message
  end))
end

---@param visitor rezmela.VisitorRecord
---@param name string
---@param way { pos?: rezmela.Vec, heading?: number, walking?: true }
---@return rezmela.grid.Errand
function Member:cross(visitor, name, way)
  self.held_until[visitor] = math.huge
  return self:begin(function()
    local ok, message = self.crossings:depart(visitor, name, way)
    self.held_until[visitor] = not visitor.gone and now() + BORDER_PAUSE or nil
    if ok then return true end
    local text = ("You are still in %s: %s."):format(self.registry.own.name, message)
    visitor.client:send { t = "notice", text = text, kind = "warning" }
    return nil, message
  end)
end

function Member:send(visitor, name, pos, heading)
  if not self:reachable() then return nil, self.link.DOWN end
  if self.held_until[visitor] == math.huge then return nil, "another crossing has begun" end
  return self:outcome(self:cross(visitor, name, { pos = pos, heading = heading }))
end

---@param at number
---@param side integer
---@param facing number The part of a step that goes along this axis.
---@return number? beyond Where somebody who walks out along this axis arrives.
local function step_out(at, side, facing)
  if at <= BORDER and facing < -0.1 then return -STEP_IN end
  if at >= side - BORDER and facing > 0.1 then return side + STEP_IN end
  return nil
end

function Member:moved(visitor, from)
  local own, pos, angle = self.registry.own, visitor.handle.pos, math.rad(visitor.heading)
  local x = step_out(pos.x, own.width, math.cos(angle))
  local y = step_out(pos.y, own.depth, math.sin(angle))
  if not (x or y) or now() < (self.held_until[visitor] or 0) then return end
  -- Somebody who returns to the border after a crossing must not be sent over again at once.
  if math.abs(pos.x - from.x) + math.abs(pos.y - from.y) < 0.01 then return end
  x, y = x or pos.x, y or pos.y
  local there = self.neighbours:at(x, y)
  if not there then return end
  local way = { pos = core.vec(x - there.x, y - there.y, pos.z), walking = true }
  self:cross(visitor, there.name, way)
end

function Member:screen(hello, admit)
  local engine, ticket = self.engine, self.crossings.tickets[hello.token]
  if ticket and ticket.spent then
    return admit { code = "crossing", text = "You could not enter: the ticket has been used." }
  elseif ticket then
    ticket.spent = true
  end
  local claims = ticket and ticket.claims or engine.auth:verify(hello.token, "world")
  local key = claims and claims.subject
  if not ticket and (engine.visitors.by_key[key] or not self.crossings:traveller(key)) then
    return Alone.screen(self, hello, admit)
  end
  ---@cast key string
  self.link:spawn(function()
    if ticket then
      admit(self.crossings:arrive(ticket))
    elseif self.presence:take(key) == "lost" then
      admit { code = "replaced", text = "You have gone to another region." }
    else
      admit { token = hello.token } -- Even if unsure: a region serves its own without the grid.
    end
    if not engine.visitors.by_key[key] then self.presence:release(key) end
  end)
end

function Member:entered(visitor)
  visitor.client:send(self.neighbours.message)
end

function Member:left(visitor)
  self.held_until[visitor] = nil
  self.presence:release(visitor.key)
end

function Member:tile(id, place, done)
  self.link:spawn(function()
    done(self.neighbours:borrow(id, place))
  end)
end

function Member:event(kind, id)
  return kind == "readable" and id == self.link.courier:descriptor()
end

function Member:frame()
  self.link:frame()
end

function Member.committed() end

function Member:due()
  return self.link:due()
end

function Member:close()
  if self.registry.revision then self.neighbours:leave() end
  self.registry:leave()
  self.net:unwatch_fd(self.link.courier:descriptor())
  self.link.courier:close()
end

return Member
