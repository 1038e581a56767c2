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
  local first = add(10000)
  if count == 10000 then
    local note = "with SQLite's cache and other costs that come once"
    measure.report("Memory per scripted item, of the first 10,000", { first }, "kB", 1.5, note)
  end
  local samples = measure.repeated(function()
    return add(count)
  end, count > 10000 and 5 or 15)
  local work = ("Memory per scripted item, adding %s at a time"):format(measure.count(count))
  measure.report(work, samples, "kB", 1.5)
end
