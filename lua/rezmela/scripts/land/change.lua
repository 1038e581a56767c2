---One undoable change to the land: the squares that it touched, before and after.
local following = require("land.following")
local rights = require("controller.rights")

local change = {}

local SQUARE = 16 -- Metres. The unit in which a stroke keeps the land.
local PARCEL_GRID = 4

---@class rezmela.LandChange
---@field pieces { area: number[], before: string, after: string? }[]
---@field kept table<string, true> The squares that `pieces` has.
---@field still table<integer, true> The objects that did not follow.

---@return rezmela.LandChange
function change.new()
  return { pieces = {}, kept = {}, still = {} }
end

---Cuts an area down to the region. Returns nothing if none of it is left.
---@param area number[]
---@return number[]?
function change.clip(area)
  local width, depth = world.terrain:size()
  local x0, y0 = math.max(area[1], 0), math.max(area[2], 0)
  local x1, y1 = math.min(area[3], width), math.min(area[4], depth)
  return x0 < x1 and y0 < y1 and { x0, y0, x1, y1 } or nil
end

---Why a visitor may not change the land of an area, if they may not.
---@param visitor rezmela.Visitor
---@param area number[]
---@param middle? rezmela.Vec Only the circle around this point counts.
---@param radius? number
---@return string?
function change.refusal(visitor, area, middle, radius)
  for y = area[2] // PARCEL_GRID * PARCEL_GRID, area[4] - 0.001, PARCEL_GRID do
    for x = area[1] // PARCEL_GRID * PARCEL_GRID, area[3] - 0.001, PARCEL_GRID do
      local nearest = middle
        and vec(
          math.max(x, math.min(x + PARCEL_GRID, middle.x)),
          math.max(y, math.min(y + PARCEL_GRID, middle.y))
        )
      if not (middle and nearest) or nearest:distance(middle) < radius then
        local allowed, why = world.parcels:may_build(x, y, visitor)
        if not allowed then return why end
      end
    end
  end
  return nil
end

---Keeps the land of an area as it is now, unless it has been kept already.
---@param record rezmela.LandChange
---@param area number[]
function change.keep(record, area)
  for y = area[2] // SQUARE * SQUARE, area[4] - 0.001, SQUARE do
    for x = area[1] // SQUARE * SQUARE, area[3] - 0.001, SQUARE do
      local key, square = ("%d %d"):format(x, y), { x, y, x + SQUARE, y + SQUARE }
      if not record.kept[key] then
        record.kept[key] = true
        table.insert(
          record.pieces,
          { area = square, before = world.terrain:copy(table.unpack(square)) }
        )
      end
    end
  end
end

---Hands a finished change to the controller, as a step of the visitor's history.
---@param record rezmela.LandChange
---@param controller rezmela.Item
---@param visitor rezmela.Visitor
---@param label string
function change.finish(record, controller, visitor, label)
  if not record.pieces[1] then return end
  for _, piece in ipairs(record.pieces) do
    piece.after = world.terrain:copy(table.unpack(piece.area))
  end
  local data = { pieces = record.pieces, still = record.still }
  controller:send("edit", { visitor = visitor, label = label, data = data })
end

---@param area number[]
---@param bytes? string Copied land, which is pasted first.
---@return number[] heights Row by row.
local function heights_of(area, bytes)
  if bytes then world.terrain:paste(bytes) end
  local heights = {}
  for y = area[2], area[4] - 1 do
    for x = area[1], area[3] - 1 do
      heights[#heights + 1] = world.terrain:height(x, y)
    end
  end
  return heights
end

---Takes a square from one side of a change to the other, by the difference between them. So what
---others have done there since stays, as does land on which the visitor may no longer build.
---@param area number[]
---@param from string
---@param to string
---@param visitor? rezmela.Visitor
---@return string? problem
local function shift(area, from, to, visitor)
  local terrain = world.terrain
  local present = terrain:copy(table.unpack(area))
  local refusal = visitor and change.refusal(visitor, area)
  if not present or present == from and not refusal then return select(2, terrain:paste(to)) end
  local old, new, now = heights_of(area, from), heights_of(area, to), heights_of(area, present)
  local problem
  for index, height in ipairs(now) do
    local x, y = area[1] + (index - 1) % SQUARE, area[2] + (index - 1) // SQUARE
    if new[index] ~= old[index] then
      local why = visitor and refusal and select(2, world.parcels:may_build(x, y, visitor))
      problem = why or select(2, terrain:set(x, y, height + new[index] - old[index])) or problem
    end
  end
  return problem
end

---Puts the land back as it was before or after a change.
---@param record rezmela.LandChange
---@param side "before"|"after"
---@param layer string
---@param visitor? rezmela.Visitor
---@return string? problem
function change.restore(record, side, layer, visitor)
  local whole = { math.huge, math.huge, 0, 0 }
  for _, piece in ipairs(record.pieces) do
    for i, extreme in ipairs { math.min, math.min, math.max, math.max } do
      whole[i] = extreme(whole[i], piece.area[i])
    end
  end
  local settle, problem = following.prepare(layer, whole, record.still), nil
  for _, piece in ipairs(record.pieces) do
    if piece.area[3] - piece.area[1] == SQUARE then
      local from = side == "before" and piece.after or piece.before
      problem = shift(piece.area, from, piece[side], visitor) or problem
    else
      problem = visitor and rights.everywhere(visitor)
        or select(2, world.terrain:paste(piece[side]))
    end
  end
  settle()
  return problem
end

return change
