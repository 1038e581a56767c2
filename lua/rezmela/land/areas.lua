---Rectangles of land, as lists { x0, y0, x1, y1 } that exclude x1 and y1.
local areas = {}

---@alias rezmela.Area integer[]

local MOST = 8

local function union(a, b)
  local min, max = math.min, math.max
  return { min(a[1], b[1]), min(a[2], b[2]), max(a[3], b[3]), max(a[4], b[4]) }
end

local function size(area)
  return (area[3] - area[1]) * (area[4] - area[2])
end

local function touch(a, b)
  return a[1] <= b[3] and b[1] <= a[3] and a[2] <= b[4] and b[2] <= a[4]
end

---@param side number
---@return boolean
function areas.is_region_side(side)
  return side % 256 == 0 and side >= 256 and side <= 8192
end

---Makes a short list cover one more area. Areas that touch become one, and so do the nearest two
---when the list is full.
---@param list rezmela.Area[]
---@param area rezmela.Area
function areas.add(list, area)
  local nearest, least = nil, math.huge
  for index, other in ipairs(list) do
    local waste = touch(area, other) and -math.huge or size(union(area, other)) - size(other)
    if waste < least then
      nearest, least = index, waste
    end
  end
  if least > -math.huge and #list < MOST then
    list[#list + 1] = area
  else
    areas.add(list, union(area, table.remove(list, nearest)))
  end
end

---Widens a rectangle, given by any two opposite corners, to a grid and clips it to the region.
---@param corners number[] x0, y0, x1, y1 in metres.
---@param step integer The grid's spacing.
---@param width integer
---@param depth integer
---@return rezmela.Area? area
---@return string? message
function areas.snap(corners, step, width, depth)
  local area = {}
  for axis, side in ipairs { width, depth } do
    local a, b = corners[axis], corners[axis + 2]
    if type(a) ~= "number" or type(b) ~= "number" then
      error("a rectangle is four numbers: x0, y0, x1, y1", 3)
    end
    if a - a ~= 0 or b - b ~= 0 then return nil, "a rectangle's corners must be finite numbers" end
    local low, high = math.max(math.min(a, b), 0), math.min(math.max(a, b), side)
    if low >= high then
      return nil, ("the rectangle covers none of the %d x %d m region"):format(width, depth)
    end
    area[axis], area[axis + 2] = math.floor(low / step) * step, math.ceil(high / step) * step
  end
  return area
end

return areas
