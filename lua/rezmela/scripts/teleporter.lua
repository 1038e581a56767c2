-- A map for everyone. A click takes the visitor there, and leaves them a way back.
local ABOVE_HEAD = vec(0, 0, 2.8)
local SEARCH_RADIUS, SEARCH_STEP = 30, 2 -- Metres.
local STEP_OVER, ELBOW_ROOM = 1, 0.5 -- Metres.
local LANDMARK = 3 -- Metres across. What is smaller may be there to be found, and is not shown.
local MOST_OUTLINES, MOST_EXAMINED = 300, 2000
local SOLID, FLAT = "#7c2d12", "#475569"

local function is_inside(item, point)
  local bounds, scale = item.bounds, item.scale
  if not bounds or item.audience or item:get("Phantom") then return false end
  local at = (point - item.pos):rotated(vec(0, 0, -item.rot.z))
  local room = vec(ELBOW_ROOM, ELBOW_ROOM)
  local min, max = bounds.min * scale - room, bounds.max * scale + room
  local covered = at.x > min.x and at.x < max.x and at.y > min.y and at.y < max.y
  return covered and max.z - at.z > STEP_OVER
end

local function on_surface(x, y)
  local width, depth = world.terrain:size()
  x, y = math.min(math.max(x, 0), width), math.min(math.max(y, 0), depth)
  return vec(x, y, math.max(world.terrain:height(x, y), world.water))
end

local function is_clear(point, items)
  for _, item in ipairs(items) do
    if is_inside(item, point) then return false end
  end
  return true
end

-- A click may well fall inside a building.
local function landing_near(pos)
  local wanted = on_surface(pos.x, pos.y)
  local items = world:items { near = wanted, radius = SEARCH_RADIUS }
  for distance = 0, SEARCH_RADIUS / 2, SEARCH_STEP do
    for degrees = 0, 315, 45 do
      local point = on_surface((pos + vec(0, -distance):rotated(vec(0, 0, degrees))):unpack())
      if is_clear(point, items) then return point end
    end
  end
  return wanted
end

local function leave_way_back(trip)
  local visitor = trip.visitor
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

local function outline_of(item)
  local bounds, scale = item.bounds, item.scale
  if not bounds or item.audience then return nil end
  local min, max, turn = bounds.min * scale, bounds.max * scale, vec(0, 0, item.rot.z)
  if math.max(max.x - min.x, max.y - min.y) < LANDMARK then return nil end
  local points = { min, vec(max.x, min.y), max, vec(min.x, max.y) }
  for i, corner in ipairs(points) do
    points[i] = item.pos + corner:rotated(turn)
  end
  return { points = points, closed = true, color = max.z > STEP_OVER and SOLID or FLAT }
end

-- The search widens step by step, so that in a crowded world it ends with what is near.
local function outlines_around(pos)
  local outlines, seen, count, radius = {}, {}, 0, 16
  local reach = state.board.size:length() + pos:distance(state.board.origin)
  while radius < reach do
    radius = radius * 1.5
    for _, item in ipairs(world:items { near = pos, radius = radius }) do
      if #outlines == MOST_OUTLINES or count == MOST_EXAMINED then return outlines end
      if not seen[item] then
        seen[item], count, outlines[#outlines + 1] = true, count + 1, outline_of(item)
      end
    end
  end
  return outlines
end

function on.rez(board)
  state.board, state.returns = board, {}
end

function on.start()
  local board = state.board
  local root = world:item(board.layer)
  local title = board.main and "Teleport" or "Teleport: " .. board.title
  self:set { Dock = "drawer", Title = title, Icon = "map" }
  assert(self:add_part { able = "Label", Look = "hint", Text = "Click where you want to be." })
  assert(self:add_part {
    name = "teleport map",
    able = "Map",
    Text = "Teleport map",
    Origin = board.origin,
    Size = board.size,
    People = true,
    Backdrop = root and root:part(board.card.BoardPrimName), -- Its icons reach only builders.
  })
  world:subscribe("join", "leave")
end

function on.touch(touch)
  local visitor, pos = touch.visitor, touch.pos
  if touch.item == self and visitor.role == "visitor" then
    local outlines = touch.value == true and outlines_around(visitor.pos) or nil
    return self:part("teleport map"):set("Overlays", outlines, visitor)
  end
  if touch.part ~= "teleport map" or touch.action ~= "click" or not pos then return end
  if visitor.frozen or not visitor.can_teleport then
    return visitor:tell("You cannot teleport just now.", "warning")
  end
  local trip = { visitor = visitor, pos = visitor.pos, heading = visitor.heading }
  local moved, message = visitor:teleport(landing_near(pos))
  if not moved then return visitor:tell(message, "warning") end
  self:set("Value", false, visitor)
  leave_way_back(trip)
end

function on.join(visitor)
  local arrived = visitor.origin and visitor.online and state.board.main
  if arrived then leave_way_back { visitor = visitor, pos = visitor.origin } end
end

function on.leave(visitor)
  local earlier = state.returns[visitor.key]
  state.returns[visitor.key] = nil
  if earlier then earlier:remove() end
end
