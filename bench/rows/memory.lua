---Resident memory for each scripted item, once it has run and been saved.
local core = require("rezmela.core")
local measure = require("measure")

---@param count integer
return function(count)
  local world <close> = measure.world()
  -- The first thousands also fill SQLite's cache, which does not grow with the world.
  measure.fill(world, "Counter", 10000)
  world:advance(5)
  collectgarbage()
  local before = core.system.resident()
  measure.fill(world, "Counter", count)
  world:advance(5)
  collectgarbage()
  local each = (core.system.resident() - before) / count / 1000
  measure.report("Memory per scripted item, among " .. measure.count(count), { each }, "kB", 1.5)
end
