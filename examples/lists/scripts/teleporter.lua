-- A teleporter without a map: a list of places that builders have named. Each is a line of the
-- scene, `!place|NAME|X|Y|Z`, so places are saved, loaded, cleared and undone with it.
local LONGEST_NAME = 60

local board = self.param
local places = {} ---@type table<string, rezmela.Vec> Counted from the board's origin.

local function sorted_names()
  local names = {}
  for name in pairs(places) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

---Asks the controller to change one place, as a step of that builder's history.
---@param visitor rezmela.Visitor
---@param name string
---@param pos? rezmela.Vec Nil forgets it.
local function change(visitor, name, pos)
  if visitor.role == "visitor" then return end
  local lines = {}
  local function add(label, at)
    local x, y, z = at:unpack()
    lines[#lines + 1] = { label, ("%.2f"):format(x), ("%.2f"):format(y), ("%.2f"):format(z) }
  end
  for _, other in ipairs(sorted_names()) do
    if other ~= name then add(other, places[other]) end
  end
  if pos then add(name, pos) end
  local request = { visitor = visitor, label = "Places", lines = { ["!place"] = lines } }
  assert(world:item(board.layer)):send("edit", request)
end

---Gives builders the controls that change the list.
---@param visitor rezmela.Visitor
local function equip(visitor)
  local builds = visitor.role ~= "visitor"
  local forget = { action = "forget", text = "Forget", icon = "trash" }
  self:part("name here"):set("Hidden", not builds, visitor)
  self:part("places"):set("Actions", builds and { forget } or nil, visitor)
end

function on.start()
  self:set { Dock = "drawer", Title = "Places", Icon = "pin" }
  self:add_part { name = "places", able = "Grid", Look = "list", Placeholder = "No places yet." }
  self:add_part { name = "name here", able = "Button", Text = "Name this spot", Hidden = true }
  world:subscribe("join", "visitor")
  for _, visitor in ipairs(world:visitors()) do
    equip(visitor)
  end
  assert(world:item(board.layer)):send("subscribe")
end

on.join, on.visitor = equip, equip

function on.message(_, event, scene)
  if event ~= "scene" then return end
  places = {}
  for _, line in ipairs(scene.directives) do
    if line[1] == "!place" then
      local numbers = world:parse_numbers(table.concat(line, " ", 3)) or {}
      if #numbers == 3 then places[line[2]] = vec(table.unpack(numbers)) end
    end
  end
  local cells = {}
  for index, name in ipairs(sorted_names()) do
    cells[index] = { text = name, icon = "pin" }
  end
  self:part("places"):set("Cells", cells)
end

function on.touch(touch)
  local visitor, place = touch.visitor, places[touch.value]
  if touch.part == "name here" then
    local field = { name = "name", label = "Name", max = LONGEST_NAME }
    visitor:ask({ title = "Name this spot", fields = { field } }, function(reply)
      local name = reply and reply.values.name or ""
      if name ~= "" then change(visitor, name, visitor.pos - board.origin) end
    end)
  elseif place and touch.action == "forget" then
    change(visitor, touch.value, nil)
  elseif place and (visitor.frozen or not visitor.can_teleport) then
    visitor:tell("You cannot teleport just now.", "warning")
  elseif place then
    local arrived, why = visitor:teleport(board.origin + place)
    if not arrived then visitor:tell(why or "You cannot go there.", "warning") end
  end
end
