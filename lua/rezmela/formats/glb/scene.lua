---Measures the scene of a glTF file from its accessors' bounds, so nothing need be decompressed.
local document = require("rezmela.formats.glb.document")
local transform = require("rezmela.formats.mesh.transform")

local entry, list, numbers = document.entry, document.list, document.numbers

local scene = {}

local Z_UP = { 1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0 }
local FLOAT = 5126
---The stored value that means 1, for each type of normalized component.
local UNITS = { [5120] = 127, [5121] = 255, [5122] = 32767, [5123] = 65535 }

local function from_columns(m)
  return { m[1], m[5], m[9], m[13], m[2], m[6], m[10], m[14], m[3], m[7], m[11], m[15] }
end

local function own_transform(node)
  local matrix = numbers(node, "matrix", 16)
  if matrix then return from_columns(matrix) end
  local pos, rot = numbers(node, "translation", 3), numbers(node, "rotation", 4)
  return transform.new(pos, rot, numbers(node, "scale", 3))
end

---Returns the scene's nodes, parents first, and the transform of each to world axes.
local function walk(root)
  local nodes, placements, pending = {}, {}, {}
  local function queue(indices, outer)
    for at = #indices, 1, -1 do
      pending[#pending + 1] = { indices[at], outer }
    end
  end
  queue(list(document.scene(root), "nodes", "number"), Z_UP)
  while #pending > 0 do
    local index, outer = table.unpack(table.remove(pending))
    local node = entry(root, "nodes", index)
    if placements[node] then document.damaged("node %s is in the scene twice", index) end
    nodes[#nodes + 1], placements[node] = node, transform.combine(outer, own_transform(node))
    queue(list(node, "children", "number"), placements[node])
  end
  return nodes, placements
end

---A skinned mesh follows its joints, not its node. At rest every joint gives the same transform.
---Returns nil if the matrices are compressed.
local function rest_pose(root, binary, skin, placements)
  local joint = placements[entry(root, "nodes", list(skin, "joints", "number")[1])]
  if not joint or not skin.inverseBindMatrices then return joint end
  local accessor = entry(root, "accessors", skin.inverseBindMatrices)
  local view = accessor.bufferView and entry(root, "bufferViews", accessor.bufferView)
  if not view or view.buffer ~= 0 or view.extensions or accessor.componentType ~= FLOAT then
    return nil
  end
  local offset = document.bytes(view, "byteOffset") + document.bytes(accessor, "byteOffset")
  if offset + 64 > #binary then return nil end
  local inverse = { string.unpack("<" .. ("f"):rep(16), binary, offset + 1) }
  return transform.combine(joint, from_columns(inverse))
end

local function limit(accessor, key)
  local corner = numbers(accessor, key, 3) or document.damaged("a mesh does not state its size")
  local unit = accessor.normalized and UNITS[accessor.componentType] or 1
  return { corner[1] / unit, corner[2] / unit, corner[3] / unit }
end

local function mesh_bounds(root, mesh)
  local bounds
  for _, primitive in ipairs(list(mesh, "primitives")) do
    if type(primitive.attributes) == "table" and primitive.attributes.POSITION then
      local accessor = entry(root, "accessors", primitive.attributes.POSITION)
      bounds = transform.enclose({ limit(accessor, "min"), limit(accessor, "max") }, bounds)
    end
  end
  return bounds or false
end

local function corners(box, placement)
  local points = {}
  for corner = 0, 7 do
    local point = {}
    for axis = 1, 3 do
      point[axis] = (corner >> (axis - 1) & 1 == 0 and box.min or box.max)[axis]
    end
    point = transform.apply(placement, point)
    local finite = math.abs(point[1]) + math.abs(point[2]) + math.abs(point[3]) < 1e30
    if not finite then document.damaged("its size is not a finite number") end
    points[corner + 1] = point
  end
  return points
end

---@param root table
---@param binary string
---@return rezmela.Bounds bounds In world axes.
---@return string[] names Of the nodes, parents first, without repeats.
function scene.measure(root, binary)
  local nodes, placements = walk(root)
  local bounds, boxes, names, named = nil, {}, {}, { [""] = true }
  for _, node in ipairs(nodes) do
    if type(node.name) == "string" and not named[node.name] then
      names[#names + 1], named[node.name] = node.name, true
    end
    local mesh = node.mesh and entry(root, "meshes", node.mesh)
    if mesh and boxes[mesh] == nil then boxes[mesh] = mesh_bounds(root, mesh) end
    if boxes[mesh] then
      local skin = node.skin and entry(root, "skins", node.skin)
      local placement = skin and rest_pose(root, binary, skin, placements) or placements[node]
      bounds = transform.enclose(corners(boxes[mesh], placement), bounds)
    end
  end
  return bounds or document.refuse("has no mesh in its scene"), names
end

return scene
