---One message, from a script's `send` to the end of its handler.
local measure = require("measure")

local FILES = {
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
  local floor = measure.floor(count)
  local world <close> = measure.world(256, FILES)
  local middle = measure.fill(world, "Relay", count)[count // 2]
  world:advance(1)
  local samples = measure.repeated(function()
    local before = middle.state.count
    local seconds = measure.seconds(function()
      world:advance(count > 10000 and 1 or 5)
    end)
    return seconds / (middle.state.count - before) / count
  end)
  assert(not world.logged[1], world.logged[1])
  measure.report_in_floors("One message, among " .. measure.count(count), samples, floor, 5)
end
