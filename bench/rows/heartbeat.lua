---One heartbeat to one script. Each sample covers five seconds, so every `state` is saved in it.
local measure = require("measure")

local BEATS = 50

---@param count integer
return function(count)
  local floor = measure.floor(count)
  local world <close> = measure.world()
  local items = measure.fill(world, "Counter", count)
  world:advance(5)
  local samples = measure.repeated(function()
    return measure.seconds(function()
      world:advance(BEATS / 10)
    end) / BEATS / count
  end)
  assert(items[count].state.count == BEATS * (#samples + 1))
  measure.report_in_floors("One heartbeat, among " .. measure.count(count), samples, floor, 4)
end
