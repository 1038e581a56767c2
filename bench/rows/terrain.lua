---The memory that land takes, and what a small edit costs to commit in a large region.
local Server = require("server")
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
---@return number[] bytes The memory of a server with rolling land, at each of several starts.
local function served_memory(side)
  local server <close> = Server.new({}, "--size", tostring(side))
  return measure.repeated(function()
    server:start()
    local bytes = server:resident()
    server:stop()
    return bytes
  end, 3)
end

---@param side integer
return function(side)
  local base, each = measure.percentile(served_memory(256), 0.5), served_memory(side)
  for i, bytes in ipairs(each) do
    each[i] = (bytes - base) / (side ^ 2 - 256 ^ 2)
  end
  measure.report(("Terrain memory at %d², per point"):format(side), each, "bytes", 2.1)

  local small <close> = testing.world { terrain = "rolling" }
  local large <close> = testing.world { size = side, terrain = "rolling" }
  local ratios = measure.repeated(function()
    return small_edit(large) / small_edit(small)
  end)
  measure.report(("Commit of a small edit at %d² against 256²"):format(side), ratios, "×", 2)
end
