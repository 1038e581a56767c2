---Writes one region as an archive of version 0.8.
local archive = require("rezmela.archive")
local linkset = require("rezmela.formats.oar.linkset")
local parcel = require("rezmela.formats.oar.parcel")
local xml = require("rezmela.formats.oar.xml")

local DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
local FLOAT = { kind = "float32" }
local PIECE = 64 << 10

---Short and plain, so that any tar reads it and it is harmless if somebody unpacks the archive.
local function member_name(name)
  return (name:gsub("[^A-Za-z0-9 _-]", "_"):sub(1, 32))
end

---OpenSimulator steps over one node after each value in these files, so it needs the line ends.
local function spaced(text)
  return DECLARATION .. text:gsub("><", ">\n<")
end

local function manifest(region)
  return xml.write {
    'archive major_version="0" minor_version="8"',
    { "assets_included", "False" },
    { "region_info", { "size_in_meters", ("%d,%d"):format(region.width, region.depth) } },
  }
end

local function settings(region)
  -- OpenSimulator's reader expects these sections in this order, and none of them empty.
  return xml.write {
    "RegionSettings",
    { "General", { "AllowDamage", "False" } },
    { "GroundTextures", { "ElevationLowSW", 10 } },
    { "Terrain", { "WaterHeight", region.water } },
  }
end

---@param path string
---@param region rezmela.oar.Region Its linksets have uuids, and its parcels areas.
---@param relief rezmela.Relief
---@param progress rezmela.formats.Progress
---@return true? ok
---@return string? message
return function(path, region, relief, progress)
  local writer <close>, message = archive.writer(path)
  if not writer then return nil, message end
  local function add(name, bytes)
    writer:begin(name, #bytes)
    writer:write(bytes)
  end
  local name = member_name(region.name)
  add("archive.xml", spaced(manifest(region)))
  add(("settings/%s.xml"):format(name), spaced(settings(region)))

  local size = 4 * region.width * region.depth
  local total, done = size // PIECE + #region.parcels + #region.linksets, 0
  local function advance()
    done = done + 1
    progress(done / total)
  end
  for number, each in ipairs(region.parcels) do
    local uuid = xml.uuid_for(("%s/%d/%s"):format(region.name, number, each.name))
    add(("landdata/%s.xml"):format(uuid), DECLARATION .. parcel.write(each, number, uuid))
    advance()
  end
  writer:begin(("terrains/%s.r32"):format(name), size)
  for band in relief.bands(FLOAT) do
    for at = 1, #band, PIECE do
      writer:write(band:sub(at, at + PIECE - 1))
      advance()
    end
  end
  for _, each in ipairs(region.linksets) do
    local place = ("%03.0f-%03.0f-%03.0f"):format(each.pos:unpack())
    local member = ("objects/%s_%s__%s.xml"):format(member_name(each.name), place, each.uuid)
    add(member, linkset.write(each))
    advance()
  end
  return writer:finish()
end
