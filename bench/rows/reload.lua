---Saving the script of many objects, all of which take the new code in one frame.
local Stopwatch = require("stopwatch")
local measure = require("measure")

local PATH = "library/Counter/script.lua"

---@param count integer
return function(count)
  local stopwatch, edition = Stopwatch.new(count), 0
  local world <close> = measure.world()
  local last = measure.fill(world, "Counter", count)[count]
  local work = ("Reload the script of %s objects, per object"):format(measure.count(count))
  stopwatch:run(work, nil, function()
    edition = edition + 1
    world:write(PATH, ("%s state.edition = %d"):format(measure.FILES[PATH], edition))
    assert(last.state.edition == edition)
    return count
  end)
end
