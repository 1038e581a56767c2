---The cases in which work could grow with the square: one full cell, and one full channel.
local Stopwatch = require("stopwatch")
local measure = require("measure")
local vec = require("rezmela").vec

local FILES = {
  -- At every size the twenty lines are delivered in one frame, and each listener is saved once.
  ["Regions.ini"] = "[Crowd]\nSizeX = 256\nSizeY = 256\nScriptFrameMessages = 2000000\n",
  ["library/Ear/model.lua"] = measure.FILES["library/Counter/model.lua"],
  ["library/Ear/script.lua"] = [[
    function on.start() state.heard = 0; self:listen(7) end
    function on.chat() state.heard = state.heard + 1 end]],
}

---@param count integer
return function(count)
  local stopwatch, among = Stopwatch.new(count), measure.count(count)
  local world <close> = measure.world(nil, FILES)
  local adds = 0
  local watcher = world.property:watch {
    object_add = function()
      adds = adds + 1
    end,
  }
  assert(watcher:query(0, 0))
  stopwatch:run(("Rez, move and remove, with %s in one cell"):format(among), nil, function()
    adds = 0
    local items = measure.fill(world, "Rock", count, 8 / math.sqrt(count))
    for _, item in ipairs(items) do
      item.pos = item.pos + vec(0, 0, 1)
    end
    world:advance(0)
    for _, item in ipairs(items) do
      item:remove()
    end
    world:advance(0)
    assert(adds == 2 * count)
    return count
  end)

  local ears = measure.fill(world, "Ear", count)
  stopwatch:run(("Chat to one of %s listeners on one channel"):format(among), nil, function()
    local before = ears[count].state.heard
    for _ = 1, 20 do
      ears[1]:region_say(7, "hello")
    end
    world:advance(0.1)
    assert(ears[count].state.heard == before + 20)
    return 20 * count
  end)
end
