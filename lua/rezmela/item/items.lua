---The items of one world: who they are, where they stand, and what has changed.
local Ables = require("rezmela.item.ables")
local Listing = require("rezmela.item.listing")
local Runtime = require("rezmela.runtime")
local Storage = require("rezmela.item.storage")
local audiences = require("rezmela.item.audience")
local authored = require("rezmela.item.authored")
local extent = require("rezmela.item.extent")
local geometry = require("rezmela.item.geometry")
local tables = require("rezmela.base.tables")

local record_of, pose_of = Runtime.record, Runtime.pose

---The framework's side of an item. Scripts hold `handle`, which also holds the pose.
---@class rezmela.ItemRecord
---@field id integer
---@field handle rezmela.Item
---@field name string
---@field ables rezmela.AbleSet
---@field owner string Who created it.
---@field stored boolean
---@field object? rezmela.LibraryObject What it is a copy of.
---@field phase? string Its _State, unless that is READY.
---@field props? table<string, any> The values that differ from their defaults.
---@field views? table<rezmela.VisitorRecord, table<string, any>> Visitors' own values.
---@field layer? string
---@field authored? table<string, any> What play has replaced of its pos, rot and scale.
---@field unique? string
---@field audience? string A role, a team or a visitor's key.
---@field own_audience? string The team that it is for again, once it is no longer hidden.
---@field maker? rezmela.ItemRecord It goes when this one goes.
---@field founder? integer Of one that outlives its maker: the id of its family's first item, whose
---account it stays on.
---@field made? table<integer, rezmela.ItemRecord>
---@field root? rezmela.ItemRecord Of a part: its linkset.
---@field parent? rezmela.ItemRecord Of a part: the part or root that it lies in.
---@field link? integer
---@field parts? table<integer, rezmela.ItemRecord> Of a root: by link number.
---@field named? table<string, rezmela.ItemRecord> Of a root: the first part of each name, if known.
---@field last_link? integer
---@field waiting? table<string, string> Scripts that could not start, each with its param packed.
---@field waiting_state? string Packed: from a snapshot, for its object's script once that starts.
---@field param? any Of an unstored item: what on.rez got.
---@field held? rezmela.Held The same table as its property Held.
---@field added_offers? rezmela.AddedOffer[]
---@field load? rezmela.Party[] What it holds.
---@field voice? table In which it last spoke.
---@field roaming? true It has moved without a message, so browsers get it outside the zones.
---@field long? true It is too long for a cell or too loud for a zone, so all browsers get it.
---@field moving? true It has been shifted, and has not come to rest.
---@field travelled? true It has been sent on a journey by `travel`.
---@field journey? rezmela.Journey
---@field driven? rezmela.Driven While a visitor is at its wheel.
---@field trail? string Where they have just driven it, as a journey for browsers.
---@field outcomes? string[] Of journeys, for which on.arrive is still to come.
---@field leaving? true Its removal has begun.
---@field water? { source: any[], [integer]: rezmela.Water } Its lake and river, and of what.
---@field cancel_report? fun() See `faults.report`.
---@field on_remove? fun()
---@field on_touch? fun(touch: rezmela.Touch): true?, string? Takes the place of its scripts.

---@class rezmela.ItemsOptions
---@field store rezmela.Store
---@field runtime rezmela.Runtime
---@field property rezmela.Property
---@field spheres rezmela.core.Spheres About the items that are solid.
---@field on_move fun(item: rezmela.ItemRecord)
---@field refresh_water fun(item: rezmela.ItemRecord) For one that is, or was, a lake or a river.
---@field release fun(item: rezmela.ItemRecord, in_place: boolean) Ends its being held.
---@field free fun(item: rezmela.ItemRecord) Also ends its holding.
---@field stop fun(item: rezmela.ItemRecord) Cancels its journey, if it has one.
---@field plane fun(): rezmela.Plane? Where on Earth the region lies.
---@field object_at fun(url?: string): rezmela.LibraryObject? The one whose model has that address.
---@field asset_token fun(): string

