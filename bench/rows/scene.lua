---A scene's way through controller, rezzor and icons: loading, opening, clearing and undoing.
local measure = require("measure")

---@param count integer
return function(count)
  local floor, times = measure.floor(count), { load = {}, open = {}, clear = {}, undo = {} }
  for _ = 1, count > 10000 and 1 or 3 do
    collectgarbage()
    local world = measure.world(1024, { ["scenes/large.rmsf"] = measure.scene(count, 1024) })
    local function step(name, expected, action)
      table.insert(times[name], measure.seconds(action) / count)
      assert(#world:items { name = "Rock" } == expected)
    end
    step("load", count, function()
      assert(world:require("board"):load("large"))
    end)
    step("open", count, function()
      world = world:restart()
      assert(#world:require("board"):objects() == count)
    end)
    step("clear", 0, function()
      assert(world:require("board"):clear())
    end)
    step("undo", count, function()
      assert(world:require("board"):undo())
    end)
    world:close()
  end
  local each = (" of %s objects, per object"):format(measure.count(count))
  measure.report_in_floors("Load a scene" .. each, times.load, floor, 1000)
  measure.report_in_floors("Close and open a world" .. each, times.open, floor)
  measure.report_in_floors("Clear a scene" .. each, times.clear, floor)
  measure.report_in_floors("Undo the clearing" .. each, times.undo, floor)
end
