---The primitive shapes. Each function returns the points of a part, in metres about its middle, and
---its faces: convex rings of indices into those points, anticlockwise seen from outside.
local outline = require("rezmela.formats.mesh.outline")
local transform = require("rezmela.formats.mesh.transform")

---@type table<string, fun(part: rezmela.Primitive): rezmela.Triple[], integer[][]>
local shapes = {}

local SIDES, HOLE = 12, 0.5

local function stretch(points, size)
  local stretched = {}
  for index, point in ipairs(points) do
    stretched[index] = { point[1] * size[1], point[2] * size[2], point[3] * size[3] }
  end
  return stretched
end

---Sweeps an outline through the third axis: y for a side view { x, z }, z for a plan { x, y }.
local function sweep(corners, depth, side_view)
  local triangles, border = outline.triangulate(corners)
  assert(triangles and border, "an outline must not cross itself")
  local points, faces, count = {}, {}, #corners
  for index, corner in ipairs(corners) do
    local u, v = corner[1], corner[2]
    points[index] = side_view and { u, depth / 2, v } or { u, v, 0 }
    points[index + count] = side_view and { u, -depth / 2, v } or { u, v, depth }
  end
  for _, t in ipairs(triangles) do
    faces[#faces + 1] = { t[3], t[2], t[1] }
    faces[#faces + 1] = { t[1] + count, t[2] + count, t[3] + count }
  end
  for at, a in ipairs(border) do
    local b = border[at % count + 1]
    faces[#faces + 1] = { a, b, b + count, a + count }
  end
  return points, faces
end

---Spins a closed, anticlockwise profile of { radius, z } about z. Flat sides face the axes.
local function spin(profile, part)
  local sides = part.sides or SIDES
  local directions, reach = {}, 0
  for side = 1, sides do
    local angle = (side - 0.5) * 2 * math.pi / sides
    directions[side] = { math.cos(angle), math.sin(angle) }
    reach = math.max(reach, math.abs(math.cos(angle)), math.abs(math.sin(angle)))
  end
  local points, rings, faces = {}, {}, {}
  for level, corner in ipairs(profile) do
    local radius = corner[1] / reach
    rings[level] = {}
    for side, direction in ipairs(directions) do
      if side == 1 or radius > 0 then
        points[#points + 1] = { radius * direction[1], radius * direction[2], corner[2] }
      end
      rings[level][side] = #points
    end
  end
  for level, low in ipairs(rings) do
    local high = rings[level % #rings + 1]
    for side = 1, sides do
      local following = side % sides + 1
      local face = { low[side], low[following], high[following], high[side] }
      if face[3] == face[4] then table.remove(face) end
      if face[1] == face[2] then table.remove(face, 1) end
      if #face > 2 then faces[#faces + 1] = face end
    end
  end
  return stretch(points, part.size), faces
end

-- stylua: ignore
local CORNERS = {
  { -1, -1, -1 }, { 1, -1, -1 }, { 1, 1, -1 }, { -1, 1, -1 },
  { -1, -1, 1 }, { 1, -1, 1 }, { 1, 1, 1 }, { -1, 1, 1 },
}
-- stylua: ignore
local BOX_FACES = {
  { 4, 3, 2, 1 }, { 5, 6, 7, 8 }, { 1, 2, 6, 5 }, { 2, 3, 7, 6 }, { 3, 4, 8, 7 }, { 4, 1, 5, 8 },
}

---Four rings of eight points: the middle two have their corners cut, and the outer two are inset.
local function bevelled_box(size, bevel)
  local x, y, z = size[1] / 2, size[2] / 2, size[3] / 2
  bevel = math.min(bevel, 0.9 * x, 0.9 * y, 0.9 * z)
  local points, faces, bottom, top = {}, {}, {}, {}
  for level, height in ipairs { -z, bevel - z, z - bevel, z } do
    local inset = (level == 1 or level == 4) and 0.7 * bevel or 0
    for corner = 1, 4 do
      local east, north = CORNERS[corner][1], CORNERS[corner][2]
      local on_x = { east * (x - inset), north * (y - bevel), height }
      local on_y = { east * (x - bevel), north * (y - inset), height }
      points[#points + 1] = corner % 2 == 1 and on_x or on_y
      points[#points + 1] = corner % 2 == 1 and on_y or on_x
    end
  end
  for a = 1, 8 do
    local b = a % 8 + 1
    for low = 0, 16, 8 do
      faces[#faces + 1] = { low + a, low + b, low + b + 8, low + a + 8 }
    end
    bottom[a], top[a] = 9 - a, 24 + a
  end
  return points, table.move({ bottom, top }, 1, 2, #faces + 1, faces)
end

function shapes.box(part)
  local size = part.size
  if (part.bevel or 0) > 0 then return bevelled_box(size, part.bevel) end
  return stretch(CORNERS, { size[1] / 2, size[2] / 2, size[3] / 2 }), BOX_FACES
end

function shapes.cylinder(part)
  return spin({ { 0, -0.5 }, { 0.5, -0.5 }, { 0.5, 0.5 }, { 0, 0.5 } }, part)
end

function shapes.cone(part)
  return spin({ { 0, -0.5 }, { 0.5, -0.5 }, { 0, 0.5 } }, part)
end

function shapes.sphere(part)
  local bands = 2 * math.ceil((part.sides or SIDES) / 4)
  local profile = { { 0, -0.5 }, [bands + 1] = { 0, 0.5 } }
  for band = 1, bands - 1 do
    local angle = band * math.pi / bands
    profile[band + 1] = { math.sin(angle) / 2, -math.cos(angle) / 2 }
  end
  return spin(profile, part)
end

function shapes.torus(part)
  local thickness = (1 - (part.hole or HOLE)) / 4
  local profile = {}
  for step = 1, 8 do
    local angle = step * math.pi / 4
    profile[step] = { 0.5 - thickness + thickness * math.cos(angle), math.sin(angle) / 2 }
  end
  return spin(profile, part)
end

function shapes.tube(part)
  local inner = (part.hole or HOLE) / 2
  return spin({ { inner, -0.5 }, { 0.5, -0.5 }, { 0.5, 0.5 }, { inner, 0.5 } }, part)
end

function shapes.ring(part)
  local inner = (part.hole or HOLE) / 2
  return spin({ { inner, -0.5 }, { 0.5, 0 }, { inner, 0.5 } }, part)
end

function shapes.prism(part)
  local x, y, z = part.size[1] / 2, part.size[2] / 2, part.size[3] / 2
  local points, faces = sweep({ { -x, -y }, { x, 0 }, { -x, y } }, 2 * z, false)
  for _, point in ipairs(points) do
    point[3] = point[3] - z
  end
  return points, faces
end

function shapes.wedge(part)
  local x, z = part.size[1] / 2, part.size[3] / 2
  return sweep({ { -x, -z }, { x, -z }, { -x, z } }, part.size[2], true)
end

function shapes.roof(part)
  local x, z = part.size[1] / 2, part.size[3] / 2
  local corners = { { x, -z }, { 0, z }, { -x, -z } }
  local thickness = part.thickness
  if thickness and thickness < z then
    local eave = thickness - z
    corners = { { x, -z }, { x, eave }, { 0, z }, { -x, eave }, { -x, -z }, { 0, z - thickness } }
  end
  return sweep(corners, part.size[2], true)
end

function shapes.extrude(part)
  return sweep(part.outline, part.width or part.height, part.width ~= nil)
end

function shapes.panel(part)
  local y, z = part.size[2] / 2, part.size[3] / 2
  return { { 0, -y, -z }, { 0, y, -z }, { 0, y, z }, { 0, -y, z } }, { { 1, 2, 3, 4 } }
end

---Rings of seven points between two poles, each ring half a step round from the last.
function shapes.rock(part)
  local seed = part.seed or 1
  local function jitter(amount)
    seed = seed * 6364136223846793005 + 1442695040888963407
    return ((seed >> 40) / (1 << 23) - 1) * amount
  end
  local sides, rings = part.sides or 7, 4
  local points, faces = {}, {}
  for ring = 1, rings do
    for side = 1, sides do
      local around = (side + ring / 2 + jitter(0.22)) * 2 * math.pi / sides
      local up = (ring + jitter(0.22)) * math.pi / (rings + 1)
      local radius = 1 + jitter(0.14)
      local out = radius * math.sin(up)
      points[#points + 1] = { out * math.cos(around), out * math.sin(around), -math.cos(up) }
      local a, b = (ring - 1) * sides + side, (ring - 1) * sides + side % sides + 1
      if ring == 1 then faces[#faces + 1] = { rings * sides + 1, b, a } end
      if ring == rings then
        faces[#faces + 1] = { a, b, rings * sides + 2 }
      else
        faces[#faces + 1] = { a, b, a + sides }
        faces[#faces + 1] = { b, b + sides, a + sides }
      end
    end
  end
  points[#points + 1] = { jitter(0.1), jitter(0.1), -0.95 }
  points[#points + 1] = { jitter(0.1), jitter(0.1), 0.95 }
  local bounds = transform.enclose(points)
  for _, point in ipairs(points) do
    for axis, low in ipairs(bounds.min) do
      point[axis] = (point[axis] - low) / (bounds.max[axis] - low) - 0.5
    end
  end
  return stretch(points, part.size), faces
end

return shapes
