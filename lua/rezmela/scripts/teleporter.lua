-- A map for everyone. A click takes the visitor there, and leaves them a way back.
local ABOVE_HEAD = vec(0, 0, 2.8)

function on.rez(board)
  state.board, state.returns = board, {}
end

function on.start()
  local board = state.board
  self:set { Dock = "drawer", Title = board.main and "Teleport" or board.title, Icon = "map" }
  assert(self:add_part { able = "Label", Look = "hint", Text = "Click where you want to be." })
  assert(self:add_part {
    name = "teleport map",
    able = "Map",
    Text = "Teleport map",
    Origin = board.origin,
    Size = board.size,
    People = true,
  })
  world:subscribe("leave")
end

function on.touch(touch)
  local visitor, pos = touch.visitor, touch.pos
  if touch.part ~= "teleport map" or touch.action ~= "click" or not pos then return end
  if visitor.frozen or not visitor.can_teleport then
    return visitor:tell("You cannot teleport just now.", "warning")
  end
  local trip = { visitor = visitor, pos = visitor.pos, heading = visitor.heading }
  local ground = math.max(world.terrain:height(pos.x, pos.y), world.water)
  local moved, message = visitor:teleport(vec(pos.x, pos.y, ground))
  if not moved then return visitor:tell(message, "warning") end
  self:set("Value", false, visitor)
  on.leave(visitor)
  state.returns[visitor.key] = world:create {
    name = "Teleport return",
    pos = visitor.pos + ABOVE_HEAD,
    audience = visitor,
    lasts = "item",
    scripts = { "teleport_return" },
    param = trip,
  }
end

function on.leave(visitor)
  local earlier = state.returns[visitor.key]
  state.returns[visitor.key] = nil
  if earlier then earlier:remove() end
end
