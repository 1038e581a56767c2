---One message, from a script's `send` to the end of its handler.
local Stopwatch = require("stopwatch")
local measure = require("measure")

local FILES = {
  -- A beat sends up to a million, which is more than a frame delivers by default.
  ["Regions.ini"] = "[Relay]\nSizeX = 256\nSizeY = 256\nScriptFrameMessages = 1000000\n",
  ["library/Relay/model.lua"] = measure.FILES["library/Counter/model.lua"],
  ["library/Relay/script.lua"] = [[
    local next_item
    function on.rez() state.count = 0 end
    function on.message() state.count = state.count + 1 end
    function on.start()
      timer.after(0.1, function()
        next_item = world:item(self.id + 1) or world:item(self.id - 1)
        heartbeat.listen()
      end)
    end
    function on.heartbeat()
      for i = 1, 10 do next_item:send("hello", i) end
    end]],
}

---Each item sends ten messages a beat to the next. The beat and the saving are counted in.
---@param count integer
return function(count)
  local stopwatch = Stopwatch.new(count)
  local world <close> = measure.world(nil, FILES)
  local middle = measure.fill(world, "Relay", count)[count // 2]
  world:advance(0.5)
  stopwatch:run("One message, among " .. measure.count(count), 5, function()
    local before = middle.state.count
    world:advance(count > 10000 and 0.5 or 2)
    return (middle.state.count - before) * count
  end)
  assert(not world.logged[1], world.logged[1])
end
