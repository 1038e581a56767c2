-- Opens and shuts at a touch. Only an open door lets anyone through.
function on.start()
  self:part("leaf"):set { Turn = vec(0, 0, state.open and 100 or 0), Time = 0.6 }
  self:set("Phantom", state.open == true)
end

function on.touch(touch)
  if self.settings.lock == "Locked" and not state.open then
    touch.visitor:tell("The door is locked.")
  else
    state.open = not state.open
    on.start()
  end
end