---@class rezmela.Items: rezmela.ItemsOptions
---@field storage rezmela.Storage
---@field faults table<rezmela.ItemRecord, table<string, string>> Each item's, by cause.
---@field ables rezmela.Ables
---@field class any The runtime's class of item handles.
---@field stored table<integer, rezmela.Item>
---@field unstored table<integer, rezmela.Item>
---@field listing rezmela.Listing
---@field gone table<integer, rezmela.Item> Removed ones that somebody still holds.
---@field outliving table<integer, rezmela.ItemRecord> Those with a `founder`.
---@field discarding? true While those are being removed.
---@field uniques table<string, rezmela.ItemRecord>
---@field unzoned table<integer, rezmela.ItemRecord> Those that browsers get outside the zones.
---@field news { item: rezmela.ItemRecord, event: string, hop: integer }[]
---@field body_observers fun(item: rezmela.ItemRecord)[] Hear that its solid may have changed.
---@field action_sources rezmela.ActionSource[]
---@field announced table<string, table<integer, true>>
---@field audiences table<string, integer>
---@field addressed table<string, true> The audiences whose numbers the index has been given.
---@field audience_count integer
---@field last_id integer
---@field reserved_id integer
---@field on_cross fun(item: rezmela.ItemRecord) Hears that a roaming item is in another sector.
---@field witness? fun(item: rezmela.ItemRecord) Hears of each change, while a run is recorded.
---@field private observer? fun(item: rezmela.ItemRecord, visitor?: rezmela.VisitorRecord)
local Items = {}
Items.__index = Items

---Ids are reserved in blocks, so that making an unstored item seldom costs a write.
local ID_BLOCK = 4096

local NONE = {}

---@param options rezmela.ItemsOptions
---@return rezmela.Items
function Items.new(options)
  local reserved, ables = tonumber(options.store:get("world", "ids")) or 0, Ables.new()
  local stored, unstored = {}, {}
  local self = tables.merge({
    ables = ables,
    storage = Storage.new(options.store, options.runtime, ables.standing),
    faults = {},
    stored = stored,
    unstored = unstored,
    listing = Listing.new(stored, unstored),
    gone = setmetatable({}, { __mode = "v" }),
    uniques = {},
    outliving = {},
    unzoned = {},
    news = {},
    body_observers = {},
    action_sources = {},
    announced = { moved = {}, settings = {} },
    on_cross = function() end,
    audiences = {},
    addressed = {},
    audience_count = 0,
    last_id = reserved,
    reserved_id = reserved,
  }, options)
  return setmetatable(self, Items)
end

---@return integer
function Items:new_id()
  local id = self.last_id + 1
  self.last_id = id
  if id > self.reserved_id then
    self.reserved_id = self.reserved_id + ID_BLOCK
    self.store:put("world", "ids", tostring(self.reserved_id))
  end
  return id
end

---@param id any
---@return rezmela.Item?
function Items:handle(id)
  return self.stored[id] or self.unstored[id]
end

---@param id any
---@return rezmela.ItemRecord?
function Items:get(id)
  return record_of(self.stored[id] or self.unstored[id])
end

---Returns a handle for an id that was saved or sent, even if its item has gone.
---@param id integer
---@return rezmela.Item
function Items:resolve(id)
  local runtime, handle = self.runtime, self:handle(id) or self.gone[id]
  if handle then return handle end
  local item = { id = id, name = "", ables = self.ables:set {}, owner = "", phase = "SHUTDOWN" }
  item.handle = runtime.new_handle(self.class, id, item)
  runtime:retire(item.handle)
  self.gone[id] = item.handle
  return item.handle
end

---@return integer count Of the stored items.
function Items:count()
  return self.listing:count()
end

---Returns the stored items, oldest first.
---@return rezmela.Item[]
function Items:all()
  return self.listing:all()
end

