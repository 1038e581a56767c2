---The memory that land takes, and what a small edit costs to commit in a large region.
local core = require("rezmela.core")
local measure = require("measure")
local testing = require("rezmela.testing")

---@param world rezmela.World
---@return number seconds
local function small_edit(world)
  local times = measure.repeated(function()
    return measure.seconds(function()
      world.terrain:set(100, 100, 20 + math.random() * 10)
      world:advance(0)
    end)
  end, 101)
  return measure.percentile(times, 0.5)
end

---@param side integer
return function(side)
  local small <close> = testing.world { terrain = "rolling" }
  local before = core.system.resident()
  local large <close> = testing.world { size = side, terrain = "rolling" }
  collectgarbage()
  local each = (core.system.resident() - before) / side ^ 2
  measure.report(("Terrain memory at %d², per point"):format(side), { each }, "bytes", 2.1)
  local ratios = measure.repeated(function()
    return small_edit(large) / small_edit(small)
  end)
  measure.report(("Commit of a small edit at %d² against 256²"):format(side), ratios, "×", 2)
end
