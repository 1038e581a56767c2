---Keeps one browser up to date with the items that its visitor may see.
---Things in the world go by zone queries. The rest goes as a list of changed items, which is sent
---only as fast as the browser reads, so that a slow one costs a bounded amount of memory.
local Queue = require("rezmela.base.queue")
local Runtime = require("rezmela.runtime")
local audience = require("rezmela.item.audience")
local core = require("rezmela.core")
local tables = require("rezmela.base.tables")

---@class rezmela.View
---@field session rezmela.Session
---@field engine rezmela.Engine
---@field visitor rezmela.VisitorRecord
---@field watchers table<integer, { watcher?: rezmela.Watcher, x?: integer, z?: integer }>
---@field known table<integer, integer> The items outside zones that the browser has, each with the
---`round` in which it was sent.
---@field round integer How often all have been looked at.
---@field unseen? fun(): integer? The ids that this round has yet to look at.
---@field stale table<integer, true> Those that wait in `queue`.
---@field queue rezmela.Queue Of ids.
---@field rezoned boolean Whether the watched zones have changed since the last look at what roams.
---@field ready boolean Whether the browser has been told that it has them all.
local View = {}
View.__index = View

local ITEMS_PER_FRAME = 500
local LOOKS_PER_FRAME = 10000
local BACKLOG_BYTES = 1 << 20

---@param session rezmela.Session
---@return rezmela.View
function View.new(session)
  local self = setmetatable({
    session = session,
    engine = session.engine,
    visitor = session.visitor,
    watchers = {},
    known = {},
    round = 0,
    stale = {},
    queue = Queue.new(),
    rezoned = false,
    ready = false,
  }, View)
  session.sessions.views[self] = true
  self:renew()
  return self
end

