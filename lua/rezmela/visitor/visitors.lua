---The people in a world. Each is known by a key, and is remembered between visits.
local Runtime = require("rezmela.script.runtime")
local audience = require("rezmela.item.audience")
local core = require("rezmela.core")
local remembered = require("rezmela.visitor.remembered")
local values = require("rezmela.item.values")

---Carries the protocol's messages to one person.
---@class rezmela.Client
---@field send fun(self: rezmela.Client, message: table)
---@field refuse fun(self: rezmela.Client, code: string, text: string) Ends the connection.
---@field role_changed? fun(self: rezmela.Client)

---@class rezmela.VisitorRecord
---@field id integer
---@field key string
---@field handle rezmela.Visitor Holds the position.
---@field name string
---@field role string
---@field granted? string A role given here, which counts before the token's.
---@field expires? integer When the last of their passes ends, in Unix seconds.
---@field vouched boolean Whether somebody other than the person stands for the name.
---@field team? string
---@field frozen boolean
---@field muted boolean
---@field can_fly boolean
---@field can_teleport boolean
---@field heading number
---@field flying boolean
---@field trip integer Counts teleports.
---@field client rezmela.Client
---@field online boolean
---@field deadline? number World time at which one who lost the connection has left.
---@field stride? number The world time up to which their travel is paid for.
---@field origin? string The address from which they teleported to this region.
---@field traveller? rezmela.grid.Traveller
---@field departing? true Sent to another page, so a lost connection is not waited for.
---@field gone? true
---@field touch? rezmela.Touch
---@field download? { id: string, bytes: string }
---@field viewed table<rezmela.ItemRecord, true> The items that hold values for this visitor.
---@field inside rezmela.WatchedArea[]
---@field dialogs table<rezmela.ItemRecord, true>

---@class rezmela.Visitors
---@field engine rezmela.Engine
---@field class any The runtime's class of visitor handles.
---@field list rezmela.VisitorRecord[] In order of arrival. Replaced and never changed in place.
---@field by_key table<string, rezmela.VisitorRecord>
---@field by_id table<integer, rezmela.VisitorRecord>
---@field moved table<rezmela.VisitorRecord, true> Since the last tick.
---@field unsaved table<rezmela.VisitorRecord, true> Those whose stored place is out of date.
---@field next_save number
---@field pruned? integer The day on which old rows were last dropped.
local Visitors = {}
Visitors.__index = Visitors

local GRACE = 20 -- Seconds for which a lost connection keeps its avatar.
local SAVE_PERIOD = 3
local TOP_SPEED, STRIDE_SECONDS = 30, 2 -- Metres a second, which is more than flying.
local MAX_NAME = 64
local MAX_ALTITUDE = 20000

---Stands in for the client of one who has none at the moment.
---@type rezmela.Client
local NOBODY = { send = function() end, refuse = function() end }

---@param engine rezmela.Engine
---@return rezmela.Visitors
function Visitors.new(engine)
  local self =
    { engine = engine, list = {}, by_key = {}, by_id = {}, moved = {}, unsaved = {}, next_save = 0 }
  return setmetatable(self, Visitors)
end

---@return string key A random UUID.
function Visitors.new_key()
  return ("%08x-%04x-%04x-%04x-%012x"):format(("I4I2I2I2I6"):unpack(core.system.random(16)))
end

---@param name any
---@return string? name Trimmed.
---@return string? message
function Visitors.check_name(name)
  name = type(name) == "string" and #name <= 4 * MAX_NAME and name:match("^%s*(.-)%s*$")
  if name and name ~= "" and not name:find("%c") and (utf8.len(name) or math.huge) <= MAX_NAME then
    return name
  end
  return nil, ("A name has 1 to %d letters, on one line."):format(MAX_NAME)
end

