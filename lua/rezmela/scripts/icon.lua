-- One object's marker on the map. It reports what builders do to it, and shows what it is told.

function on.rez(id)
  state.object = id
end

function on.touch(touch)
  self.maker:send("icon", state.object, touch)
end

function on.message(_, verb, ...)
  if verb == "show" then self:set(...) end
end
