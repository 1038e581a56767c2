---Affine transforms, as twelve numbers: three rows of a matrix, each followed by its translation.
local transform = {}

---@alias rezmela.Transform number[]
---@alias rezmela.Triple number[] { x, y, z }

---@class rezmela.Bounds
---@field min rezmela.Triple
---@field max rezmela.Triple

---@type rezmela.Transform
transform.identity = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0 }

---Returns the transform that applies `inner`, then `outer`.
---@param outer rezmela.Transform
---@param inner rezmela.Transform
---@return rezmela.Transform
function transform.combine(outer, inner)
  local result = {}
  for row = 0, 8, 4 do
    local a, b, c = outer[row + 1], outer[row + 2], outer[row + 3]
    for column = 1, 4 do
      result[row + column] = a * inner[column] + b * inner[column + 4] + c * inner[column + 8]
    end
    result[row + 4] = result[row + 4] + outer[row + 4]
  end
  return result
end

---@param m rezmela.Transform
---@param point rezmela.Triple
---@return rezmela.Triple
function transform.apply(m, point)
  local x, y, z = point[1], point[2], point[3]
  return {
    m[1] * x + m[2] * y + m[3] * z + m[4],
    m[5] * x + m[6] * y + m[7] * z + m[8],
    m[9] * x + m[10] * y + m[11] * z + m[12],
  }
end

---Euler degrees turn about z, then y, then x, on fixed axes.
local function quaternion_of(rot)
  if rot[4] then return rot[1], rot[2], rot[3], rot[4] end
  local x, y, z = math.rad(rot[1]) / 2, math.rad(rot[2]) / 2, math.rad(rot[3]) / 2
  local sx, sy, sz = math.sin(x), math.sin(y), math.sin(z)
  local cx, cy, cz = math.cos(x), math.cos(y), math.cos(z)
  return sx * cy * cz + cx * sy * sz,
    cx * sy * cz - sx * cy * sz,
    cx * cy * sz + sx * sy * cz,
    cx * cy * cz - sx * sy * sz
end

local ZERO, ONE = { 0, 0, 0 }, { 1, 1, 1 }

---Returns the transform that scales, then turns, then moves.
---@param pos? rezmela.Triple
---@param rot? number[] Three Euler degrees, or a unit quaternion { x, y, z, w }.
---@param scale? rezmela.Triple
---@return rezmela.Transform
function transform.new(pos, rot, scale)
  local x, y, z, w = quaternion_of(rot or ZERO)
  local a, b, c = table.unpack(scale or ONE)
  pos = pos or ZERO
  -- stylua: ignore
  return {
    a * (1 - 2 * (y * y + z * z)), b * 2 * (x * y - z * w), c * 2 * (x * z + y * w), pos[1],
    a * 2 * (x * y + z * w), b * (1 - 2 * (x * x + z * z)), c * 2 * (y * z - x * w), pos[2],
    a * 2 * (x * z - y * w), b * 2 * (y * z + x * w), c * (1 - 2 * (x * x + y * y)), pos[3],
  }
end

---Whether the transform is a reflection, which turns faces inside out.
---@param m rezmela.Transform
---@return boolean
function transform.mirrors(m)
  local determinant = m[1] * (m[6] * m[11] - m[7] * m[10])
    - m[2] * (m[5] * m[11] - m[7] * m[9])
    + m[3] * (m[5] * m[10] - m[6] * m[9])
  return determinant < 0
end

---Returns a box that holds `bounds` and `points`; `bounds` itself is widened if given.
---@param points rezmela.Triple[]
---@param bounds? rezmela.Bounds
---@return rezmela.Bounds
function transform.enclose(points, bounds)
  local huge = math.huge
  bounds = bounds or { min = { huge, huge, huge }, max = { -huge, -huge, -huge } }
  local min, max = bounds.min, bounds.max
  for _, point in ipairs(points) do
    for axis = 1, 3 do
      local value = point[axis]
      if value < min[axis] then min[axis] = value end
      if value > max[axis] then max[axis] = value end
    end
  end
  return bounds
end

return transform
