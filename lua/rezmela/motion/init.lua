---Journeys. Each is planned a stretch at a time, from one point of its route to the next, into keys
---that core/motion plays. This module has work to do only where a stretch begins or ends.
local Outcomes = require("rezmela.motion.outcomes")
local authored = require("rezmela.item.authored")
local autoload = require("rezmela.base.autoload")
local core = require("rezmela.core")
local tables = require("rezmela.base.tables")

local keys = autoload("rezmela.motion.keys")
local orders = autoload("rezmela.motion.orders")

---It is stored with its item.
---@class rezmela.Journey
---@field by? string Nil for a glide.
---@field speed? number
---@field route rezmela.Vec[]
---@field loop? boolean
---@field next? integer The first point of the route that has no keys yet.
---@field blocked? true There is no way beyond the keys.
---@field keys string
---@field in_run? boolean Whether it stands still while a run is paused.

---What is not stored of a journey.
---@class rezmela.Trip
---@field plans { goal: integer, cancel?: fun() }[] Of the stretches ahead, and some behind.
---@field request? rezmela.WayRequest The one that is being planned.
---@field wake? fun(outcome: string)
---@field stuck? number Since when it has found no way past other walkers.
---@field mark? { pos: rezmela.Vec, time: number } Where it last made progress among them.

---@class rezmela.MotionOptions
---@field items rezmela.Items
---@field land rezmela.Land
---@field clock rezmela.MotionClock
---@field ways table<string, rezmela.Way>
---@field on_change fun(item: rezmela.ItemRecord) Its journey has begun or ended.
---@field wait fun(done: fun(): any): any The frame's.

---@class rezmela.Motion: rezmela.MotionOptions
---@field outcomes rezmela.Outcomes
---@field trips table<rezmela.ItemRecord, rezmela.Trip> Of all that have a journey.
---@field observer? fun(item: rezmela.ItemRecord) Hears that an item's keys have changed.
---@field private travellers? rezmela.core.Travellers
---@field private followers fun()[]
local Motion = {}
Motion.__index = Motion

---@return integer goal Of the item's journey, that much later. 0 if it stands then.
local function goal_in(travellers, item, seconds)
  return (select(8, travellers:ahead(item.id, seconds)))
end

---@return number
local function seconds_left(travellers, item)
  return (select(9, travellers:ahead(item.id, 0)))
end

---Seconds for which a traveller goes on as it was when it is sent elsewhere, so that it need not
---stop while the new way is planned.
local MOMENTUM = 0.2

---Seconds for which one that has no way stands before it gives up. A script that then sets out
---again would otherwise keep the server searching and saving without a pause.
local HESITATION = 0.5

local NONE = {}

---@param options rezmela.MotionOptions
---@return rezmela.Motion
function Motion.new(options)
  local self = { outcomes = Outcomes.new(options.items), trips = {}, followers = {} }
  return setmetatable(tables.merge(self, options), Motion)
end

---Has `follower` called in each tick, once the travellers have moved and before any script runs.
---@param follower fun()
function Motion:after_moves(follower)
  table.insert(self.followers, follower)
end

---@return rezmela.core.Travellers
function Motion:core()
  local items = self.items
  self.travellers = self.travellers
    or core.travellers(items.property.index, items.spheres, function()
      return self.land:heights()
    end)
  self.travellers:set_times(self.clock:now())
  return self.travellers
end

---Stores and sends the keys that the core now has for an item.
---@param item rezmela.ItemRecord
function Motion:amended(item)
  if item.journey then item.journey.keys = self.travellers:keys(item.id) end
  if item.stored then self.items.storage:defer(item) end
  if self.observer then self.observer(item) end
  if self.items.witness then self.items.witness(item) end
end

---@private
---@param item rezmela.ItemRecord
function Motion:drop_plans(item)
  local trip = self.trips[item]
  for _, plan in ipairs(trip.plans) do
    if plan.cancel then plan.cancel() end
  end
  trip.plans, trip.request = {}, nil
end

---@private
---@param item rezmela.ItemRecord
---@param outcome string
function Motion:close(item, outcome)
  self:drop_plans(item)
  self.outcomes:add(item, outcome, self.trips[item].wake)
  item.journey, self.trips[item] = nil, nil
  self.on_change(item)
end

