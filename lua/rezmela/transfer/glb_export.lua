---Writes the land, the water and every stored object as one .glb file.
local Runtime = require("rezmela.script.runtime")
local Writer = require("rezmela.formats.glb.writer")
local embed = require("rezmela.formats.glb.embed")
local files = require("rezmela.files")
local job = require("rezmela.transfer.job")
local landscape = require("rezmela.formats.glb.landscape")
local mesh = require("rezmela.formats.mesh")
local prims = require("rezmela.formats.model.prims")
local rotation = require("rezmela.core").rotation
local standing = require("rezmela.transfer.standing")

---@class rezmela.GlbExport
---@field writer rezmela.GlbWriter
---@field meshes table<string, integer> By shape and colour.
---@field models table<rezmela.LibraryObject, (fun(): integer[])|false>
local Export = {}
Export.__index = Export

---@param shape table One of an item's Shapes.
---@return integer node
function Export:shape(shape)
  local key = shape.shape .. shape.color
  self.meshes[key] = self.meshes[key]
    or self.writer:mesh(mesh.build { prims.to_primitive(shape.shape, shape.color) })
  return self.writer:node {
    name = shape.name,
    mesh = self.meshes[key],
    pos = { shape.pos:unpack() },
    rot = { rotation.from_euler(shape.rot:unpack()) },
    scale = { shape.size:unpack() },
  }
end

---@param object rezmela.LibraryObject
---@return integer[] nodes
function Export:model(object)
  if self.models[object] == nil then
    local bytes = object:to_glb()
    self.models[object] = bytes and embed(self.writer, bytes) or false
  end
  local place = self.models[object]
  return place and place() or {}
end

---@param item rezmela.ItemRecord
---@return integer? node Nil if it has nothing to show.
function Export:item(item)
  local children = item.object and self:model(item.object) or {}
  for _, shape in ipairs((item.props or {}).Shapes or {}) do
    children[#children + 1] = self:shape(shape)
  end
  if not children[1] then return nil end
  local scale, x, y, z, qx, qy, qz, qw = item.handle.scale, Runtime.pose(item.handle)
  return self.writer:node {
    name = item.name,
    pos = { x, y, z },
    rot = { qx, qy, qz, qw },
    scale = { scale, scale, scale },
    children = children,
  }
end

---@param engine rezmela.Engine
---@param args table
---@param print fun(text: string)
---@return true? ok
---@return string? message
return function(engine, args, print)
  local writer, water = Writer.new(), engine.world.water
  local export = setmetatable({ writer = writer, meshes = {}, models = {} }, Export)
  local progress = job.progress(engine, print, "Writing the model")
  local map <close> = engine.land:snapshot()
  local patches = {}
  for surface, share in landscape.land(map, water) do
    patches[#patches + 1] = writer:node { mesh = writer:mesh { surface } }
    progress(share / 2)
  end
  local roots = {
    writer:node { name = "Land", children = patches },
    writer:node { name = "Water", mesh = writer:mesh { landscape.water(map, water) } },
  }
  local items, absent, count = standing.items(engine), job.tally(), 0
  for index, item in ipairs(items) do
    if item.handle.exists and (item.props or {}).Visible ~= false then
      local node = export:item(item)
      roots[#roots + 1], count = node, count + (node and 1 or 0)
      if not node then absent:add(item.name) end
    end
    progress((1 + index / #items) / 2)
  end
  local ok, message = files.write(args.file, writer:finish(roots))
  if not ok then return nil, message end
  local text = "Wrote the land (a point every %d m), water and %s to %s."
  print(text:format(landscape.step(map), job.count(count, "object"), args.file))
  job.mention(print, "Left out, as they have no model: %s.", absent:names())
  return true
end
