---Keeps stored items in the store: one row for the item, and one for each script's state.
---An item's row is a run of packed values: its name, its owner, whether it is a copy of a library
---object, a table of details or nil, the seven numbers of its pose, and its scripts' names.
local Queue = require("rezmela.base.queue")

---@class rezmela.Storage
---@field private store rezmela.Store
---@field private runtime rezmela.Runtime
---@field private usual rezmela.AbleSet The ables that a row need not name.
---@field due rezmela.ItemRecord[] To be written in this frame.
---@field actors table<rezmela.ItemRecord, true> Those whose changes cannot wait in this frame.
---@field marks table<integer, "due"|"later">
---@field later rezmela.Queue Of items.
---@field deadline number World time by which all of `later` should be written.
local Storage = {}
Storage.__index = Storage

---An object script's own changes wait at most two such periods, and so less than 5 s.
local PERIOD = 2
local TICK = 0.05

---@param store rezmela.Store
---@param runtime rezmela.Runtime
---@param usual rezmela.AbleSet
---@return rezmela.Storage
function Storage.new(store, runtime, usual)
  local self =
    { store = store, runtime = runtime, usual = usual, due = {}, actors = {}, marks = {} }
  self.later, self.deadline = Queue.new(), 0
  return setmetatable(self, Storage)
end

---@param item rezmela.ItemRecord
function Storage:created(item)
  local marks, due, id = self.marks, self.due, item.id
  if marks[id] == "due" then return end
  marks[id], due[#due + 1] = "due", item
end

---What an object does of its own accord is saved like its state; anything else at once.
---@param item rezmela.ItemRecord
function Storage:changed(item)
  local runtime = self.runtime
  local _, _, source = runtime:current()
  if not source or source.level ~= "object" or runtime:is_urgent() then
    return self:created(item)
  end
  self:defer(item)
end

---@param item rezmela.ItemRecord One to be written within two periods.
function Storage:defer(item)
  local later = self.later
  if self.marks[item.id] then return end
  if later:size() == 0 then self.deadline = self.runtime:now() + PERIOD end
  self.marks[item.id] = "later"
  later:push(item)
end

---Has the running script's state, and the changes to its item, saved in this frame together with
---the item that it has made or removed.
function Storage:keep_actor()
  local runtime = self.runtime
  local script, handle, source = runtime:current()
  if not script then return end
  runtime:keep(script)
  if source.level == "object" then self.actors[runtime.record(handle)] = true end
end

---@param item rezmela.ItemRecord
function Storage:removed(item)
  self.marks[item.id] = nil
  self.store:drop_item(item.id)
end

---@return boolean
function Storage:pending()
  return self.due[1] ~= nil or self.later:size() > 0
end

---Stages items, unless they are written or gone already.
---@private
---@param list rezmela.ItemRecord[]
function Storage:write(list)
  local store, marks, standing = self.store, self.marks, self.usual
  local save_item, details = self.runtime.save_item, {}
  for at = 1, #list do
    local item = list[at]
    if marks[item.id] then
      marks[item.id] = nil
      local ables, maker = item.ables ~= standing and item.ables.names or nil, item.maker
      ---@type any
      local any = ables or maker or item.props or item.layer or item.unique
      any = any or item.journey or item.outcomes or item.travelled or item.founder
      any = any or item.waiting_state
      any = (any or item.audience or item.waiting) and details -- What has `authored` has a layer.
      if any then
        details.ables, details.maker, details.props = ables, maker and maker.id, item.props
        details.founder, details.own_audience = item.founder, item.own_audience
        details.layer, details.unique = item.layer, item.unique
        details.audience, details.waiting = item.audience, item.waiting
        details.authored, details.travelled = item.authored, item.travelled
        details.journey, details.outcomes = item.journey, item.outcomes
        details.waiting_state = item.waiting_state
      end
      save_item(store, item.handle, item.name, item.owner, item.object ~= nil, any)
    end
  end
end

---Stages what is due, and this frame's share of the rest.
---@param all? boolean|"but states"
function Storage:stage_items(all)
  for item in pairs(self.actors) do
    if self.marks[item.id] then self:created(item) end
  end
  if next(self.actors) then self.actors = {} end
  if self.due[1] then
    local due = self.due
    self.due = {}
    self:write(due)
  end
  local later, now = self.later, self.runtime:now()
  local count = later:size()
  if count == 0 then return end
  -- Rounded down, so that one busy item is written once a period and not once a frame.
  if not all then count = math.floor(count / math.max(1, (self.deadline - now) / TICK)) end
  local share = {}
  for at = 1, count do
    share[at] = later:pop()
  end
  self:write(share)
  if now >= self.deadline then self.deadline = now + PERIOD end
end

---@param all? boolean|"but states"
---@param failing? boolean While the disk refuses, what can wait stays out of the store's queue.
function Storage:stage(all, failing)
  if failing and not all then return end
  self:stage_items(all)
  self.runtime:save(self.store, all == true)
end

return Storage
