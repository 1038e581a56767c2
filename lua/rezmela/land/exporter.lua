---Writes the land as a terrain file. The file shows the land as it was when the export began.
local blob = require("rezmela.formats.terrain.blob")
local core = require("rezmela.core")
local file_options = require("rezmela.land.file_options")
local formats = require("rezmela.formats.terrain")
local samples = require("rezmela.land.samples")

local exporter = {}

---@class rezmela.ExportOptions
---@field bits? 8|16 Of a PNG. Default 16.
---@field range? number[] The heights of a PNG's black and white.
---@field clamp? boolean Whether heights that the format cannot hold are cut off at its limits.
---@field size? integer[] With `tile`: the width and depth of a larger map.
---@field tile? integer[] The column and row at which the region lies in that map.
---@field progress? fun(fraction: number) May yield.

local OPTIONS = { "bits", "range", "clamp", "size", "tile", "progress" }

---Reads a larger map or starts one at height 0, and lays the region on it.
local function as_tile(map, format, options, existing)
  if not (options.tile and options.size) then
    return nil, "saving a tile needs both the tile and the size of the whole map"
  end
  local width, depth = map:size()
  local x, y = options.tile[1] * width, options.tile[2] * depth
  local whole_width, whole_depth = table.unpack(options.size)
  if x + width > whole_width or y + depth > whole_depth then
    return nil, ("that tile lies outside a map of %d x %d"):format(whole_width, whole_depth)
  end
  local source, whole, message
  if existing then
    source, message = format.read(existing, { size = options.size })
    if source and (source.width ~= whole_width or source.depth ~= whole_depth) then
      message = ("has %d x %d points"):format(source.width, source.depth)
    elseif source then
      whole, message = samples.read(source)
    end
    if not whole then return nil, "the existing file " .. message end
  end
  whole = whole or core.terrain.new(whole_width, whole_depth)
  whole:paste(map, x, y)
  return whole
end

---@param map rezmela.Heightmap
---@param name string
---@param options rezmela.ExportOptions
---@param put fun(piece: string): any, string? Takes the file's bytes in order, or fails.
---@param existing? string The file into which a tile goes.
---@return true? ok
---@return string? message
function exporter.file(map, name, options, put, existing)
  local ok, message = file_options.check(options, OPTIONS)
  if not ok then return nil, message end
  local format = formats.find(name)
  if not (format and format.write) then return nil, "terrain is written as " .. formats.WRITTEN end
  if (options.bits or options.range) and not name:lower():find("png$") then
    return nil, "only a PNG takes bits or a range"
  end
  local whole
  if options.tile or options.size then
    whole, message = as_tile(map, format, options, existing)
    if not whole then return nil, message end
  end
  local snapshot <close> = whole or map:clone()
  local pieces, refusal = format.write(samples.relief(snapshot, options.progress), options)
  if not pieces then return nil, refusal end
  for piece in pieces do
    ok, message = put(piece)
    if not ok then return nil, message end
  end
  return true
end

---@param map rezmela.Heightmap
---@param form? string
---@return integer? revision
---@return string blob_or_message
function exporter.blob(map, form)
  return blob.write(samples.relief(map), form)
end

return exporter
