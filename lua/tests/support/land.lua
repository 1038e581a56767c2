-- Land on a real store, for the specs.
local Land = require("rezmela.land")
local core = require("rezmela.core")
local files = require("tests.support.files")

local Site = {}
Site.__index = Site

function Site:open(options)
  self.store = assert(core.store.open(self.path))
  local land, message = Land.open(self.store, options)
  if not land then
    self.store:close()
    return nil, message
  end
  self.land, self.terrain, self.parcels = land, land.terrain, land.parcels
  self.options = { width = options.width, depth = options.depth }
  return self
end

-- Ends a frame as the world does, and returns the changed areas.
function Site:frame()
  local changes = self.land:stage()
  assert(self.store:commit())
  return changes
end

-- Drops whatever no frame has committed, and opens the land again.
function Site:crash(options)
  self.store:close()
  return self:open(options or self.options)
end

function Site:restart(options)
  self:frame()
  return self:crash(options)
end

function Site:__close()
  self.store:close()
end

local support = {}

function support.site(width, depth, start)
  local site = setmetatable({ path = files.scratch() .. "/world.db" }, Site)
  assert(site:open { width = width, depth = depth or width, start = start or "flat" })
  site:frame()
  return site
end

-- The bytes of an .r32 file with the height that `height(x, y)` gives.
function support.r32(width, depth, height)
  local rows, row, layout = {}, {}, "<" .. ("f"):rep(width)
  for y = 0, depth - 1 do
    for x = 0, width - 1 do
      row[x + 1] = height(x, y)
    end
    rows[y + 1] = layout:pack(table.unpack(row))
  end
  return table.concat(rows)
end

-- Land in which no two directions look alike.
function support.ramp(x, y)
  return 5 + x / 10 + y / 50
end

-- The greatest difference between a terrain and `height(x, y)`, at every point.
function support.difference(terrain, height)
  local width, depth = terrain:size()
  local greatest = 0
  for y = 0, depth - 1 do
    for x = 0, width - 1 do
      greatest = math.max(greatest, math.abs(terrain:height(x, y) - height(x, y)))
    end
  end
  return greatest
end

return support
