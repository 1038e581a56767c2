-- Hangs above a traveller's head and takes them back. It also runs on the button that does the
-- same, for those who have walked on.
local LIFETIME = 600 -- Seconds.
local SHAPES = {
  { shape = "sphere", size = vec(0.4, 0.4, 0.4), color = "#38bdf8" },
  { shape = "torus", size = vec(0.8, 0.8, 0.08), color = "#ffffff" },
}

function on.rez(trip)
  if self.name == "Teleport return" then state.trip = trip end
end

function on.start()
  if not state.trip then return end
  self:set { Shapes = SHAPES, Label = "Go back", Glow = 0.6, Phantom = true }
  assert(world:create {
    name = "Way back",
    able = "Panel",
    Dock = "top",
    audience = state.trip.visitor,
    scripts = { "teleport_return" },
    parts = { { name = "go back", able = "Button", Text = "Go back", Icon = "undo" } },
  })
  timer.after(LIFETIME, function()
    self:remove()
  end)
end

local function go_back()
  local visitor = state.trip.visitor
  if visitor.frozen or not visitor.can_teleport then
    return visitor:tell("You cannot teleport just now.", "warning")
  end
  local moved, message = visitor:teleport(state.trip.pos, state.trip.heading)
  if not moved then return visitor:tell(message, "warning") end
  -- A crossing to another region may yet fail. If it does not, this goes with its traveller.
  if type(state.trip.pos) ~= "string" then self:remove() end
end

function on.touch()
  if state.trip then return go_back() end
  self.maker:send("go back")
end

function on.message(_, verb)
  if verb == "go back" and state.trip then go_back() end
end
