-- Parcels on the board: their borders on the map, and tools to divide, join and hand them out.
-- The world's owner may do all of it. A parcel's owner may rename it and choose its builders.
local delegated = require("delegated")

local COLORS = { "#b45309", "#7c3aed", "#be123c", "#0f766e", "#1d4ed8", "#a21caf" }
local RULES =
  { builders = "All builders", owner = "Only its owner", named = "Its owner and those named" }
local TOOLS = {
  ["divide parcel"] = { gesture = "box", hint = "Drag a rectangle inside one parcel. Esc stops." },
  ["join parcels"] = {
    gesture = "line",
    hint = "Drag from a parcel onto the one that it swallows.",
  },
}

local clicks = {}

local function rule_of(parcel)
  return RULES[type(parcel.build) == "table" and "named" or parcel.build]
end

function on.parcels()
  local parcels, cells, overlays = world.parcels:list(), {}, {}
  for i, parcel in ipairs(parcels) do
    local color = COLORS[parcel.id % #COLORS + 1]
    local detail = (parcel.owner and parcel.owner .. " · " or "") .. rule_of(parcel)
    cells[i] = { id = parcel.id, text = parcel.name, detail = detail, color = color }
    -- A parcel around others is not filled in, and has no middle for its name.
    local plain = not parcel.outline[2]
    for _, ring in ipairs(parcels[2] and parcel.outline or {}) do
      local points = {}
      for at = 0, #ring do
        points[at + 1] = vec(table.unpack(ring[at % #ring + 1]))
      end
      local overlay = { points = points, color = color, closed = plain }
      overlay.label = plain and parcel.name or nil
      table.insert(overlays, overlay)
    end
  end
  self:part("parcel list"):set("Cells", cells)
  self:part(state.map):set("Overlays", overlays[1] and overlays)
end

local function names_in(text)
  local names = {}
  for name in text:gmatch("[^,]+") do
    names[#names + 1] = name:match("^%s*(.*%S)")
  end
  return names
end

---Anybody can type a name, so one counts only after the world's owner has recognised the person.
local function confirm_names(owner, parcel)
  local names = { [(parcel.owner or ""):lower()] = true }
  for _, name in ipairs(type(parcel.build) == "table" and parcel.build or {}) do
    names[name:lower()] = true
  end
  local bearers = {}
  for _, person in ipairs(world:visitors()) do
    local name = person.name:lower()
    bearers[name] = bearers[name] == nil and person or false
  end
  for _, person in ipairs(world:visitors()) do
    local name = person.name:lower()
    if names[name] and not person.vouched and person.role ~= "owner" then
      if bearers[name] then
        local question = { title = ("Is this %s?"):format(person.name) }
        question.text = "Somebody here has typed that name. It gives rights once you confirm it."
        question.buttons = { "Confirm", "Cancel" }
        owner:ask(question, function(reply)
          if reply and reply.button == "Confirm" then person.vouched = true end
        end)
      else
        names[name] = nil
        local text = "Several people are called %s. Invite the right one by name."
        owner:tell(text:format(person.name), "warning")
      end
    end
  end
end

local function edit(visitor, parcel)
  local rules = visitor.role == "owner"
  local owns = visitor.vouched and (parcel.owner or ""):lower() == visitor.name:lower()
  if not (rules or owns) then
    return visitor:tell("Only the world's owner and the parcel's can change a parcel.", "warning")
  end
  local named = type(parcel.build) == "table" and table.concat(parcel.build, ", ") or ""
  local choices = { RULES.builders, RULES.owner, RULES.named }
  local fields = {
    { name = "name", label = "Name", value = parcel.name },
    {
      name = "rule",
      label = "Who may build",
      type = "choice",
      choices = choices,
      value = rule_of(parcel),
    },
    { name = "named", label = "Those named, with commas between", value = named },
  }
  local owner = { name = "owner", label = "Owner (a builder's name)", value = parcel.owner or "" }
  if rules then table.insert(fields, 2, owner) end
  visitor:ask({ title = "Parcel", fields = fields, buttons = { "Save", "Cancel" } }, function(reply)
    if not (reply and reply.button == "Save") then return end
    local values = reply.values
    local changes = { name = values.name, build = names_in(values.named) }
    -- Whoever has just typed names means them to count.
    local newly_named = named == "" and changes.build[1] and values.rule == rule_of(parcel)
    if values.rule ~= RULES.named and not newly_named then
      changes.build = values.rule == RULES.owner and "owner" or "builders"
    end
    if rules then changes.owner = values.owner:match("^%s*(.*%S)") or false end
    local changed, problem = world.parcels:set(parcel.id, changes)
    if problem then return visitor:tell(problem, "error") end
    if rules then confirm_names(visitor, changed) end
  end)
end

clicks["parcel list"] = function(touch)
  for _, parcel in ipairs(world.parcels:list()) do
    if parcel.id == touch.value then edit(touch.visitor, parcel) end
  end
end

for name, tool in pairs(TOOLS) do
  clicks[name] = function(touch)
    self.root:send(
      "tool",
      { visitor = touch.visitor, name = name, gesture = tool.gesture, hint = tool.hint }
    )
  end
end

---Returns the nearest place in the region to a point that a browser sent.
local function place_of(point)
  local sound = type(point) == "table" and type(point[1]) == "number" and type(point[2]) == "number"
  if not sound then return nil end
  local width, depth = world.terrain:size()
  return vec(
    math.max(0, math.min(width - 0.01, point[1])),
    math.max(0, math.min(depth - 0.01, point[2]))
  )
end

local function draw(touch)
  local visitor, ends = touch.visitor, type(touch.value) == "table" and touch.value or {}
  local from, to, parcels = place_of(ends.from), place_of(ends.to), world.parcels
  if not (from and to and visitor.role == "owner") then return end
  local made, problem
  if touch.action == "box" then
    local x0, x1 = math.min(from.x, to.x), math.max(from.x, to.x)
    made, problem = parcels:divide(x0, math.min(from.y, to.y), x1, math.max(from.y, to.y))
  else
    problem = select(
      2,
      parcels:join(assert(parcels:at(from.x, from.y)).id, assert(parcels:at(to.x, to.y)).id)
    )
  end
  if problem then return visitor:tell(problem, "warning") end
  self.root:send("tool", { visitor = visitor })
  if made then edit(visitor, made) end
end

on.link_message = delegated.to(clicks)

function on.message(_, event, subject, tool)
  if event == "gesture" then return draw(subject) end
  if event ~= "tool" then return end
  for name in pairs(TOOLS) do
    self:part(name):set("Pressed", name == tool, subject)
  end
end

function on.rez(board)
  state.map = board.card.BoardPrimName
end

function on.start()
  local home = self:part("board_land")
  if not home then
    self:set { Title = "Parcels", Icon = "parcel", Scroll = true, Hidden = false }
  end
  local tools = {
    { name = "divide parcel", able = "Button", Text = "Divide", Icon = "split", Grow = true },
    { name = "join parcels", able = "Button", Text = "Join", Icon = "parcel", Grow = true },
  }
  for _, tool in ipairs(tools) do
    tool.Pressed = false
  end
  assert((home or self):add_part {
    name = "parcels",
    able = "Panel",
    Look = "group",
    Title = "Parcels",
    parts = {
      { able = "Label", Look = "hint", Text = "A parcel says who may build on a piece of land." },
      { able = "Panel", Layout = "row", audience = "owner", parts = tools },
      { name = "parcel list", able = "Grid", Look = "list", Text = "Parcels" },
    },
  })
  world:subscribe("parcels")
  self.root:send("subscribe")
  on.parcels()
end
