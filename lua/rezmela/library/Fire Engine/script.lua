-- The viewer does the spinning, so the lights cost the server nothing.
function on.start()
  local lit = self.settings.lights == "On"
  self:part("left_light"):set { Visible = lit, Spin = vec(0, 0, 400) }
  self:part("right_light"):set { Visible = lit, Spin = vec(0, 0, -460) }
end

on.settings = on.start
