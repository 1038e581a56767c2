---Finds a place from which a newcomer, who faces north, has imported objects in front of them.
local core = require("rezmela.core")

local STAND_BACK, STEP, ELBOW_ROOM = 20, 2, 1 -- Metres.
local CHEST = core.vec(0, 0, 1.3)
local AXES = { x = core.vec(1, 0, 0), y = core.vec(0, 1, 0), z = core.vec(0, 0, 1) }

---@param linksets rezmela.oar.Linkset[]
---@param axis "x"|"y"
---@return number
local function median(linksets, axis)
  local values = {}
  for index, linkset in ipairs(linksets) do
    values[index] = linkset.pos[axis]
  end
  table.sort(values)
  return values[(#values + 1) // 2]
end

---The solid parts that may reach a line running north, each as a test for being too near its box.
---@param linksets rezmela.oar.Linkset[]
---@param x number
---@return (fun(point: rezmela.Vec): boolean)[]
local function obstacles(linksets, x)
  local list = {}
  for _, linkset in ipairs(linksets) do
    for _, part in ipairs(linkset.phantom and {} or linkset.parts) do
      local centre = linkset.pos + part.pos:rotated(linkset.rot)
      local near = math.abs(centre.x - x) < part.size:length() / 2 + 2 * ELBOW_ROOM
      list[#list + 1] = near
          and function(point)
            for name, axis in pairs(AXES) do
              local along = (point - centre):dot(axis:rotated(part.rot):rotated(linkset.rot))
              if math.abs(along) > part.size[name] / 2 + ELBOW_ROOM then return false end
            end
            return true
          end
        or nil
    end
  end
  return list
end

---@param linksets rezmela.oar.Linkset[]
---@param world rezmela.World
---@return rezmela.Vec? place Nil without linksets.
return function(linksets, world)
  if not linksets[1] then return nil end
  local width, depth = world.terrain:size()
  local x = math.max(1, math.min(median(linksets, "x") // 1, width - 1))
  local middle, solids, place = median(linksets, "y") // 1, obstacles(linksets, x), nil
  for back = STAND_BACK, 0, -STEP do
    local y, blocked = math.max(1, math.min(middle - back, depth - 1)), false
    place = core.vec(x, y, math.max(world.terrain:height(x, y), world.water))
    for _, blocks in ipairs(solids) do
      blocked = blocked or blocks(place + CHEST)
    end
    if not blocked then break end
  end
  return place
end
