---Copied land as bytes: a header with the area, then a record for each of its tiles, rows south
---first. Scenes keep these bytes, so the layout is fixed.
local areas = require("rezmela.land.areas")
local core = require("rezmela.core")
local file_options = require("rezmela.land.file_options")

local clip = {}

local TILE = core.terrain.TILE
local SIGNATURE = "RZLAND1\n"
local DAMAGED = "the copied land is cut short or damaged"
local HEADER = "<c8I2I2I2I2"

---@param stored rezmela.StoredMap
---@param corners? number[]
---@return string? bytes
---@return string? message
function clip.copy(stored, corners)
  local width, depth = stored.map:size()
  local area, message = areas.snap(corners or { 0, 0, width, depth }, 1, width, depth)
  if not area then return nil, message end
  local x0, y0, x1, y1 = table.unpack(area)
  -- The store already has the records of the whole land.
  local whole = x1 - x0 == width and y1 - y0 == depth
  local part <close> = core.terrain.new(x1 - x0, y1 - y0)
  if whole then
    stored:flush()
  else
    part:paste(stored.map, -x0, -y0)
  end
  local pieces = { HEADER:pack(SIGNATURE, x0, y0, x1, y1) }
  for row = 0, (y1 - y0 - 1) // TILE do
    for column = 0, (x1 - x0 - 1) // TILE do
      local record = whole and stored:record(column, row) or part:save_tile(column, row)
      pieces[#pieces + 1] = ("<s2"):pack(record)
    end
  end
  return table.concat(pieces)
end

---Whether the header of copied land lets it be pasted into a region of that size.
---@param bytes string
---@param width integer
---@param depth integer
---@return true? ok
---@return string? message
function clip.fits(bytes, width, depth)
  if bytes:sub(1, #SIGNATURE) ~= SIGNATURE then return nil, "these bytes are not copied land" end
  if #bytes < HEADER:packsize() then return nil, DAMAGED end
  local _, x0, y0, x1, y1 = HEADER:unpack(bytes)
  if x0 >= x1 or y0 >= y1 then return nil, DAMAGED end
  if x1 <= width and y1 <= depth then return true end
  local text = "the copied land reaches (%d, %d), beyond this %d x %d m region"
  return nil, text:format(x1, y1, width, depth)
end

---@param stored rezmela.StoredMap
---@param bytes string
---@param progress? fun(fraction: number)
---@return true? ok
---@return string? message
function clip.paste(stored, bytes, progress)
  local width, depth = stored.map:size()
  local fits, why = clip.fits(bytes, width, depth)
  if not fits then return nil, why end
  local _, x0, y0, x1, y1, at = HEADER:unpack(bytes)
  local part <close> = core.terrain.new(x1 - x0, y1 - y0)
  local rows = (y1 - y0 - 1) // TILE + 1
  for row = 0, rows - 1 do
    for column = 0, (x1 - x0 - 1) // TILE do
      local size = at < #bytes and ("<I2"):unpack(bytes, at) or 0
      if not part:load_tile(column, row, bytes:sub(at + 2, at + 1 + size)) then
        return nil, DAMAGED
      end
      at = at + 2 + size
    end
    if progress then progress((row + 1) / rows / 2) end
  end
  if at ~= #bytes + 1 then return nil, DAMAGED end

  if x1 - x0 < width or y1 - y0 < depth then return stored.map:paste(part, x0, y0) end
  stored:adopt(part:clone(), false, file_options.stretch(progress, 0.5, 1))
  return true
end

return clip
