---Rezzing a scripted item, with its commit.
local measure = require("measure")

---@param count integer
return function(count)
  local floor = measure.floor(count)
  local samples = measure.repeated(function()
    collectgarbage()
    local world <close> = measure.world()
    return measure.seconds(function()
      measure.fill(world, "Counter", count)
    end) / count
  end)
  measure.report_in_floors("Rez, among " .. measure.count(count), samples, floor, 150)
end
