---Takes the meshes and materials of another .glb file into a writer, so that its scene can be
---placed there any number of times. Animations, cameras and lights are left behind.
local container = require("rezmela.formats.glb.container")
local document = require("rezmela.formats.glb.document")

local list = document.list

local SHARED =
  { "bufferViews", "accessors", "images", "samplers", "textures", "materials", "meshes" }

---The list into which a number under each key points, wherever the key is found.
local REFERENCES = {
  bufferView = "bufferViews",
  source = "images",
  sampler = "samplers",
  index = "textures",
  material = "materials",
  indices = "accessors",
}
local DROPPED = { KHR_lights_punctual = true, KHR_materials_variants = true, extras = true }

---One white pixel, in place of an image that lies outside the file.
local WHITE = "data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4Dw"
  .. "ABAQEAsTj2FAAAAABJRU5ErkJggg=="

local function renumber(value, first)
  for key, field in pairs(value) do
    if DROPPED[key] then
      value[key] = nil
    elseif type(field) == "table" then
      renumber(field, first)
    elseif REFERENCES[key] then
      value[key] = field + first[REFERENCES[key]]
    end
  end
  if value.buffer == 0 then
    value.byteOffset = (value.byteOffset or 0) + first.byte
  elseif value.buffer then
    value.buffer = value.buffer + first.buffers - 1
  end
end

local function renumber_attributes(mesh, first)
  for _, primitive in ipairs(list(mesh, "primitives")) do
    for _, set in ipairs { primitive.attributes, table.unpack(list(primitive, "targets")) } do
      for name, accessor in pairs(set) do
        set[name] = accessor + first.accessors
      end
    end
  end
end

---Copies the scene's nodes, which cannot be shared, and returns those that have no parent.
local function place(writer, root, first)
  local copies, order, roots = {}, {}, {}
  for at, index in ipairs(list(document.scene(root), "nodes", "number")) do
    order[at] = { index = index, siblings = roots }
  end
  for _, visit in ipairs(order) do
    local node = document.entry(root, "nodes", visit.index)
    local copy = { mesh = node.mesh and node.mesh + first.meshes }
    for _, key in ipairs { "name", "matrix", "translation", "rotation", "scale", "weights" } do
      copy[key] = node[key]
    end
    for _, child in ipairs(list(node, "children", "number")) do
      copy.children = copy.children or {}
      order[#order + 1] = { index = child, siblings = copy.children }
    end
    copies[visit.index], visit.copy, visit.skin = writer:append("nodes", copy), copy, node.skin
    table.insert(visit.siblings, copies[visit.index])
  end
  for _, visit in ipairs(order) do
    if visit.skin then
      local skin, joints = document.entry(root, "skins", visit.skin), {}
      for _, joint in ipairs(list(skin, "joints", "number")) do
        joints[#joints + 1] = copies[joint]
      end
      local matrices = skin.inverseBindMatrices and skin.inverseBindMatrices + first.accessors
      visit.copy.skin = writer:append("skins", { joints = joints, inverseBindMatrices = matrices })
    end
  end
  return roots
end

local function prepare(root, first)
  for _, name in ipairs(SHARED) do
    renumber(list(root, name), first)
  end
  for _, mesh in ipairs(list(root, "meshes")) do
    renumber_attributes(mesh, first)
  end
  for _, image in ipairs(list(root, "images")) do
    if image.uri and not image.uri:find("^data:") then
      image.uri, image.mimeType = WHITE, nil
    end
  end
  list(root, "extensionsUsed", "string")
  list(root, "extensionsRequired", "string")
end

---@param writer rezmela.GlbWriter
---@param bytes string A file that has passed `glb.inspect`.
---@return (fun(): integer[])? place Adds one copy and returns its nodes. Nil for a damaged file.
return function(writer, bytes)
  local root, binary = container.unpack(bytes)
  if not root then return nil end
  local buffers = list(root, "buffers")
  local inline = buffers[1] and buffers[1].uri and buffers[1].uri:match(";base64,(.*)")
  binary = inline and require("rezmela.core").system.unbase64(inline) or binary
  local first = { byte = writer:store(binary), buffers = writer:count("buffers") }
  for _, name in ipairs(SHARED) do
    first[name] = writer:count(name)
  end
  if not pcall(prepare, root, first) then return nil end

  for index = 2, #buffers do
    writer:append("buffers", buffers[index])
  end
  for _, name in ipairs(SHARED) do
    for _, entry in ipairs(list(root, name)) do
      writer:append(name, entry)
    end
  end
  for _, need in ipairs { "extensionsUsed", "extensionsRequired" } do
    for _, name in ipairs(list(root, need, "string")) do
      if not DROPPED[name] then writer:declare(need, name) end
    end
  end
  return function()
    return place(writer, root, first)
  end
end
