---The items within 10 m of a random point, at a density that gives about 60.
local measure = require("measure")
local vec = require("rezmela").vec

local SPACING, QUERIES = 2.29, 20000

---@param count integer
return function(count)
  local floor, side = measure.floor(5000), math.sqrt(count) * SPACING
  local world <close> = measure.world(math.ceil(side / 256) * 256)
  measure.fill(world, "Rock", count, SPACING)
  local filters, hits = {}, 0
  math.randomseed(1)
  for i = 1, QUERIES do
    local x, y = 11 + math.random() * (side - 24), 11 + math.random() * (side - 24)
    filters[i] = { near = vec(x, y, 21), radius = 10 }
  end
  local samples = measure.repeated(function()
    return measure.seconds(function()
      for i = 1, QUERIES do
        hits = hits + #world:items(filters[i])
      end
    end) / QUERIES
  end)
  assert(math.abs(hits / QUERIES / #samples - 60) < 2)
  local work = "Items within 10 m, among " .. measure.count(count)
  measure.report_in_floors(work, samples, floor, count > 5000 and 200 or 100)
end
