---The items within 10 m of a random point, at a density that gives about 60.
local Stopwatch = require("stopwatch")
local measure = require("measure")
local vec = require("rezmela").vec

local SPACING, QUERIES = 2.29, 20000

---@param count integer
return function(count)
  local stopwatch, side = Stopwatch.new(5000), math.sqrt(count) * SPACING
  local world <close> = measure.world(math.ceil(side / 256) * 256)
  measure.fill(world, "Rock", count, SPACING)
  local filters = {}
  math.randomseed(1)
  for i = 1, QUERIES do
    local x, y = 11 + math.random() * (side - 24), 11 + math.random() * (side - 24)
    filters[i] = { near = vec(x, y, 21), radius = 10 }
  end
  local work = "Items within 10 m, among " .. measure.count(count)
  stopwatch:run(work, count <= 5000 and 100 or count <= 500000 and 200 or nil, function()
    local hits = 0
    for i = 1, QUERIES do
      hits = hits + #world:items(filters[i])
    end
    assert(math.abs(hits / QUERIES - 60) < 2)
    return QUERIES
  end)
end