---@return integer[]
function View:audiences()
  local items, visitor = self.engine.items, self.visitor
  local numbers = { items:audience_number(visitor.key) }
  if visitor.team then numbers[2] = items:audience_number(audience.of_team(visitor.team)) end
  for _, role in ipairs { "apprentice", "builder", "owner" } do
    if audience.includes(role, visitor) then numbers[#numbers + 1] = items:audience_number(role) end
  end
  return numbers
end

---Looks at everything again, as the visitor's role or team may have changed.
function View:renew()
  local items = self.engine.items
  self.round = self.round + 1
  if self.visitor.role ~= "visitor" then self.session.sessions.staff[self] = true end
  if self.visitor.role == "visitor" and self.round == 1 then
    for _, id in ipairs(tables.sorted_keys(self.session.sessions.open)) do
      self:changed(items.unzoned[id])
    end
  else
    self.unseen = items.listing:ids() -- There is an icon for each object.
  end
  for _, slot in pairs(self.watchers) do
    slot.watcher:set_audiences(self:audiences())
  end
  self.session.sessions.waiting[self.session] = true
end

---Whether the visitor may see an item, and if it roams, whether it is in a zone that is watched.
---@param item rezmela.ItemRecord
---@return boolean
function View:wants(item)
  if not audience.sees(self.visitor, item) then return false end
  if item.long or not item.roaming then return true end
  local x, z = self.engine.property:sector_at(Runtime.pose(item.handle))
  for _, slot in pairs(self.watchers) do
    if slot.x and math.abs(slot.x - x) <= 1 and math.abs(slot.z - z) <= 1 then return true end
  end
  return false
end

---Sends or withdraws a roaming item that has come into the watched zones or left them.
---@param item rezmela.ItemRecord
function View:review(item)
  if self:wants(item) ~= (self.known[item.id] ~= nil) then self:changed(item) end
end

---@param texts table<integer, string> By id.
function View:send_journeys(texts)
  local list = {}
  for id, text in pairs(texts) do
    if self.known[id] and not self.stale[id] then list[#list + 1] = text end
  end
  if not list[1] then return end
  self.session:send_text('{"t":"journeys","list":[' .. table.concat(list, ",") .. "]}")
end

---A model is sent only when something needs it, since its name could tell of a hidden object.
---@param item rezmela.ItemRecord
---@return boolean
function View:concerns(item)
  if self.known[item.id] then return true end
  local on_demand = item.ables.has.Displayable and not item.ables.has.Instanceable
  return not on_demand and item.phase ~= "SHUTDOWN" and self:wants(item)
end

---@param item rezmela.ItemRecord
function View:changed(item)
  if self.stale[item.id] or not self:concerns(item) then return end
  self.queue:push(item.id)
  self.stale[item.id], self.session.sessions.waiting[self.session] = true, true
end

---Describes an item, after sending the items that it refers to.
---@param item rezmela.ItemRecord
---@return rezmela.Shown
function View:show(item)
  local shown = self.session.sessions:show(item, self.visitor)
  for _, id in ipairs(shown.needs) do
    if not self.known[id] then self:update(id) end
  end
  return shown
end

---@param id integer
function View:update(id)
  local item = self.engine.items.unzoned[id]
  self.stale[id] = nil
  if item and self:wants(item) then
    self.known[id] = self.round
    self.session:send_text('{"t":"item","item":' .. self:show(item).text .. "}")
  elseif self.known[id] then
    self.known[id] = nil
    self.session:send_text(('{"t":"gone","id":%d}'):format(id))
  end
end

---@return boolean
function View:behind()
  return self.queue:size() > 0 or self.unseen ~= nil or self.rezoned or not self.ready
end

---Goes on with a round.
---@return integer sent
function View:look_further()
  local unzoned, sent = self.engine.items.unzoned, 0
  for _ = 1, LOOKS_PER_FRAME do
    local id = self.unseen()
    if not id then
      self.unseen = nil
      break
    end
    if unzoned[id] and self.known[id] ~= self.round and self:concerns(unzoned[id]) then
      self:update(id)
      sent = sent + 1
      if sent == ITEMS_PER_FRAME then break end
    end
  end
  return sent
end

---Sends this frame's share of the changed items.
function View:catch_up()
  local session = self.session
  if session.sessions.net:queued(session.id) > BACKLOG_BYTES then return end
  for _, item in pairs(self.rezoned and session.sessions.roaming or {}) do
    self:review(item)
  end
  self.rezoned = false
  local room = ITEMS_PER_FRAME - (self.unseen and self:look_further() or 0)
  for _ = 1, math.min(self.queue:size(), room) do
    local id = self.queue:pop()
    if self.stale[id] then self:update(id) end
  end
  if self.queue:size() == 0 and not (self.unseen or self.ready) then
    session:send { t = "ready" }
    self.ready = true
  end
end

---All who watch a cell get the same text, which is written once.
---@param shown rezmela.Shown
---@param x integer
---@param z integer
---@param sequence integer
---@return string
local function add_message(shown, x, z, sequence)
  local add = shown.add
  if not (add and add.sequence == sequence and add.x == x and add.z == z) then
    local text = '{"t":"add","item":%s,"cell":[%d,%d],"sequence":%d}'
    add = { text = text:format(shown.text, x, z, sequence), x = x, z = z, sequence = sequence }
    shown.add = add
  end
  return add.text
end

---@param number integer
---@param slot { x?: integer, z?: integer }
---@return rezmela.WatcherCallbacks
function View:callbacks(number, slot)
  local session, cells = self.session, {}
  return {
    cell_begin = function(x, z, sequence)
      cells[#cells + 1] = { x = x, z = z, sequence = sequence, items = {} }
    end,
    cell_object = function(handle)
      table.insert(cells[#cells].items, core.json.raw(self:show(Runtime.record(handle)).text))
    end,
    query = function(complete, sequence)
      session:send {
        t = "zone",
        watcher = number,
        x = slot.x,
        z = slot.z,
        epoch = sequence.epoch,
        sequence = { sequence[1], sequence[2], sequence[3] },
        complete = complete,
        cells = cells,
      }
      cells = {}
    end,
    object_add = function(handle, x, z, sequence)
      session:send_text(add_message(self:show(Runtime.record(handle)), x, z, sequence))
    end,
    object_delete = function(id, x, z, sequence)
      if self.stale[id] then self:update(id) end -- What begins to roam must not vanish meanwhile.
      local text = '{"t":"delete","id":%d,"cell":[%d,%d],"sequence":%d}'
      session:send_text(text:format(id, x, z, sequence))
    end,
  }
end

---Has what roams looked at again, as the watched zones have changed.
---@private
function View:rezone()
  self.rezoned, self.session.sessions.waiting[self.session] = true, true
end

---@param query { watcher: integer, x: integer, z: integer, sequence?: table, epoch?: integer }
---@return true? ok
---@return string? message
function View:query(query)
  local slot = self.watchers[query.watcher] or {}
  if not slot.watcher then
    local callbacks = self:callbacks(query.watcher, slot)
    slot.watcher = self.engine.property:watch(callbacks, { audiences = self:audiences() })
    self.watchers[query.watcher] = slot
  end
  if query.sequence then query.sequence.epoch = query.epoch end
  local ok, message = slot.watcher:query(query.x, query.z, query.sequence)
  if not ok then
    return nil, message --[[@as string]]
  end
  if slot.x ~= query.x or slot.z ~= query.z then self:rezone() end
  slot.x, slot.z = query.x, query.z
  return true
end

---@param number integer
function View:unwatch(number)
  if self.watchers[number] then self.watchers[number].watcher:close() end
  self.watchers[number] = nil
  self:rezone()
end

function View:close()
  local sessions = self.session.sessions
  sessions.views[self], sessions.staff[self] = nil, nil
  for _, slot in pairs(self.watchers) do
    slot.watcher:close()
  end
end

return View
