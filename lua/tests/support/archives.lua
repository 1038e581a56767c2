-- Small archives, laid out as OpenSimulator lays them out, and imports without a command line.
local archive = require("rezmela.archive")
local core = require("rezmela.core")
local files = require("tests.support.files")
local transfer = require("rezmela.transfer")

local archives = {}

local DECLARATION = '<?xml version="1.0" encoding="utf-16"?>\n'

function archives.save(name, bytes)
  local path = files.scratch() .. "/" .. name
  files.write(path, bytes)
  return path
end

-- Takes { name, bytes } pairs.
function archives.pack(members)
  local writer <close> = archive.writer()
  for _, member in ipairs(members) do
    writer:begin(member[1], #member[2])
    writer:write(member[2])
  end
  return writer:finish()
end

function archives.manifest(size)
  local info = "<region_info><size_in_meters>" .. size .. "</size_in_meters></region_info>"
  return DECLARATION .. '<archive major_version="0" minor_version="8">' .. info .. "</archive>"
end

function archives.heights(height, points)
  return string.pack("<f", height):rep(points or 256 * 256)
end

function archives.uuid(number)
  return ("00000000-0000-0000-0000-%012d"):format(number)
end

local function vector(name, values)
  local axes = {}
  for index, value in ipairs(values) do
    local axis = ("XYZW"):sub(index, index)
    axes[index] = ("<%s>%s</%s>"):format(axis, value, axis)
  end
  return ("<%s>%s</%s>"):format(name, table.concat(axes), name)
end

local function part(given)
  return table.concat {
    "<SceneObjectPart><UUID><UUID>" .. archives.uuid(given.id or 0) .. "</UUID></UUID>",
    "<Name>" .. (given.name or "Primitive") .. "</Name>",
    vector("GroupPosition", given.pos or { 0, 0, 0 }),
    vector("OffsetPosition", given.offset or { 0, 0, 0 }),
    vector("RotationOffset", given.rot or { 0, 0, 0, 1 }),
    vector("Scale", given.size or { 1, 1, 1 }),
    "<Shape>" .. (given.shape or "") .. "</Shape>",
    given.more or "",
    "</SceneObjectPart>",
  }
end

-- The member for a linkset. The first part is its root.
function archives.object(root, ...)
  local others = {}
  for index, child in ipairs { ... } do
    others[index] = part(child)
  end
  local xml = "<SceneObjectGroup>%s<OtherParts>%s</OtherParts></SceneObjectGroup>"
  return { ("objects/%d.xml"):format(root.id or 0), xml:format(part(root), table.concat(others)) }
end

-- The member of a notecard, and the XML by which a part holds it.
function archives.notecard(id, name, text)
  local envelope =
    "Linden text version 2\n{\nLLEmbeddedItems version 1\n{\ncount 0\n}\nText length %d\n%s}"
  local item = "<Name>%s</Name><Type>7</Type><AssetID><UUID>%s</UUID></AssetID>"
  local held = "<TaskInventory><TaskInventoryItem>%s</TaskInventoryItem></TaskInventory>"
  return { ("assets/%s_notecard.txt"):format(archives.uuid(id)), envelope:format(#text, text) },
    held:format(item:format(name, archives.uuid(id)))
end

-- The path of a 256 m region with land at 30 m, water at 25 m, one parcel, and these members.
function archives.farm(...)
  local water = "<RegionSettings><Terrain><WaterHeight>25</WaterHeight></Terrain></RegionSettings>"
  local bitmap = core.system.base64(("\255"):rep(512))
  return archives.save(
    "farm.oar",
    archives.pack {
      { "archive.xml", archives.manifest("256,256") },
      { "terrains/Farm.r32", archives.heights(30) },
      { "settings/Farm.xml", DECLARATION .. water },
      {
        "landdata/1.xml",
        "<LandData><Name>Pré</Name><Bitmap>" .. bitmap .. "</Bitmap></LandData>",
      },
      ...,
    }
  )
end

local function apply(direction, world, path, args)
  local said = {}
  args = args or {}
  args.dir, args.file = "DIR", path
  local ok, message = transfer.apply(direction, getmetatable(world).engine, args, function(text)
    said[#said + 1] = text
  end)
  return ok and table.concat(said, "\n"), message
end

-- These return what the command would print, or nil and why it failed.
function archives.import(world, path, args)
  return apply("import", world, path, args)
end

function archives.export(world, path, args)
  return apply("export", world, path, args)
end

return archives
