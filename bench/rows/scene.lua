---A scene's way through controller, rezzor and icons: loading, opening, clearing and undoing.
local Stopwatch = require("stopwatch")
local measure = require("measure")

local LOAD, OPEN = "Load a scene", "Close and open a world"
local CLEAR, UNDO = "Clear a scene", "Undo the clearing"

---@param count integer
return function(count)
  local stopwatch, each =
    Stopwatch.new(count), (" of %s objects, per object"):format(measure.count(count))
  for _ = 1, 3 do
    collectgarbage()
    local world = measure.world(1024, { ["scenes/large.rmsf"] = measure.scene(count, 1024) })
    local function step(work, expected, action)
      stopwatch:time(work .. each, function()
        action()
        return count
      end)
      assert(#world:items { name = "Rock" } == expected)
    end
    step(LOAD, count, function()
      assert(world:require("board"):load("large"))
    end)
    step(OPEN, count, function()
      world = world:restart()
      assert(#world:require("board"):objects() == count)
    end)
    step(CLEAR, 0, function()
      assert(world:require("board"):clear())
    end)
    step(UNDO, count, function()
      assert(world:require("board"):undo())
    end)
    world:close()
  end
  for _, work in ipairs { LOAD, OPEN, CLEAR, UNDO } do
    stopwatch:report(work .. each, work == LOAD and 1000 or nil)
  end
end
