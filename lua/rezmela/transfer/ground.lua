---The land's part in imports and exports: heights, water and parcels.
local Environment = require("rezmela.world.environment")
local files = require("rezmela.files")
local job = require("rezmela.transfer.job")
local samples = require("rezmela.land.samples")
local values = require("rezmela.item.values")

local ground = {}

---Packs the land as it is now, with these linksets, as an OAR.
---@param engine rezmela.Engine
---@param linksets rezmela.oar.Linkset[]
---@param progress fun(share: number)
---@return string bytes
function ground.to_oar(engine, linksets, progress)
  local map <close> = engine.land:snapshot()
  local width, depth = map:size()
  local region = {
    name = engine.config.region.name,
    width = width,
    depth = depth,
    water = engine.world.water,
    parcels = engine.land.parcels:export(),
    linksets = linksets,
  }
  return require("rezmela.formats.oar").write(region, samples.relief(map), progress)
end

---Keeps the land that an import is about to replace, unless the newest copy is the same.
---@param engine rezmela.Engine
---@param print fun(text: string)
---@return string? path
---@return string? message
function ground.keep(engine, print)
  local folder, newest = engine.folder .. "/replaced", 0
  local function path(number)
    return ("%s/land-%d.oar"):format(folder, number)
  end
  local bytes = ground.to_oar(engine, {}, job.progress(engine, print, "Keeping the old land"))
  for _, name in ipairs(files.list(folder)) do
    newest = math.max(newest, tonumber(name:match("^land%-(%d%d?%d?%d?%d?%d?)%.oar$")) or 0)
  end
  if files.read(path(newest), #bytes) == bytes then return path(newest) end
  local ok, message = files.make_folder(folder)
  if ok then
    ok, message = files.write(path(newest + 1), bytes)
  end
  if not ok then return nil, "the present land cannot be kept: " .. message end
  return path(newest + 1)
end

---@param water? number
---@return string? refusal
function ground.refuse_water(water)
  return water and select(2, values.check("its water", Environment.FIELDS.water, water))
end

---@param engine rezmela.Engine
---@return string
function ground.describe(engine)
  local stats = engine.land.terrain:stats()
  local text = "%d x %d m, from %.2f to %.2f m high, with water at %g m"
  return text:format(stats.width, stats.depth, stats.min, stats.max, engine.world.water)
end

---The command that gives the region a file's size, and what it does.
---@param args { dir: string }
---@param width integer
---@param depth integer
---@return string[] row
function ground.offer_resize(args, width, depth)
  local size = width == depth and tostring(width) or ("%dx%d"):format(width, depth)
  local dir = args.dir:find("^[%w_./-]+$") and args.dir or "DIR"
  return { ("rezmela resize %s %s"):format(dir, size), "Give the region that size first" }
end

return ground
