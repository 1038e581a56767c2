-- Turns its cap into the wind, and spins its sails as fast as the wind drives them.
local SPIN_PER_WIND, FASTEST = 10, 180 -- Degrees a second, for each metre a second and in all.

local function follow_wind()
  local facing = world.wind_speed > 0 and world.wind_direction + 180 - self.rot.z or 0
  local spin = math.min(world.wind_speed * SPIN_PER_WIND, FASTEST)
  self:part("cap"):set { Turn = vec(0, 0, (facing + 180) % 360 - 180), Time = 4 }
  self:part("sails"):set("Spin", vec(spin, 0, 0))
end

function on.start()
  world:subscribe("environment")
  follow_wind()
end

on.environment = follow_wind
on.moved = follow_wind
