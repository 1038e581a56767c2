---Land and water as surfaces for a .glb file.
local landscape = {}

local MOST_CELLS = 512 -- Along the longer side.
local PATCH = 32 -- Cells along the side of one surface.
local SHORE, STEEP = 1, 0.9 -- Metres above the water; metres of rise to one of run.

-- In linear light.
local SAND, GRASS, ROCK = { 0.55, 0.45, 0.25, 1 }, { 0.15, 0.3, 0.06, 1 }, { 0.22, 0.2, 0.17, 1 }
local WATER = { 0.04, 0.2, 0.35, 0.75 }

---@param map rezmela.Heightmap
---@return integer metres Between neighbouring points.
function landscape.step(map)
  return (math.max(map:size()) - 1) // MOST_CELLS + 1
end

local function patch(map, water, west, south)
  local step, width, depth = landscape.step(map), map:size()
  local columns = math.min(PATCH, (width - west - 1) // step + 1)
  local rows = math.min(PATCH, (depth - south - 1) // step + 1)
  local points, colors, indices = {}, {}, {}
  for row = 0, rows do
    for column = 0, columns do
      local x, y = math.min(west + column * step, width), math.min(south + row * step, depth)
      local z, at = map:height(x, y), #points
      local rise = math.abs(map:height(x + step, y) - z) + math.abs(map:height(x, y + step) - z)
      points[at + 1] = { x, y, z }
      colors[at + 1] = z < water + SHORE and SAND or rise > STEEP * step and ROCK or GRASS
      if column < columns and row < rows then
        local above = at + columns + 1
        table.move({ at, at + 1, above + 1, at, above + 1, above }, 1, 6, #indices + 1, indices)
      end
    end
  end
  return { glow = false, blend = false, points = points, colors = colors, indices = indices }
end

---Iterates over the pieces of the land, each with the share that is then done.
---@param map rezmela.Heightmap
---@param water number
---@return fun(): rezmela.Surface?, number
function landscape.land(map, water)
  local side, width, depth = PATCH * landscape.step(map), map:size()
  local columns, done = (width - 1) // side + 1, 0
  local count = columns * ((depth - 1) // side + 1)
  return function()
    if done == count then return nil, 1 end
    local west, south = done % columns * side, done // columns * side
    done = done + 1
    return patch(map, water, west, south), done / count
  end
end

---@param map rezmela.Heightmap
---@param height number
---@return rezmela.Surface
function landscape.water(map, height)
  local x, y = map:size()
  return {
    glow = false,
    blend = true,
    points = { { 0, 0, height }, { x, 0, height }, { x, y, height }, { 0, y, height } },
    colors = { WATER, WATER, WATER, WATER },
    indices = { 0, 1, 2, 0, 2, 3 },
  }
end

return landscape