---Calls `action` for each item, oldest first. Within the worker that may take several frames, and
---items that come meanwhile are left out.
---@param action fun(item: rezmela.ItemRecord)
function Items:visit(action)
  local worker, count = self.runtime.worker, 0
  for id in self.listing:ids() do
    local item = self:get(id)
    if item then action(item) end
    count = count + 1
    worker:pace(count)
  end
end

---Returns the records for which `test` holds, oldest first.
---@param test fun(item: rezmela.ItemRecord): any
---@return rezmela.ItemRecord[]
function Items:select(test)
  local found = {}
  for id in self.listing:ids() do
    local item = self:get(id)
    if item and test(item) then found[#found + 1] = item end
  end
  return found
end

---The number by which the property index knows an audience.
---@param audience? string
---@return integer
function Items:audience_number(audience)
  if not audience then return 0 end
  audience = audiences.identity(audience)
  if not self.audiences[audience] then
    self.audience_count = self.audience_count + 1
    self.audiences[audience] = self.audience_count
  end
  return self.audiences[audience]
end

---@param key string Of a visitor who has left.
function Items:forget_audience(key)
  if not self.addressed[key] then self.audiences[key] = nil end
end

---The Displayable that shows an item. An Outline or a Line takes the place of a model.
---@param item rezmela.ItemRecord
---@return rezmela.ItemRecord?
function Items:display_of(item)
  local props = item.props
  if geometry.is_drawn(props) then return nil end
  local object = item.object or props and self.object_at(props.URL)
  if object then return object:display() end
  return props and self:get(props.DisplayRef)
end

---The library object whose model an item shows.
---@param item rezmela.ItemRecord
---@return rezmela.LibraryObject?
function Items:object_of(item)
  local props = item.props
  if item.object or not (props and (props.URL or props.DisplayRef)) then return item.object end
  local display = self:display_of(item)
  return self.object_at(display and display.props and display.props.URL)
end

---@private
---@param item rezmela.ItemRecord
function Items:body_changed(item)
  for _, observer in ipairs(self.body_observers) do
    observer(item)
  end
end

---Lets watchers and browsers know of an item as it now is.
---@param item rezmela.ItemRecord
---@param visitor? rezmela.VisitorRecord The only one to whom it looks different.
function Items:publish(item, visitor)
  local id, has = item.id, item.ables.has
  local unzoned
  if has.Instanceable then
    local x, y, z = pose_of(item.handle)
    local audience, object, props = item.audience, item.object or self:object_of(item), item.props
    if audience then self.addressed[audience] = true end
    local number = item.roaming and self.property.roaming(audience ~= nil)
    self.property.index:put(id, x, y, z, number or audience and self:audience_number(audience))
    local model = object and (object.loaded or object:model()) or NONE
    self.listing.figures[id] = model.figure and item or nil
    local reach, solid, long = extent(model.reach or 0, props)
    item.long, unzoned = long or nil, long or item.roaming
    if solid then
      self.spheres:put(id, x, y, z, reach)
      if props and geometry.building(props) then self.spheres:stretch(id) end
    else
      self.spheres:remove(id)
    end
    if self.body_observers[1] then self:body_changed(item) end
    if item.water or props and (props.Outline or props.Line) then self.refresh_water(item) end
  else
    unzoned = has.Element or has.Displayable
  end
  if self.witness and not visitor then self.witness(item) end
  if unzoned or self.unzoned[id] then
    self.unzoned[id] = unzoned and item or nil
    if self.observer then self.observer(item, visitor) end
  end
end

---@param item rezmela.ItemRecord
---@param visitor? rezmela.VisitorRecord
function Items:changed(item, visitor)
  if item.stored and not visitor then self.storage:changed(item) end
  self:publish(item, visitor)
end

---Gives a record its handle. The caller publishes it.
---@param item rezmela.ItemRecord
---@param pos? rezmela.Vec
---@param rot? rezmela.Vec
function Items:enter(item, pos, rot)
  local id, stored = item.id, item.stored
  local handle = self.runtime.new_handle(self.class, id, item, stored, pos, rot)
  item.handle = handle
  if stored then
    self.stored[id] = handle
  else
    self.unstored[id] = handle
  end
  self.listing:add(item)
  if item.unique then self.uniques[item.unique] = item end
  if item.founder then self.outliving[id] = item end
  local maker, root = item.maker, item.root
  if maker then
    maker.made = maker.made or {}
    maker.made[item.id] = item
  end
  if root then
    item.link = (root.last_link or 1) + 1
    root.last_link, root.parts = item.link, root.parts or {}
    root.parts[item.link] = item
    if root.named then root.named[item.name] = root.named[item.name] or item end
  end
end

---Moves an item, turns it, or both.
---@param item rezmela.ItemRecord
---@param pos? rezmela.Vec
---@param ... number A quaternion of length 1, or nothing.
function Items:move(item, pos, ...)
  if item.held then self.release(item, pos ~= nil) end
  if item.roaming then self.stop(item) end
  item.moving = nil
  if item.layer and pos then authored.note(self, item, "pos") end
  if item.layer and ... then authored.note(self, item, "rot") end
  local x, y, z, qx, qy, qz, qw = pose_of(item.handle)
  if pos then
    x, y, z = pos:unpack()
  end
  if ... then
    qx, qy, qz, qw = ...
  end
  self.runtime:set_pose(item.handle, x, y, z, qx, qy, qz, qw)
  self:changed(item)
  self:announce(item, "moved")
  self.on_move(item)
end

---Takes an item out of the browsers' zones, where each new cell would cost a delete and an add.
---They get it by itself from now on, while it is in a zone that they watch.
---@param item rezmela.ItemRecord
function Items:roam(item)
  if item.roaming then return end
  item.roaming = true
  self:publish(item)
end

---Puts a roaming item somewhere, for searches, rays and areas. Nothing is stored or sent.
---@param item rezmela.ItemRecord
---@param x number
---@param y number
---@param z number
---@param ... number A quaternion of length 1.
function Items:set_pose(item, x, y, z, ...)
  self.runtime:set_pose(item.handle, x, y, z, ...)
  self.spheres:move(item.id, x, y, z)
  if self.property.index:shift(item.id, x, y, z) then self.on_cross(item) end
  self.on_move(item)
end

---Moves an item as play, where browsers work that out for themselves: no message is sent, and
---on.moved does not come. It is stored within seconds.
---@param item rezmela.ItemRecord
---@param ... number A position and a quaternion.
function Items:shift(item, ...)
  if item.journey then self.stop(item) end
  authored.keep_pose(item)
  item.moving = not item.held or nil
  if self.body_observers[1] then self:body_changed(item) end
  self:roam(item)
  self:set_pose(item, ...)
  if item.stored then self.storage:defer(item) end
end

---Says that a roaming item has come to rest.
---@param item rezmela.ItemRecord
function Items:rest(item)
  item.moving = nil
  if self.body_observers[1] then self:body_changed(item) end
  if item.stored then self.storage:defer(item) end
  self:announce(item, "moved")
  self.on_move(item)
end

---Has the item's scripts told of `event` in this frame, once however often it happens.
---@param item rezmela.ItemRecord
---@param event "moved"|"settings"
function Items:announce(item, event)
  local announced = self.announced[event]
  if announced[item.id] or not self.runtime:handles(item.handle, event) then return end
  announced[item.id] = true
  self.news[#self.news + 1] = { item = item, event = event, hop = self.runtime:next_hop() }
end

---Queues the events gathered by `announce`.
---@return boolean any
function Items:settle()
  local runtime, news = self.runtime, self.news
  if not news[1] then return false end
  self.news, self.announced = {}, { moved = {}, settings = {} }
  for _, entry in ipairs(news) do
    local urgent, hop = runtime:set_urgent(true, entry.hop)
    if entry.item.phase ~= "SHUTDOWN" then runtime:post(entry.item.handle, entry.event) end
    runtime:set_urgent(urgent, hop)
  end
  return true
end

---@return boolean
function Items:pending()
  return self.news[1] ~= nil
end

---Has `observer` told of each change to an item outside the zones, beginning with those there are.
---@param observer fun(item: rezmela.ItemRecord, visitor?: rezmela.VisitorRecord)
function Items:observe(observer)
  self.observer = observer
  for _, item in pairs(self.unzoned) do
    observer(item)
  end
end

---Raises if an object's script is running, and `item` is not of the same placed object. What such
---a script changed by mistake in somebody's scene could not be undone.
---@param item rezmela.ItemRecord
function Items:need_ownership(item)
  local runtime = self.runtime
  local _, handle, source = runtime:current()
  if not (handle and source and source.level == "object") or handle == item.handle then return end
  if runtime:payer(handle) == runtime:payer((item.root or item).handle) then return end
  local message = 'an object changes only itself and what it rezzed; send "%s" a message instead'
  error(message:format(item.name), 0)
end

---Returns the table of one visitor's own values for an item.
---@param item rezmela.ItemRecord
---@param visitor rezmela.VisitorRecord
---@return table<string, any>
function Items:view(item, visitor)
  item.views = item.views or {}
  item.views[visitor] = item.views[visitor] or {}
  visitor.viewed[item] = true
  return item.views[visitor]
end

---Takes one item out of every table that knows it.
---@param item rezmela.ItemRecord
function Items:forget(item)
  local id = item.id
  if item.roaming then self.stop(item) end
  item.phase = "SHUTDOWN"
  self.stored[id], self.unstored[id], self.gone[id] = nil, nil, item.handle
  self.listing:remove(item)
  if item.unique then self.uniques[item.unique] = nil end
  if item.maker then item.maker.made[id] = nil end
  self.outliving[id] = nil
  if item.root then
    item.root.parts[item.link], item.root.named = nil, nil
  end
  for visitor in pairs(item.views or NONE) do
    visitor.viewed[item] = nil
  end
  if item.stored then self.storage:removed(item) end
  if item.ables.has.Instanceable then
    self.property:remove(id)
    self.spheres:remove(id)
    if self.body_observers[1] then self:body_changed(item) end
    if item.water then self.refresh_water(item) end
  end
  if self.unzoned[id] then
    self.unzoned[id] = nil
    if self.observer then self.observer(item) end
  end
  if self.witness then self.witness(item) end
  self.faults[item] = nil
  self.runtime:retire(item.handle)
  if item.on_remove then item.on_remove() end
end

---Lists what goes when an item does, and lets go of what is to outlive it.
---@private
---@param item rezmela.ItemRecord
---@param doomed rezmela.ItemRecord[]
function Items:add_dependants(item, doomed)
  for _, made in pairs(item.made or NONE) do
    if made.founder and not self.discarding then
      made.maker, item.made[made.id] = nil, nil
    else
      doomed[#doomed + 1] = made
    end
  end
  for _, part in pairs((item.root or item).parts or NONE) do
    if part.parent == item then doomed[#doomed + 1] = part end
  end
end

---Removes an item with its parts and all that it made, but for what is to outlive it.
---@param first rezmela.ItemRecord
function Items:remove(first)
  local runtime = self.runtime
  if first.stored then self.storage:keep_actor() end
  -- A list and not recursion, since a chain of makers may be as long as a family is large.
  local doomed, played = { first }, runtime.play:active()
  for _, item in ipairs(doomed) do
    if not item.leaving then
      item.leaving = true
      runtime:emit(item.handle, "remove", played)
      if item.held or item.load then self.free(item) end
      if item.made or item.root or item.parts then self:add_dependants(item, doomed) end
      self:forget(item)
    end
  end
end

---Removes what was rezzed to outlive its maker.
---@param mark? integer Spares the families founded after the call that returned it.
---@return integer mark
function Items:discard_outliving(mark)
  mark, self.discarding = mark or self.last_id, true
  for _, id in ipairs(tables.sorted_keys(self.outliving)) do
    local item = self.outliving[id]
    if item and item.founder <= mark then self:remove(item) end
  end
  self.discarding = nil
  return mark
end

return Items
