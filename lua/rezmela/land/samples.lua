---Moves heights between heightmaps and file formats, one band of rows at a time.
local core = require("rezmela.core")
local grid = require("rezmela.formats.terrain.grid")

local samples = {}

local BAND = core.terrain.TILE

---Returns the southern and northern edges of each band, in the order of a file's rows.
local function bands(depth, north_first)
  local count, done = (depth - 1) // BAND + 1, 0
  return function()
    done = done + 1
    if done > count then return nil end
    local south = (north_first and count - done or done - 1) * BAND
    return south, math.min(south + BAND, depth), done / count
  end
end

local function layout_of(encoding, width, rows)
  local sample_size = encoding.sample_size or grid.SAMPLE_SIZES[encoding.kind]
  local row_size = encoding.row_size or width * sample_size
  return {
    kind = encoding.kind,
    scale = encoding.scale,
    offset = encoding.offset,
    start = encoding.north_first and (rows - 1) * row_size or 0,
    x_stride = sample_size,
    y_stride = encoding.north_first and -row_size or row_size,
  }
end

---Finds the first point of a band that a heightmap refuses, for a message.
local function find_bad_point(layout, width, rows, bytes)
  local probe <close> = core.terrain.new(width, 1)
  local start = layout.start
  for y = 0, rows - 1 do
    layout.start = start + y * layout.y_stride
    local good, bad = 0, not probe:put_samples(layout, 0, 0, width, 1, bytes) and width
    while bad and bad - good > 1 do
      local middle = (good + bad) // 2
      local fine = probe:put_samples(layout, 0, 0, middle, 1, bytes)
      good, bad = fine and middle or good, fine and bad or middle
    end
    if bad then return good, y end
  end
end

---@param source rezmela.Grid
---@param progress? fun(fraction: number)
---@return rezmela.Heightmap? map
---@return string? message
function samples.read(source, progress)
  local map <close> = core.terrain.new(source.width, source.depth)
  for south, north, fraction in bands(source.depth, source.north_first) do
    local bytes, message = source.read(north - south)
    if not bytes then return nil, message end
    local layout = layout_of(source, source.width, north - south)
    local ok, cause = map:put_samples(layout, 0, south, source.width, north, bytes)
    if not ok then
      local x, y = find_bad_point(layout, source.width, north - south, bytes)
      return nil, ("has a bad height at (%d, %d): %s"):format(x, south + y, cause)
    end
    if progress then progress(fraction) end
  end
  return map:clone()
end

---@param map rezmela.Heightmap Must not change while the relief is in use.
---@param progress? fun(fraction: number)
---@return rezmela.Relief
function samples.relief(map, progress)
  local width, depth = map:size()
  local min, max = map:summary()
  local relief = { width = width, depth = depth, min = min, max = max }

  function relief.bands(encoding)
    local next_band = bands(depth, encoding.north_first)
    return function()
      local south, north, fraction = next_band()
      if not south then return nil end
      if progress then
        progress(fraction --[[@as number]])
      end
      return map:get_samples(layout_of(encoding, width, north - south), 0, south, width, north)
    end
  end

  function relief.rows(encoding)
    local pieces = {}
    for piece in relief.bands(encoding) do
      pieces[#pieces + 1] = piece
    end
    return pieces
  end

  return relief
end

return samples
