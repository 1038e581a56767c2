---Resident memory for each scripted item, once it has run and been saved.
local core = require("rezmela.core")
local measure = require("measure")

---@param count integer
return function(count)
  local world <close> = measure.world()
  local function add(items)
    local before = core.system.resident()
    measure.fill(world, "Counter", items)
    world:advance(5)
    collectgarbage()
    return (core.system.resident() - before) / items / 1000
  end
  add(10000) -- The first thousands also fill SQLite's cache, which does not grow with the world.
  local samples = measure.repeated(function()
    return add(count)
  end, count > 10000 and 5 or 15)
  local work = ("Memory per scripted item, adding %s at a time"):format(measure.count(count))
  measure.report(work, samples, "kB", 1.5)
end
