---The grid as a region sees it that has joined none: it is the only one there.
---@class rezmela.GridLink
---@field engine rezmela.Engine
local Alone = {}
Alone.__index = Alone

---@param engine rezmela.Engine
---@return rezmela.GridLink
function Alone.new(engine)
  return setmetatable({ engine = engine }, Alone)
end

---@param name any
---@return nil
---@return string message
local function unknown(name)
  return nil, ('there is no region "%s": this world is not on a grid'):format(name)
end

---@return rezmela.Region[]
function Alone:regions()
  local region = self.engine.config.region
  return {
    {
      name = region.name,
      x = region.location.x,
      y = region.location.y,
      width = region.width,
      depth = region.depth,
      visitors = #self.engine.visitors.list,
    },
  }
end

---@param name string
---@param channel integer
---@param text string
---@return true? ok
---@return string? message
function Alone:say(name, channel, text)
  local own = self.engine.config.region.name
  if tostring(name):lower() ~= own:lower() then return unknown(name) end
  return self.engine.chat:from_outside(own, channel, text)
end

---Takes a visitor to another region.
---@param _ rezmela.VisitorRecord
---@param name string
---@param _pos? rezmela.Vec
---@return true? ok
---@return string? message
function Alone:send(_, name, _pos) -- luacheck: no unused args
  return unknown(name)
end

return Alone
