---Where a click puts an object, and how it stands there.
local kinds = require("controller.kinds")
local objects = require("controller.objects")

local placing = {}

local MAX_ROW = 500
local DIP = 0.25 -- Metres. An upright object spans a hollow that is deeper.
local HEADROOM = 1.8 -- Metres. Nothing is put under a table.
local UPRIGHT = math.cos(math.rad(30))
local TOUCHING = 0.01 -- Metres.
local SUPPORT_RADIUS = 30 -- Metres within which to look for something to stand on.

---Whether a point lies within an object's outline, seen from above.
---@param board rezmela.Controller
---@param item rezmela.Item
---@param point rezmela.Vec
---@return boolean
function placing.covers(board, item, point)
  local bounds = kinds.get(board, item.name).bounds
  local at = (point - item.pos):rotated(vec(0, 0, -item.rot.z)) / item.scale
  local min, max = bounds.min, bounds.max
  return at.x >= min.x and at.x <= max.x and at.y >= min.y and at.y <= max.y
end

---The ground, or for what floats the water above it.
local function floor_at(kind, x, y)
  local ground = world.terrain:height(x, y)
  return kind.card.Floating and math.max(ground, world.water) or ground
end

---Euler angles turn about z first, so the tilt leaves the heading alone.
local function tilted(normal, heading)
  return vec(math.deg(math.atan(-normal.y, normal.z)), math.deg(math.asin(normal.x)), heading)
end

local function is_plant(kind)
  return kind.card.Vertical and kind.card.RandomRot
end

---Stands an object on the land. It leans with the ground under its whole outline.
---@param board rezmela.Controller
---@param kind rezmela.BoardKind
---@param point rezmela.Vec
---@param heading number Degrees.
---@param size? number
---@return rezmela.Vec pos
---@return rezmela.Vec rot
function placing.on_ground(board, kind, point, heading, size)
  local x, y = kinds.settle(board, kind, point, 0):unpack()
  local half, turn = (kind.bounds.max - kind.bounds.min) * (size or 1) / 2, vec(0, 0, heading)
  local ahead = vec(math.max(half.x, 0.5), 0):rotated(turn)
  local left = vec(0, math.max(half.y, 0.5)):rotated(turn)
  local function ground(offset)
    return vec(offset.x, offset.y, floor_at(kind, x + offset.x, y + offset.y))
  end
  local z = floor_at(kind, x, y)
  if kind.card.Vertical then
    local ends = (ground(ahead).z + ground(-ahead).z) / 2
    return vec(x, y, ends - z > DIP and not is_plant(kind) and ends or z), turn
  end
  local normal = (ground(ahead) - ground(-ahead)):cross(ground(left) - ground(-left)):unit()
  -- High enough that no ground shows through a road's edges and corners.
  for _, offset in ipairs { ahead, left, ahead + left, ahead - left } do
    z = math.max(z, ground(offset):dot(normal) / normal.z, ground(-offset):dot(normal) / normal.z)
  end
  return vec(x, y, z), tilted(normal, heading)
end

---A bridge's deck, a hall's floor or a house's roof. What lies on its side counts as its box.
local function floor_of(item, point, headroom)
  if vec(0, 0, 1):rotated(item.rot).z < UPRIGHT then return point.z end
  local at = (point - item.pos):rotated(vec(0, 0, -item.rot.z)) / item.scale
  local height = world.library:floor(item.name, at, headroom / item.scale)
  return height and item.pos.z + (vec(at.x, at.y, height) * item.scale):rotated(item.rot).z
end

---Stands an object on another, or beside it if the click missed what could carry it.
---@param board rezmela.Controller
---@param kind rezmela.BoardKind
---@param below rezmela.Item
---@param point rezmela.Vec On the top of `below`.
---@param heading? number Otherwise that of `below`.
---@return rezmela.Vec? pos
---@return rezmela.Vec? rot
function placing.on_object(board, kind, below, point, heading)
  local lower, rot = kinds.get(board, below.name), below.rot
  local carries = not (lower.card.Phantom or kind.card.Center or is_plant(lower) and is_plant(kind))
  if not (carries and placing.covers(board, below, point)) then return nil end
  local z = floor_of(below, point, math.max(kind.bounds.max.z, HEADROOM))
  if not z then return nil end
  local pos = vec(point.x, point.y, math.max(z, world.terrain:height(point.x, point.y)))
  heading = heading or rot.z
  return pos, kind.card.Vertical and vec(0, 0, heading) or vec(rot.x, rot.y, heading)
