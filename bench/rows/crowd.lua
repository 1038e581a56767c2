---The cases in which work could grow with the square: one full cell, and one full channel.
local measure = require("measure")
local vec = require("rezmela").vec

local FILES = {
  ["library/Ear/model.lua"] = measure.FILES["library/Counter/model.lua"],
  ["library/Ear/script.lua"] = [[
    function on.start() state.heard = 0; self:listen(7) end
    function on.chat() state.heard = state.heard + 1 end]],
}

---@param count integer
return function(count)
  local floor, among = measure.floor(count), measure.count(count)
  local world <close> = measure.world(256, FILES)
  local adds = 0
  local watcher = world.property:watch {
    object_add = function()
      adds = adds + 1
    end,
  }
  assert(watcher:query(0, 0))
  local cell = measure.repeated(function()
    return measure.seconds(function()
      local items = measure.fill(world, "Rock", count, 8 / math.sqrt(count))
      for _, item in ipairs(items) do
        item.pos = item.pos + vec(0, 0, 1)
      end
      world:advance(0)
      for _, item in ipairs(items) do
        item:remove()
      end
      world:advance(0)
    end) / count
  end)
  assert(adds == 2 * count * #cell)
  measure.report_in_floors(("Rez, move and remove, with %s in one cell"):format(among), cell, floor)

  local ears = measure.fill(world, "Ear", count)
  local channel = measure.repeated(function()
    return measure.seconds(function()
      for _ = 1, 20 do
        ears[1]:region_say(7, "hello")
      end
      world:advance(0.1)
    end) / 20 / count
  end)
  assert(ears[count].state.heard == 20 * #channel)
  local work = ("Chat to one of %s listeners on one channel"):format(among)
  measure.report_in_floors(work, channel, floor)
end
