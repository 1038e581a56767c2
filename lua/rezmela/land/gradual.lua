---Stands in for the heightmap while much of a large region is edited. The work is done on a copy,
---some rows at a time with pauses between, and the copy takes the land's place at the end.
local core = require("rezmela.core")

---@class rezmela.GradualMap
---@field stored rezmela.StoredMap
---@field pause fun()
local Gradual = {}
Gradual.__index = Gradual

---An edit of up to this many points takes about a frame.
Gradual.QUICK_POINTS = 1 << 20

local BAND = core.terrain.TILE
local Overtaken = {}

---@param stored rezmela.StoredMap
---@param pause fun() May yield.
---@return rezmela.Heightmap map It has only the methods below.
function Gradual.new(stored, pause)
  return setmetatable({ stored = stored, pause = pause }, Gradual) --[[@as any]]
end

function Gradual:size()
  return self.stored.map:size()
end

function Gradual:summary()
  return self.stored.map:summary()
end

---@param edit fun(copy: any, original: rezmela.Heightmap, south: integer): true?, string?
---@return true? ok
---@return string? message
function Gradual:rewrite(edit)
  local stored = self.stored
  local version = stored:version()
  local function pause()
    self.pause()
    if stored:version() ~= version then error(Overtaken) end
  end
  local ran, ok, message = pcall(function()
    local original <close> = stored.map:clone()
    local draft <close> = original:clone()
    for south = 0, select(2, draft:size()) - 1, BAND do
      local done, cause = edit(draft, original, south)
      if not done then return nil, cause end
      pause()
    end
    stored:adopt(draft:clone(), false, pause)
    return true
  end)
  if ran then return ok, message end
  if ok ~= Overtaken then error(ok, 0) end
  return nil, "somebody else edited the land meanwhile, so try again"
end

function Gradual:fill(height)
  return self:rewrite(function(copy, _, south)
    if south > 0 then return true end
    return copy:fill(height)
  end)
end

function Gradual:modify(stroke)
  if 4 * stroke.x_radius * stroke.y_radius <= Gradual.QUICK_POINTS then
    return self.stored.map:modify(stroke)
  end
  return self:rewrite(function(copy, original, south)
    return copy:modify(stroke, original, south, south + BAND)
  end)
end

function Gradual:flip(axis)
  return self:rewrite(function(copy, original, south)
    return copy:flip(axis, original, south, south + BAND)
  end)
end

return Gradual
