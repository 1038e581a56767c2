---Keeps stored items in the store: one row for the item, and one for each script's state.
local core = require("rezmela.core")

---@class rezmela.Storage
---@field engine rezmela.Engine
---@field due rezmela.ItemRecord[] To be written in this frame.
---@field marks table<integer, "due"|"later">
---@field later { first: integer, last: integer, [integer]: rezmela.ItemRecord }
---@field deadline number World time by which all of `later` should be written.
---@field row table The one being written.
local Storage = {}
Storage.__index = Storage

local POSE = "<ddddddd"
local OPTIONAL = { "props", "layer", "unique", "audience", "waiting" }
local TYPES = {
  name = "string",
  pose = "string",
  scripts = "table",
  ables = "table",
  props = "table",
  layer = "string",
  unique = "string",
  audience = "string",
  waiting = "table",
}

---An object script's own changes wait at most two such periods, and so less than 5 s.
local PERIOD = 2
local TICK = 0.05

---@param engine rezmela.Engine
---@return rezmela.Storage
function Storage.new(engine)
  local later = { first = 1, last = 0 }
  return setmetatable(
    { engine = engine, due = {}, marks = {}, later = later, deadline = 0, row = {} },
    Storage
  )
end

---@param item rezmela.ItemRecord
function Storage:created(item)
  if self.marks[item.id] == "due" then return end
  self.marks[item.id], self.due[#self.due + 1] = "due", item
end

---What an object does of its own accord is saved like its state; anything else at once.
---@param item rezmela.ItemRecord
function Storage:changed(item)
  local runtime, later = self.engine.runtime, self.later
  local _, _, source = runtime:current()
  if not source or source.level ~= "object" or runtime:is_urgent() then
    return self:created(item)
  end
  if self.marks[item.id] then return end
  if later.first > later.last then self.deadline = runtime:now() + PERIOD end
  self.marks[item.id], later.last = "later", later.last + 1
  later[later.last] = item
end

---@param item rezmela.ItemRecord
function Storage:removed(item)
  self.marks[item.id] = nil
  self.engine.store:drop_item(item.id)
end

---@return boolean
function Storage:pending()
  return self.due[1] ~= nil or self.later.first <= self.later.last
end

---@param item rezmela.ItemRecord
function Storage:write(item)
  if not self.marks[item.id] then return end
  self.marks[item.id] = nil
  local engine = self.engine
  -- Every field is assigned, since one table serves for all rows.
  local row = self.row
  row.name, row.owner, row.object = item.name, item.owner, item.object and true
  row.pose = core.dispatcher.packed_pose(item.handle)
  row.scripts = engine.runtime.dispatcher.script_names(item.handle, row.scripts or {})
  row.props, row.layer, row.unique = item.props, item.layer, item.unique
  row.ables = item.ables ~= engine.items.ables.standing and item.ables.names or nil
  row.audience, row.maker, row.waiting = item.audience, item.maker and item.maker.id, item.waiting
  engine.store:put_item(item.id, "", assert(core.pack.encode(row)))
end

---Stages what is due, and this frame's share of the rest.
---@param all? boolean
function Storage:save(all)
  if self.due[1] then
    local due = self.due
    self.due = {}
    for i = 1, #due do
      self:write(due[i])
    end
  end
  local later, now = self.later, self.engine.runtime:now()
  local count = later.last - later.first + 1
  if count == 0 then return end
  -- Rounded down, so that one busy item is written once a period and not once a frame.
  if not all then count = math.floor(count / math.max(1, (self.deadline - now) / TICK)) end
  for at = later.first, later.first + count - 1 do
    self:write(later[at])
    later[at] = nil
  end
  later.first = later.first + count
  if now >= self.deadline then self.deadline = now + PERIOD end
end

---@param id integer
---@param row table
---@return rezmela.ItemRecord
function Storage:restore(id, row)
  local items = self.engine.items
  ---@type rezmela.ItemRecord
  local item = { ---@diagnostic disable-line: missing-fields
    id = id,
    name = row.name,
    object = row.object and self.engine.catalog:object(row.name, true),
    ables = row.ables and items.ables:set(row.ables) or items.ables.standing,
    owner = row.owner,
    stored = true,
    phase = "UNINITIALIZED",
  }
  -- Assigning nil to a new key would grow the table all the same.
  for _, key in ipairs(OPTIONAL) do
    if row[key] then item[key] = row[key] end
  end
  local maker = items:get(row.maker) -- Older, and so restored already.
  if maker then
    item.maker, item.payer = maker, maker.payer or maker
  end
  items:enter(item)
  self.engine.runtime:set_pose(item.handle, POSE:unpack(row.pose))
  items:publish(item)
  return item
end

---Finds the items of a world that is not open by where they stand, with all that they made.
---@param store rezmela.Store
---@param test fun(x: number, y: number): boolean
---@return table<integer, string> names By id.
function Storage.find(store, test)
  local names = {}
  for id, part, bytes in store:items() do
    local row = part == "" and core.pack.decode(bytes)
    if type(row) == "table" and row.pose and (names[row.maker] or test(POSE:unpack(row.pose))) then
      names[id] = row.name
    end
  end
  return names
end

---@param row any
---@return string? flaw
local function flaw_of(row)
  if type(row) ~= "table" or not (row.name and row.pose and row.scripts) then
    return "it is incomplete"
  end
  for key, value in pairs(row) do
    if type(value) ~= (TYPES[key] or type(value)) then return ("its %s is unsound"):format(key) end
  end
  for _, name in ipairs(row.scripts) do
    if type(name) ~= "string" then return "a script has no name" end
  end
  return nil
end

---Brings back every stored item. No script starts until all items and states are there.
---@return true? ok
---@return string? message
function Storage:load()
  local engine, loaded, names, states = self.engine, {}, {}, {}
  local function damaged(id, cause)
    return nil, ("%s/world.db: item %d is damaged: %s"):format(engine.folder, id, cause)
  end
  for id, part, bytes in engine.store:items() do
    if part == "" then
      local row, cause = core.pack.decode(bytes)
      cause = cause or flaw_of(row)
      if cause then return damaged(id, cause) end
      loaded[#loaded + 1] = self:restore(id, row)
      names[#loaded] = row.scripts
    else
      states[part] = states[part] or {}
      states[part][id] = bytes
    end
  end
  for i, item in ipairs(loaded) do
    for _, name in ipairs(names[i]) do
      local bytes, state, cause = states[name] and states[name][item.id], {}, nil
      if bytes then
        state, cause = engine.runtime:unpack(bytes)
      end
      if type(state) ~= "table" then return damaged(item.id, cause or "its state is no table") end
      engine.sources:attach(item, name, state)
    end
  end
  for _, item in ipairs(loaded) do
    if item.phase ~= "SHUTDOWN" then
      item.phase = nil
      engine.runtime:emit(item.handle, "start")
      engine.sources:catch_up(item)
    end
  end
  return true
end

return Storage
