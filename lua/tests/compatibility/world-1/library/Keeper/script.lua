-- An object script as version 0.1 allows it. It notes in `state.seen` all that happens to it.
local motto = require("motto")

local function note(what, value)
  state.seen[what] = value or true
end

function on.rez(param)
  state.seen, state.starts, state.beats = { rez = param }, 0, 0
  state.rock = assert(world:rez("Rock", { pos = self.pos + vec(3, 0, 0), rot = vec(0, 0, 90) }))
  state.kinds = {
    yes = true,
    no = false,
    least = math.mininteger,
    greatest = math.maxinteger,
    whole_float = 3.0,
    tenth = 0.1,
    bytes = "\0\255|^\n",
    letters = "Χαίρετε",
    place = vec(1.5, -2, 1e-3),
    list = { 1, "two", { 3 } },
    sparse = { [-1] = "a", [10] = "b", [2.5] = "c", [true] = "d" },
    empty = {},
  }
end

function on.start()
  state.starts = state.starts + 1
  assert(world:define_able("Thirsty", { Water = { type = "number", min = 0, default = 10 } }))
  assert(self:listen(42) and self:watch_area(self.settings.reach))
  assert(self:part("face"):set { Text = self.settings.greeting, Color = "#cc2222" })
  world:subscribe("join", "leave", "environment", "land")
  heartbeat.listen()
  timer.after(1, function()
    note("after", heartbeat.target_interval())
  end)
  local repeating
  repeating = timer.every(0.5, function()
    note("every", timer.now() > 0)
    repeating:cancel()
  end)
end

function on.heartbeat()
  state.beats = state.beats + 1
  if state.beats % 3 == 0 then heartbeat.unlisten() end
end

function on.touch(touch)
  local visitor = touch.visitor
  note("touch", ("%s %s %d"):format(visitor.name, touch.part, touch.link))
  assert(self:say(0, ("%s, %s. %s"):format(self.settings.greeting, visitor.name, motto)))
  timer.spawn(function()
    timer.wait(0.1)
    local fields = { { name = "litres", type = "number", default = 1 } }
    local reply = visitor:ask { text = "Water?", buttons = { "Yes", "No" }, fields = fields }
    assert(self:set("Water", self:get("Water") + reply.values.litres))
    assert(world:record("answer", visitor, reply.button))
    visitor:tell("Thank you.")
  end)
end

function on.message(sender, verb, request)
  note("message", sender and sender.name or "console")
  assert(self:link_message(7, verb, "key"))
  assert(self:glide { pos = self.pos + request.by, time = 2 })
  note("near", #world:items { name = "Rock", near = self.pos, radius = 10 })
  note("ground", world.terrain:height(self.pos.x, self.pos.y))
end

function on.link_message(link, number, text, key)
  note("link_message", table.concat({ link, number, text, key }, " "))
end

function on.chat(channel, speaker, text)
  note("chat", table.concat({ channel, speaker.name, text }, " "))
end

for _, event in ipairs { "enter", "exit", "join", "leave" } do
  on[event] = function(visitor)
    note(event, visitor.name)
  end
end

for _, event in ipairs { "moved", "settings", "environment", "land" } do
  on[event] = function()
    note(event)
  end
end
