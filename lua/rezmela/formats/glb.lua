---Checks and measures a binary glTF model that a builder has brought.
local container = require("rezmela.formats.glb.container")
local document = require("rezmela.formats.glb.document")
local scene = require("rezmela.formats.glb.scene")

local list, refuse = document.list, document.refuse

---@class rezmela.GlbInfo
---@field bounds rezmela.Bounds In world axes.
---@field parts string[] The named nodes; a part's link number is its index plus 1.
---@field clips string[] The named animations.
---@field warnings string[]
---@field suggested_scale? number A power of ten that would correct an absurd size.

local glb = {}

glb.MAX_BYTES = 32 * 1024 * 1024
local SMALLEST, LARGEST = 0.05, 100

---What the viewer can show, besides every extension of materials.
local SUPPORTED = {
  EXT_mesh_gpu_instancing = true,
  EXT_meshopt_compression = true,
  EXT_texture_avif = true,
  EXT_texture_webp = true,
  KHR_draco_mesh_compression = true,
  KHR_lights_punctual = true,
  KHR_mesh_quantization = true,
  KHR_meshopt_compression = true,
  KHR_texture_transform = true,
}

local function quoted(text)
  return '"' .. tostring(text):sub(1, 200):gsub("[%c\128-\255]", "?") .. '"'
end

local function is_external(uri)
  return uri ~= nil and not (type(uri) == "string" and uri:find("^data:"))
end

local function check_extensions(root)
  for _, name in ipairs(list(root, "extensionsRequired", "string")) do
    if not SUPPORTED[name] and not name:find("^KHR_materials_") then
      refuse("needs the glTF extension %s; export it without that", quoted(name))
    end
  end
end

local function check_buffers(root, binary)
  for index, buffer in ipairs(list(root, "buffers")) do
    if is_external(buffer.uri) then
      refuse("keeps its data in another file, %s; export it as one .glb", quoted(buffer.uri))
    end
    local in_chunk = index == 1 and not buffer.uri and not buffer.extensions
    if in_chunk and document.bytes(buffer, "byteLength") > #binary then
      document.damaged("its binary data is cut short")
    end
  end
  for index, view in ipairs(list(root, "bufferViews")) do
    local available = document.bytes(document.entry(root, "buffers", view.buffer), "byteLength")
    if document.bytes(view, "byteOffset") + document.bytes(view, "byteLength") > available then
      document.damaged("buffer view %d lies outside its buffer", index - 1)
    end
  end
end

local function warn_of_size(info, file)
  local min, max = info.bounds.min, info.bounds.max
  local size = math.max(max[1] - min[1], max[2] - min[2], max[3] - min[3])
  if size < 1e-30 then refuse("has no size: all its points are in one place") end
  if size >= SMALLEST and size <= LARGEST then return end
  local scale = 10 ^ -math.floor(math.log(size / 0.5, 10))
  -- No unit in use is smaller than the millimetre.
  if size / 1000 <= LARGEST then scale = math.max(scale, 1 / 1000) end
  info.suggested_scale = scale
  local millimetres = math.floor(size * 1000 + 0.5)
  local found = size > 1 and ("%.0f m"):format(size)
    or millimetres > 0 and ("only %d mm"):format(millimetres)
    or "under 1 mm"
  local cure = scale > 1 and ("%.0f times larger"):format(scale)
    or ("%.0f times smaller"):format(1 / scale)
  table.insert(
    info.warnings,
    ("%s: is %s across; if that is a mistake of units, make it %s"):format(file, found, cure)
  )
end

local function examine(root, binary, file)
  check_extensions(root)
  check_buffers(root, binary)
  local info = { clips = {}, warnings = {} }
  info.bounds, info.parts = scene.measure(root, binary)
  for _, animation in ipairs(list(root, "animations")) do
    if type(animation.name) == "string" then table.insert(info.clips, animation.name) end
  end
  for _, image in ipairs(list(root, "images")) do
    if is_external(image.uri) then
      local warning = "%s: the image %s is not inside the file, so the model is shown without it"
      table.insert(info.warnings, warning:format(file, quoted(image.uri)))
    end
  end
  warn_of_size(info, file)
  return info
end

---Calls `work` with the file's JSON and binary data, and turns a refusal into `nil, cause`.
local function open(bytes, work, ...)
  if #bytes > glb.MAX_BYTES then
    return nil, ("has %d bytes, and the limit is %d MiB"):format(#bytes, glb.MAX_BYTES >> 20)
  end
  local root, binary = container.unpack(bytes)
  if not root then return nil, binary end
  local ok, result = pcall(work, root, binary, ...)
  if ok then return result end
  if type(result) ~= "table" then error(result, 0) end
  return nil, result.cause
end

---@param bytes string
---@param file string Names the file in messages.
---@return rezmela.GlbInfo? info
---@return string? message
function glb.inspect(bytes, file)
  local info, cause = open(bytes, examine, file)
  if not info then return nil, ("%s: %s"):format(file, cause) end
  return info
end

local function wrap_scene(root, binary, factor)
  local shown, nodes = document.scene(root), list(root, "nodes")
  nodes[#nodes + 1] = { scale = { factor, factor, factor }, children = shown.nodes }
  shown.nodes = { #nodes - 1 }
  -- Another scene could not keep roots that now have a parent.
  root.nodes, root.scenes, root.scene = nodes, { shown }, 0
  return container.pack(root, binary)
end

---Returns the file with its scene under a new root that scales it.
---@param bytes string
---@param factor number
---@return string? bytes
---@return string? message
function glb.scaled(bytes, factor)
  if not (factor >= 1e-9 and factor <= 1e9) then
    return nil, ("a scale must be from 1e-9 to 1e9, got %s"):format(factor)
  end
  local scaled, cause = open(bytes, wrap_scene, factor)
  if not scaled then return nil, "the model " .. cause end
  return scaled
end

return glb