end

local function is_supported(board, entry, point)
  local near = world:items { near = point, radius = SUPPORT_RADIUS, layer = board.layer }
  for _, item in ipairs(near) do
    if item ~= entry.item and placing.covers(board, item, point) then return true end
  end
  return false
end

---The change that moves an object sideways and turns it. What stood on the ground does so again,
---and what was above it stays as far above.
---@param board rezmela.Controller
---@param entry rezmela.BoardEntry
---@param offset rezmela.Vec
---@param turn? number Degrees.
---@param falls? boolean Whether it comes down unless another object is under it.
---@return table change
function placing.shift(board, entry, offset, turn, falls)
  local now = objects.record(board, entry)
  local kind, to = kinds.get(board, now.name), now.pos + vec(offset.x, offset.y)
  local standing, leaning = placing.on_ground(board, kind, now.pos, now.rot.z, now.size)
  local pos, rot = placing.on_ground(board, kind, to, now.rot.z + (turn or 0), now.size)
  local clearance = now.pos.z - standing.z
  if math.abs(clearance) > TOUCHING and not (falls and not is_supported(board, entry, to)) then
    pos = pos + vec(0, 0, clearance)
  end
  -- A tilt that the ground did not give it is kept.
  if now.rot:distance(leaning) > 1 then rot = now.rot + vec(0, 0, turn or 0) end
  -- Only what changes, so that undo leaves alone what someone else has done since.
  local moves, turns = offset:length() > 0, rot:distance(now.rot) > 1e-6
  return { id = entry.item.id, pos = moves and pos or nil, rot = turns and rot or nil }
end

---The points of a row. Unless the builder has turned them, its objects lie lengthwise along it, so
---roads join end to end, and houses stand side by side and face to its right.
---@param kind rezmela.BoardKind
---@param builder rezmela.Builder
---@param from rezmela.Vec
---@param to rezmela.Vec
---@return rezmela.Vec[]? points
---@return number|string heading_or_message
function placing.row(kind, builder, from, to)
  local line, size = vec(to.x - from.x, to.y - from.y), kind.bounds.max - kind.bounds.min
  local heading = builder.heading or math.deg(math.atan(line.y, line.x)) + kinds.heading(kind)
  local way = line:unit():rotated(vec(0, 0, -heading))
  local length = math.abs(way.x) * size.x + math.abs(way.y) * size.y
  local step = math.max(length, 0.1) + (builder.gaps[kind.name] or 0)
  local centred = builder.snap > 0 -- On a grid the first stands on `from`; else it starts there.
  local count = math.max(1, math.floor(line:length() / step + 0.5) + (centred and 1 or 0))
  if count > MAX_ROW then
    return nil, ("That row would have %d objects, and the limit is %d."):format(count, MAX_ROW)
  end
  local points = {}
  for index = 1, count do
    points[index] = from + line:unit() * step * (index - (centred and 1 or 0.5))
  end
  return points, heading
end

---The corners of the area that objects cover.
---@param board rezmela.Controller
---@param entries rezmela.BoardEntry[]
---@return rezmela.Vec from
---@return rezmela.Vec to
function placing.extent(board, entries)
  local x0, y0, x1, y1 = math.huge, math.huge, -math.huge, -math.huge
  for _, entry in ipairs(entries) do
    local item = entry.item
    local bounds, pos, turn = kinds.get(board, item.name).bounds, item.pos, vec(0, 0, item.rot.z)
    local min, max = bounds.min, bounds.max
    for _, corner in ipairs { min, max, vec(min.x, max.y), vec(max.x, min.y) } do
      local x, y = (pos + corner:rotated(turn) * item.scale):unpack()
      x0, y0, x1, y1 = math.min(x0, x), math.min(y0, y), math.max(x1, x), math.max(y1, y)
    end
  end
  return vec(x0, y0), vec(x1, y1)
end

---The mean of the objects' positions, which stays where it is as they turn about it.
---@param entries rezmela.BoardEntry[]
---@return rezmela.Vec
function placing.middle(entries)
  local sum = vec(0, 0, 0)
  for _, entry in ipairs(entries) do
    sum = sum + entry.item.pos
  end
  return sum / #entries
end

return placing
