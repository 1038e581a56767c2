-- Burns lower at each touch until it is out. A change of its settings lights it again.
local SPINS = { flames = 140, heart = -330, smoke = 25 } -- Degrees a second.

local function strength()
  local touches = self.settings.touches
  return touches == 0 and 1 or math.max(0, 1 - (state.doused or 0) / touches)
end

-- The viewer does the spinning, so a fire that nobody touches costs the server nothing.
function on.start()
  for name, spin in pairs(SPINS) do
    self:part(name):set { Spin = vec(0, 0, spin), Visible = strength() > 0 }
  end
  self:part("flames"):set { Size = vec(1, 1, 1) * (0.25 + 0.75 * strength()), Time = 0.5 }
end

function on.touch(touch)
  if strength() == 0 then return end
  state.doused = (state.doused or 0) + 1
  on.start()
  if strength() == 0 then world:record("fire", touch.visitor, "put out a fire") end
end

function on.settings()
  state.doused = nil
  on.start()
end