---Ends an item's journey where it is, if it has one.
---@param item rezmela.ItemRecord
---@param outcome "arrived"|"blocked"|"cancelled"
function Motion:finish(item, outcome)
  local journey, travellers = item.journey, self.travellers
  if not (journey and travellers) then return end
  local early = seconds_left(travellers, item) > 0
  travellers:cut(item.id, 0)
  self:close(item, outcome)
  if not journey.by then authored.tidy(item) end
  self.items:rest(item)
  if not (journey.by and self.ways[journey.by].walks) then
    travellers:remove(item.id)
    self.items:publish(item) -- Browsers had its keys only to the centimetre.
  elseif early then
    self:amended(item)
  end
end

---For an item that something else has moved, taken hold of or removed.
---@param item rezmela.ItemRecord
function Motion:forget(item)
  if item.journey then
    self:close(item, "cancelled")
    if not item.leaving then self.items:changed(item) end
  end
  if self.travellers then self.travellers:remove(item.id) end
end

---@private
---@param request rezmela.WayRequest
---@param route? rezmela.Vec[]|rezmela.Key[]
function Motion:planned(request, route)
  local item, travellers = request.item, self:core()
  local journey = assert(item.journey)
  local goal, way = assert(journey.next), self.ways[journey.by]
  if not route then
    journey.blocked, route = true, { { time = HESITATION, pos = request.from, rot = request.rot } }
  elseif not route[1] or core.is_vec(route[1]) then
    route = way.walks and keys.walking(request, route, self.land.terrain)
      or keys.steering(request, route, way.level)
  end
  local more = not (request.last or journey.blocked)
  journey.next = more and goal % #journey.route + 1 or nil
  travellers:extend(item.id, keys.pack(route, goal), more, way.walks and request.speed)
  self:amended(item)
end

---Asks for the next stretch.
---@private
---@param item rezmela.ItemRecord
function Motion:plan(item)
  local journey, trip = assert(item.journey), self.trips[item]
  local x, y, z, qx, qy, qz, qw = self.travellers:ahead(item.id, math.huge)
  local request = {
    item = item,
    from = core.vec(x, y, z),
    rot = { qx, qy, qz, qw },
    to = journey.route[journey.next],
    speed = journey.speed,
    last = not journey.loop and journey.next == #journey.route,
    spoilt = function()
      if item.journey == journey then self:replan(item) end
    end,
  }
  local goal, plans = goal_in(self.travellers, item, 0), trip.plans
  while plans[1] and plans[1].goal ~= goal do
    local passed = table.remove(plans, 1)
    if passed.cancel then passed.cancel() end
  end
  local plan = { goal = journey.next }
  table.insert(plans, plan)
  trip.request = request
  plan.cancel = self.ways[journey.by].plan(request, function(route)
    if trip.request ~= request then return end
    trip.request = nil
    self:planned(request, route)
  end)
  if trip.plans ~= plans and plan.cancel then plan.cancel() end -- It has been dropped already.
end

---Plans an item's journey again from where it is.
---@param item rezmela.ItemRecord
---@param seconds? number For how long it goes on meanwhile.
function Motion:replan(item, seconds)
  local journey, travellers = item.journey, self:core()
  if not (journey and journey.by) then return end
  local goal = goal_in(travellers, item, seconds or 0)
  self:drop_plans(item)
  journey.next, journey.blocked = goal > 0 and goal or journey.next or #journey.route, nil
  travellers:cut(item.id, seconds or 0)
  self:amended(item)
  self:plan(item)
end

---Has a traveller stand for a while, and then go on.
---@param item rezmela.ItemRecord
---@param seconds number
function Motion:delay(item, seconds)
  self:core():delay(item.id, seconds)
  self:amended(item)
end

---The seconds until an item has gone as far as is planned.
---@param item rezmela.ItemRecord
---@return number
function Motion:remaining(item)
  return seconds_left(self:core(), item)
end

---Where an item that has a journey will be, as far as that is planned.
---@param item rezmela.ItemRecord
---@param seconds number
---@return rezmela.Vec
function Motion:ahead(item, seconds)
  local x, y, z = self:core():ahead(item.id, seconds)
  return core.vec(x, y, z)
end

