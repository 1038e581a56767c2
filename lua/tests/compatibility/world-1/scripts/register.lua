-- A script of scripts/ as version 0.1 allows it: an interface, records, land, tokens and people.
function on.rez(title)
  state.title = title
  store:set("class/first", { name = "Ana", marks = { 7, 9 }, desk = self })
end

function on.start()
  world:subscribe("join", "record")
  assert(world:create {
    name = "Register",
    able = "Panel",
    audience = "builder",
    Title = state.title,
    parts = { { name = "flood", able = "Button", Text = "Flood" } },
  })
  state.watcher_saw = 0
  local watcher = world.property:watch {
    object_add = function()
      state.watcher_saw = state.watcher_saw + 1
    end,
  }
  local x, z = world.property:cell_of(self.pos)
  assert(watcher:query(world.property:sector_of(x), world.property:sector_of(z)))
end

function on.join(visitor)
  visitor.team = "Red"
  assert(visitor:teleport(self.pos + vec(0, 2, 0), 90))
end

function on.record(entry)
  if entry.kind == "answer" then
    store:set("class/answer", entry.visitor.name .. ": " .. entry.text)
  end
end

function on.message(_, verb)
  if verb == "read" then
    state.keys, state.first = store:keys("class/"), store:get("class/first")
    state.answer = store:get("class/answer")
    return
  end
  world.water = 23
  assert(world.terrain:modify("raise", 2, { rectangle = { 200, 200, 10, 10 } }))
  assert(world:rez("Sign", { pos = self.pos + vec(1, 0, 0), unique = "warning", layer = "notes" }))
  assert(world:item("warning"):configure { text = "Flood" })
  state.token = assert(world.auth:issue { role = "visitor", name = "Guest", ttl = 60 })
  assert(world:notify("The river is rising.", { kind = "announcement" }))
end
