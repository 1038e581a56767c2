---Relates a model's primitives to OpenSimulator's shapes, which are also those of an item's Shapes.
---The two differ in a prism's triangle, and in the axis of a hole.
local core = require("rezmela.core")
local transform = require("rezmela.formats.mesh.transform")

local prims = {}

local PANEL_THICKNESS = 0.01

---OpenSimulator's triangle has its corners on the circle that fills its size.
local PRISM_LENGTH, PRISM_WIDTH, PRISM_MIDDLE = 0.75, math.sqrt(3) / 2, 0.125

local IN_PRISM = transform.new(
  { -PRISM_MIDDLE / PRISM_LENGTH, 0, 0 },
  nil,
  { 1 / PRISM_LENGTH, 1 / PRISM_WIDTH, 1 }
)
local X_TO_Z = transform.new(nil, { 0, -90, 0 })
local POINT_UP = transform.new(nil, { 90, 0, 90 })

---For each primitive: the shape, and how a unit of it lies in the primitive's unit cube.
local COUNTERPARTS = {
  box = { "box" },
  panel = { "box" },
  cylinder = { "cylinder" },
  cone = { "cone" },
  sphere = { "sphere" },
  rock = { "sphere", rough = true },
  prism = { "prism", IN_PRISM },
  roof = { "prism", transform.combine(POINT_UP, IN_PRISM) },
  torus = { "torus", X_TO_Z },
  tube = { "tube", X_TO_Z },
  ring = { "ring", X_TO_Z },
}

---Splits a transform into position, size and Euler degrees. Every shape is its own mirror image in
---y, so a reflection needs no more than turning that axis round.
local function decompose(m)
  local x, y = core.vec(m[1], m[5], m[9]), core.vec(m[2], m[6], m[10])
  local z = core.vec(m[3], m[7], m[11])
  local size = core.vec(x:length(), y:length(), z:length())
  x = x:unit()
  y = z:cross(x):unit()
  z = x:cross(y)
  local level = math.sqrt(x.x ^ 2 + y.x ^ 2)
  local rot = level > 1e-9
      and core.vec(math.atan(-z.y, z.z), math.atan(z.x, level), math.atan(-y.x, x.x))
    or core.vec(0, math.atan(z.x, 0), math.atan(x.y, y.y))
  return core.vec(m[4], m[8], m[12]), size, rot * math.deg(1)
end

local function color_of(primitive)
  local color, alpha = primitive.color or "#ffffff", primitive.alpha or 1
  local function byte(share)
    return ("%02x"):format(math.floor(share * 255 + 0.5))
  end
  if type(color) == "table" then
    color = "#" .. byte(color[1]) .. byte(color[2]) .. byte(color[3])
  end
  return alpha < 1 and color .. byte(alpha) or color
end

---Returns nil for a primitive that has no counterpart.
---@param primitive rezmela.Primitive
---@return rezmela.oar.Part?
function prims.from_primitive(primitive)
  local counterpart = COUNTERPARTS[primitive.shape]
  if not counterpart then return nil end
  local x, y, z = table.unpack(primitive.size)
  local filled =
    transform.new(nil, nil, { primitive.shape == "panel" and PANEL_THICKNESS or x, y, z })
  local placed = primitive.transform or transform.new(primitive.pos, primitive.rot)
  local pos, size, rot = decompose(
    transform.combine(transform.combine(placed, filled), counterpart[2] or transform.identity)
  )
  local refined = primitive.taper or primitive.shear or primitive.bevel or primitive.thickness
  return {
    name = "Primitive",
    shape = counterpart[1],
    pos = pos,
    size = size,
    rot = rot,
    color = color_of(primitive),
    simplified = (counterpart.rough or refined or primitive.hole) ~= nil,
  }
end

---The primitive that looks like a shape of size 1.
---@param shape string
---@param color string "#rrggbb" or "#rrggbbaa".
---@return rezmela.Primitive
function prims.to_primitive(shape, color)
  local primitive = { shape = shape, size = { 1, 1, 1 }, color = color:sub(1, 7) }
  primitive.alpha = (tonumber(color:sub(8), 16) or 255) / 255
  if shape == "prism" then
    primitive.size, primitive.pos = { PRISM_LENGTH, PRISM_WIDTH, 1 }, { PRISM_MIDDLE, 0, 0 }
  elseif COUNTERPARTS[shape][2] then
    primitive.rot = { 0, 90, 0 }
  end
  return primitive
end

return prims