---@param item rezmela.ItemRecord
---@return rezmela.Vec?
function Motion:destination(item)
  local journey = item.journey
  if not (journey and journey.loop) then return journey and journey.route[#journey.route] end
  local goal = goal_in(self:core(), item, 0)
  return journey.route[goal > 0 and goal or journey.next]
end

---@private
---@param item rezmela.ItemRecord
---@return string?
function Motion:refusal(item)
  if not item.ables.has.Instanceable then
    return ('"%s" does not stand in the world'):format(item.name)
  elseif item.held then
    return ('"%s" is being held'):format(item.name)
  elseif self.outcomes.replaced == item then
    -- Or a handler that sets out at each arrival would cancel its own journeys without end.
    return ('"%s" has been sent on another journey'):format(item.name)
  end
end

---@private
---@param item rezmela.ItemRecord
---@param journey rezmela.Journey
function Motion:begin(item, journey)
  local items, travellers, before = self.items, self:core(), item.journey
  local family = items.runtime.record(items.runtime:payer(item.handle))
  journey.in_run = (item.object or item.layer or family.object) ~= nil
  if before then self:close(item, "cancelled") end
  if before and before.by and before.by == journey.by then
    travellers:cut(item.id, MOMENTUM, 1)
  else
    local walks = journey.by and self.ways[journey.by].walks
    travellers:put(item.handle, nil, walks, journey.in_run)
  end
  item.journey, self.trips[item] = journey, { plans = {} }
  self.on_change(item)
  if journey.by and not item.travelled then
    item.travelled, item.roaming = true, true
    items:publish(item)
  end
  items:roam(item)
  journey.keys = travellers:keys(item.id)
  if before then self:amended(item) end
  if item.stored then items.storage:changed(item) end
  self.outcomes:keep(item)
end

---@param item rezmela.ItemRecord
---@param given any
---@return true|string|nil result With `wait`, the outcome.
---@return string? message
function Motion:travel(item, given)
  local order, message = orders.travel(given, self.ways)
  message = message or self:refusal(item)
  if message or not order then return nil, message end
  local runtime = self.items.runtime
  local wake = order.wait and runtime:waker()
  if order.wait and not wake and runtime:current() then
    error("a handler cannot wait; use timer.spawn", 0)
  end
  authored.keep_pose(item)
  self:begin(item, {
    by = order.by,
    speed = order.speed,
    route = order.route,
    loop = order.loop,
    next = 1,
    keys = "",
  })
  local outcome
  self.trips[item].wake = wake or order.wait and function(how)
    outcome = how
  end or nil
  self:plan(item)
  if wake then return coroutine.yield() end
  return not order.wait or self.wait(function()
    return outcome
  end)
end

---@param item rezmela.ItemRecord
---@param given any
---@return true? ok
---@return string? message
function Motion:glide(item, given)
  local order, message = orders.glide(given)
  message = message or self:refusal(item)
  if message or not order then return nil, message end
  -- What a glide leaves out goes on to where the last one was taking it.
  local before, x, y, z, qx, qy, qz, qw = item.journey, self.items.runtime.pose(item.handle)
  if before and not before.by then
    x, y, z, qx, qy, qz, qw = self:core():ahead(item.id, math.huge)
  end
  local key = { time = order.time or 1, pos = order.pos or core.vec(x, y, z) }
  key.rot = order.rot and { core.rotation.from_euler(order.rot:unpack()) } or { qx, qy, qz, qw }
  authored.keep_pose(item, not self.items.runtime.play:active() and order or nil)
  self:begin(item, { route = { key.pos }, keys = "" })
  self.travellers:extend(item.id, keys.pack({ key }, 1))
  self.items:announce(item, "moved")
  self:amended(item)
  return true
end

---Takes up the journey that an item was stored with.
---@param item rezmela.ItemRecord
function Motion:resume(item)
  local journey = item.journey
  if item.outcomes then self.outcomes:resume(item) end
  if not journey then return end
  local walks, travellers = journey.by and self.ways[journey.by].walks, self:core()
  travellers:put(item.handle, journey.keys, walks, journey.in_run, journey.next ~= nil)
  self.trips[item] = { plans = {} }
  local x, y, z, qx, qy, qz, qw = travellers:ahead(item.id, 0)
  self.items:roam(item)
  self.items:set_pose(item, x, y, z, qx, qy, qz, qw)
  self:replan(item, MOMENTUM) -- Only a new plan will tell when the way is spoilt.
end

---What is left of an item's keys, for a browser.
---@param item rezmela.ItemRecord
---@return string?
function Motion:text(item)
  return not item.journey and item.trail or self:core():text(item.id)
end

---Moves the travellers, and goes on with those whose keys run out.
function Motion:advance()
  local events, items = next(self.trips) and self:core():move() or NONE, self.items
  for at = 1, #events, 2 do
    local item, event = items:get(events[at]), events[at + 1]
    local journey = item and item.journey
    if item and event == "crossed" then
      items.on_cross(item)
    elseif item and journey and journey.next then
      if not self.trips[item].request then self:plan(item) end
    elseif item and journey then
      self:finish(item, journey.blocked and "blocked" or "arrived")
    end
  end
  for _, follower in ipairs(self.followers) do
    follower()
  end
end

---@return boolean
function Motion:pending()
  return next(self.trips) ~= nil
end

return Motion
