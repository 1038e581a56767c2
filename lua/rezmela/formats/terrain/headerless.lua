---The formats that are samples and nothing else: .r32 and Linden Lab's .raw.
local grid = require("rezmela.formats.terrain.grid")

local headerless = { r32 = { piecewise = true }, raw = { piecewise = true } }

local R32 = { kind = "float32", white = 1 }
local RAW = { kind = "ll_raw", scale = 1 / 128, north_first = true }

---The file does not tell its shape. It has the one given, else the region's, else a square.
local function shape(points, options)
  if options.size then
    local width, depth = math.floor(options.size[1]), math.floor(options.size[2])
    if width * depth == points then return { width = width, depth = depth } end
    return nil,
      ("has %d points, and %d x %d would be %d"):format(points, width, depth, width * depth)
  end
  local width, depth = table.unpack(options.likely_size or { 0, 0 })
  if width * depth == points then return { width = width, depth = depth } end
  local side = math.floor(math.sqrt(points))
  if side * side == points then return { width = side, depth = side } end
  local text = "has %d points, which is neither the region's %d x %d nor a square: "
    .. "it is cut short, or its size must be given"
  return nil, text:format(points, width, depth)
end

local function read(encoding, what, bytes, options)
  local size = grid.SAMPLE_SIZES[encoding.kind]
  if #bytes % size ~= 0 then
    local text = "has %d bytes, and %s has %d for each point: it is cut short or of another format"
    return nil, text:format(#bytes, what, size)
  end
  local fields, message = shape(#bytes // size, options)
  if not fields then return nil, message end
  for key, value in pairs(encoding) do
    fields[key] = value
  end
  return grid.over(fields, bytes, 0)
end

---@param bytes string|rezmela.FileView
---@param options { size?: integer[], likely_size?: integer[] }
---@return rezmela.Grid? grid
---@return string? message
function headerless.r32.read(bytes, options)
  return read(R32, "an .r32 file", bytes, options)
end

---@param bytes string|rezmela.FileView
---@param options { size?: integer[], likely_size?: integer[] }
---@return rezmela.Grid? grid
---@return string? message
function headerless.raw.read(bytes, options)
  return read(RAW, "a Linden Lab .raw file", bytes, options)
end

---@param relief rezmela.Relief
---@return rezmela.Pieces
function headerless.r32.write(relief)
  return relief.bands(R32)
end

---@param relief rezmela.Relief
---@param options { clamp?: boolean }
---@return rezmela.Pieces? pieces
---@return string? message
function headerless.raw.write(relief, options)
  local ok, message = grid.check_heights(relief, 0, 508.01, "a .raw file", options.clamp)
  if not ok then return nil, message end
  return relief.bands(RAW)
end

return headerless
