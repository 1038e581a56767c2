function on.start()
  local spin = self.settings.rotors == "Turning" and 600 or 0
  self:part("rotor"):set("Spin", vec(0, 0, spin))
  self:part("tail_rotor"):set("Spin", vec(0, 1.5 * spin, 0))
end

on.settings = on.start