---@param near? rezmela.Vec
---@param radius? number
---@return rezmela.VisitorRecord[]
function Visitors:present(near, radius)
  if not near then return self.list end
  local found = {}
  for _, visitor in ipairs(self.list) do
    if visitor.handle.pos:distance(near) < radius then found[#found + 1] = visitor end
  end
  return found
end

---@param message table
---@param who? string An audience.
function Visitors:broadcast(message, who)
  for _, visitor in ipairs(self.list) do
    if audience.includes(who, visitor) then visitor.client:send(message) end
  end
end

---@param text string
---@param kind string
---@param who? string An audience.
function Visitors:notify(text, kind, who)
  self:broadcast({ t = "notice", text = text, kind = kind }, who)
end

---@param visitor rezmela.VisitorRecord
---@return table
function Visitors.avatar_message(visitor)
  return {
    t = "avatar",
    id = visitor.id,
    name = visitor.name,
    role = visitor.role,
    team = visitor.team,
    pos = visitor.handle.pos,
    heading = visitor.heading,
    flying = visitor.flying,
  }
end

---@param visitor rezmela.VisitorRecord
---@return table
function Visitors.you_message(visitor)
  local message = { t = "you" }
  for _, key in ipairs { "id", "name", "role", "frozen", "muted", "can_fly", "can_teleport" } do
    message[key] = visitor[key]
  end
  return message
end

---@param visitor rezmela.VisitorRecord
function Visitors:remember(visitor)
  remembered.write(self.engine.store, visitor)
  self.unsaved[visitor] = nil
end

---@param key string
---@return table row What is remembered of that person; empty if nothing is.
function Visitors:recall(key)
  return remembered.read(self.engine.store, key)
end

---Puts an avatar at the nearest place within the region.
---@param visitor rezmela.VisitorRecord
---@param pos rezmela.Vec
function Visitors:place(visitor, pos)
  local width, depth = self.engine.land.terrain:size()
  local x, y = math.max(0, math.min(width, pos.x)), math.max(0, math.min(depth, pos.y))
  local z = math.max(-MAX_ALTITUDE, math.min(MAX_ALTITUDE, pos.z))
  self.engine.runtime:set_pose(visitor.handle, x, y, z, 0, 0, 0, 1)
  self.moved[visitor], self.unsaved[visitor] = true, true
end

---@param pos rezmela.Vec
---@return rezmela.Vec
function Visitors:above_ground(pos)
  return core.vec(pos.x, pos.y, math.max(pos.z, self.engine.land.terrain:height(pos.x, pos.y)))
end

---Where the next newcomer stands: a spiral around the start, so that a class is not one heap.
---@return rezmela.Vec
function Visitors:arrival()
  local start, turn = self.engine.environment:get("start"), #self.list % 100
  local distance, angle = 1.1 * math.sqrt(turn), 2.4 * turn
  return start + core.vec(distance * math.cos(angle), distance * math.sin(angle), 0)
end

---@class rezmela.Person
---@field key string
---@field name string
---@field role string
---@field expires? integer
---@field vouched? boolean
---@field arrival? table See rezmela.Admission.

---@param person rezmela.Person
---@return rezmela.VisitorRecord
function Visitors:add(person)
  local engine, row = self.engine, self:recall(person.key)
  for key, value in pairs(person.arrival or {}) do
    row[key] = value
  end
  ---@type rezmela.VisitorRecord
  local visitor = { ---@diagnostic disable-line: missing-fields
    id = engine.items:new_id(),
    key = person.key,
    origin = row.origin,
    vouched = person.vouched or false,
    frozen = false,
    muted = false,
    can_fly = true,
    can_teleport = true,
    heading = 90,
    flying = false,
    trip = 0,
    viewed = {},
    inside = {},
    dialogs = {},
  }
  for _, key in ipairs(remembered.FIELDS) do
    if row[key] ~= nil then visitor[key] = row[key] end
  end
  visitor.name, visitor.role = person.name, visitor.granted or person.role
  visitor.expires = math.max(visitor.expires or 0, person.expires or 0)
  visitor.handle = engine.runtime:handle(self.class, visitor.id, visitor)
  self:place(visitor, self:above_ground(row.pos or self:arrival()))
  self:broadcast(Visitors.avatar_message(visitor))
  self.list = table.move(self.list, 1, #self.list, 1, {})
  self.list[#self.list + 1], self.by_key[person.key], self.by_id[visitor.id] =
    visitor, visitor, visitor
  self:remember(visitor)
  remembered.prune(self)
  engine.events:raise("join", visitor.handle)
  engine.log:write("info", ("%s entered as %s"):format(visitor.name, visitor.role))
  return visitor
end

---Lets a person in, or gives one who is here already a new connection.
---@param person rezmela.Person
---@param client rezmela.Client
---@return rezmela.VisitorRecord? visitor
---@return string? code As in the message `refused`.
---@return string? text
function Visitors:join(person, client)
  local visitor = self.by_key[person.key]
  if visitor then
    visitor.client:refuse("replaced", "You entered this world in another tab or window.")
  elseif self:recall(person.key).removed then
    return nil, "removed", "You have been removed from this world."
  elseif #self.list >= self.engine.config.settings.MaxVisitors and person.role ~= "owner" then
    return nil, "busy", "This world is full."
  end
  visitor = visitor or self:add(person)
  visitor.client, visitor.online, visitor.deadline, visitor.departing = client, true, nil, nil
  return visitor
end

---Keeps the avatar for a while, since the person is probably reloading the page.
---@param visitor rezmela.VisitorRecord
function Visitors:disconnect(visitor)
  visitor.client, visitor.online = NOBODY, false
  -- A guest goes home by the browser's Back button, of which a server is told nothing.
  local left = visitor.departing or require("rezmela.grid.guests").is_guest(visitor.key)
  visitor.deadline = self.engine.runtime:now() + (left and 0 or GRACE)
end

---Has the browser go to another region's page. The person is here until it does.
---@param visitor rezmela.VisitorRecord
---@param url string
function Visitors:send_away(visitor, url)
  visitor.departing = true
  self:remember(visitor)
  visitor.client:send { t = "cross", url = url }
end

---@param visitor rezmela.VisitorRecord
function Visitors:leave(visitor)
  if visitor.gone then return end
  local engine, others = self.engine, {}
  for _, other in ipairs(self.list) do
    if other ~= visitor then others[#others + 1] = other end
  end
  self:disconnect(visitor)
  self:remember(visitor)
  self.list, self.by_key[visitor.key], self.moved[visitor], visitor.gone = others, nil, nil, true
  self.by_id[visitor.id], engine.items.gone[visitor.id] = nil, visitor.handle
  for item in pairs(visitor.viewed) do
    item.views[visitor] = nil
  end
  self:broadcast { t = "left", id = visitor.id }
  for dialog in pairs(visitor.dialogs) do
    engine.items:remove(dialog)
  end
  engine.items:forget_audience(visitor.key)
  engine.areas:check(visitor)
  engine.grid:left(visitor)
  engine.events:raise("leave", visitor.handle)
  engine.runtime:retire(visitor.handle)
  engine.log:write("info", visitor.name .. " left")
end

---Sends a person away. The same key is not let in again.
---@param visitor rezmela.VisitorRecord
---@param reason string
function Visitors:remove(visitor, reason)
  visitor.client:refuse("removed", reason)
  self:leave(visitor)
  remembered.bar(self.engine.store, visitor)
end

---Whether an avatar could have got there by itself. The allowance builds up for a few seconds,
---since a poor connection delivers moves in bursts.
---@param visitor rezmela.VisitorRecord
---@param pos rezmela.Vec
---@return boolean
function Visitors:within_stride(visitor, pos)
  local now, step = self.engine.runtime:now(), pos - visitor.handle.pos
  local spent = math.max(visitor.stride or -math.huge, now - STRIDE_SECONDS)
  spent = spent + math.sqrt(step.x ^ 2 + step.y ^ 2) / TOP_SPEED
  if spent > now and not self.engine.paused then return false end
  visitor.stride = math.min(spent, now)
  return true
end

---Takes a browser's word for where its avatar is.
---@param visitor rezmela.VisitorRecord
---@param move { pos: rezmela.Vec, heading?: number, flying?: boolean, trip?: integer }
function Visitors:move(visitor, move)
  if visitor.frozen or (move.trip or visitor.trip) ~= visitor.trip then return end
  if not visitor.can_teleport and not self:within_stride(visitor, move.pos) then
    self:teleport(visitor, visitor.handle.pos)
    return
  end
  visitor.heading = (move.heading or visitor.heading) % 360
  visitor.flying = visitor.can_fly and move.flying or false
  local from = visitor.handle.pos
  self:place(visitor, move.pos)
  self.engine.grid:moved(visitor, from)
end

---@param address string Like "Region/550/687/40"; the numbers may be left out, or the region.
---@return string? region
---@return rezmela.Vec|string? pos_or_message
function Visitors.parse_address(address)
  local words = {}
  for word in address:sub(1, 1024):gmatch("[^/]+") do
    words[#words + 1] = word:match("^%s*(.-)%s*$")
  end
  local region = (#words ~= 2 and #words ~= 3 or not core.number.parse(words[1]))
    and table.remove(words, 1)
  if region and not words[1] then return region end
  local numbers = values.numbers(table.concat(words, ","), math.max(2, math.min(3, #words)))
  if numbers then
    return region or "", core.vec(numbers[1], numbers[2], numbers[3] or -MAX_ALTITUDE)
  end
  return nil, ("an address is like Region/550/687/40, got %s"):format(values.show(address))
end

---@param visitor rezmela.VisitorRecord
---@param to rezmela.Vec|string
---@param heading? number
---@return true? ok
---@return string? message
function Visitors:teleport(visitor, to, heading)
  local engine = self.engine
  if type(to) == "string" and to:find("^https?://") then
    return require("rezmela.grid.guests").send(engine, visitor, to)
  elseif type(to) == "string" then
    local region, pos = Visitors.parse_address(to)
    if not region then
      return nil, pos --[[@as string]]
    end
    ---@cast pos rezmela.Vec?
    if region ~= "" and region:lower() ~= engine.config.region.name:lower() then
      return engine.grid:send(visitor, region, pos, heading)
    end
    to = pos or self:arrival()
  end
  local width, depth = engine.land.terrain:size()
  if to.x < 0 or to.y < 0 or to.x > width or to.y > depth then
    return nil, ("%g, %g lies outside this region of %d by %d m"):format(to.x, to.y, width, depth)
  end
  visitor.trip, visitor.heading = visitor.trip + 1, (heading or visitor.heading) % 360
  self:place(visitor, self:above_ground(to))
  self:remember(visitor)
  local pos = visitor.handle.pos
  visitor.client:send { t = "teleport", pos = pos, heading = visitor.heading, trip = visitor.trip }
  return true
end

---Saves a change to a person's role or rights, and tells those it concerns.
---@param visitor rezmela.VisitorRecord
function Visitors:changed(visitor)
  self:remember(visitor)
  visitor.client:send(Visitors.you_message(visitor))
  self:broadcast(Visitors.avatar_message(visitor))
end

---@param value number
---@return number
local function centimetres(value)
  return math.floor(value * 100 + 0.5) / 100
end

---Sends everyone the moves since the last tick in one message, and looks at areas and absences.
function Visitors:tick()
  local engine, moved, avatars = self.engine, self.moved, {}
  local now, shifted = engine.runtime:now(), engine.areas.shifted
  self.moved, engine.areas.shifted = {}, false
  for _, visitor in ipairs(self.list) do
    if moved[visitor] then
      local x, y, z = Runtime.pose(visitor.handle)
      local heading, flying = math.floor(visitor.heading), visitor.flying and 1 or 0
      avatars[#avatars + 1] =
        { visitor.id, centimetres(x), centimetres(y), centimetres(z), heading, flying }
    end
    if moved[visitor] or shifted then engine.areas:check(visitor) end
    if visitor.deadline and now >= visitor.deadline then self:leave(visitor) end
  end
  if avatars[1] then self:broadcast { t = "moves", avatars = avatars } end
  if now >= self.next_save then
    self.next_save = now + SAVE_PERIOD
    self:save()
  end
end

---Whether `tick` has something to do.
---@return boolean
function Visitors:pending()
  for _, visitor in ipairs(self.list) do
    if visitor.deadline or self.engine.areas.shifted then return true end
  end
  return next(self.moved) ~= nil or next(self.unsaved) ~= nil
end

---Stages the places of those who have moved.
function Visitors:save()
  for visitor in pairs(self.unsaved) do
    self:remember(visitor)
  end
end

return Visitors
