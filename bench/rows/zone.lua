---Asking again for a zone that has not changed, when it is crowded and when it is nearly empty.
local measure = require("measure")

---@param count integer
---@return fun(): number sample
---@return rezmela.TestWorld
local function prepare(count)
  local world, cells = measure.world(), 0
  measure.fill(world, "Rock", count)
  local watcher = world.property:watch {
    cell_begin = function()
      cells = cells + 1
    end,
  }
  local complete, sequence
  repeat
    complete, sequence = watcher:query(-2, 2, sequence)
  until complete
  return function()
    cells = 0
    local seconds = measure.seconds(function()
      for _ = 1, 20000 do
        watcher:query(-2, 2, sequence)
      end
    end)
    assert(cells == 0, "an unchanged zone sent cells")
    return seconds
  end,
    world
end

---@param count integer
return function(count)
  local sparse, small <close> = prepare(100)
  local crowded, large <close> = prepare(count)
  assert(#large:items() == count and #small:items() == 100)
  local ratios = measure.repeated(function()
    return crowded() / sparse()
  end, 9)
  local work = ("Query an unchanged zone, among %s against 100"):format(measure.count(count))
  measure.report(work, ratios, "×", 1.5, "no cell sent")
end
