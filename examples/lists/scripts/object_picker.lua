-- An object picker without pictures: each builder's favourites, then what they used last, then the
-- rest, as one list that a search narrows.
local delegated = require("delegated")

local PICK = 40511
local RECENT = 5

local searches = {} -- By visitor key.

---@param visitor rezmela.Visitor
---@return { favourites: table<string, true>, recent: string[] }
local function habits_of(visitor)
  return store:get(visitor.key) or { favourites = {}, recent = {} }
end

---Lists the objects that match the builder's search, in the order in which they are shown.
---@param visitor rezmela.Visitor
---@return table[]
local function cells_for(visitor)
  local habits, search = habits_of(visitor), searches[visitor.key] or ""
  local ranks, cells = {}, {}
  for age, name in ipairs(habits.recent) do
    ranks[name] = age
  end
  for name in pairs(habits.favourites) do
    ranks[name] = 0
  end
  for _, category in ipairs(world.library:categories()) do
    for _, name in ipairs(category.objects) do
      if (name .. " " .. category.name):lower():find(search, 1, true) then
        local icon = ranks[name] and (ranks[name] == 0 and "flag" or "history")
        cells[#cells + 1] = { text = name, detail = category.name, icon = icon }
      end
    end
  end
  table.sort(cells, function(a, b)
    local first, second = ranks[a.text] or math.huge, ranks[b.text] or math.huge
    if first ~= second then return first < second end
    return a.text < b.text
  end)
  return cells
end

---@param visitor rezmela.Visitor
local function show(visitor)
  if visitor.role ~= "visitor" then self:part("found"):set("Cells", cells_for(visitor), visitor) end
end

local function show_all()
  for _, visitor in ipairs(world:visitors()) do
    show(visitor)
  end
end

---@param recent string[]
---@param name string
---@return string[]
local function with_newest(recent, name)
  local list = { name }
  for _, other in ipairs(recent) do
    if other ~= name and #list < RECENT then list[#list + 1] = other end
  end
  return list
end

function on.start()
  self:set { Title = "Objects", Icon = "list", Scroll = true, Hidden = false }
  self:add_part { name = "find", able = "Input", Kind = "search", Placeholder = "Find an object" }
  self:add_part {
    name = "found",
    able = "Grid",
    Look = "list",
    Text = "Objects",
    Placeholder = "Nothing has that name.",
    Actions = { { action = "favour", text = "Favourite", icon = "flag" } },
  }
  world:subscribe("join", "leave", "visitor", "file")
  self.root:send("subscribe")
  show_all()
end

on.join, on.visitor = show, show

function on.leave(visitor)
  searches[visitor.key] = nil
end

function on.file(path)
  if path:find("^library/") then show_all() end
end

on.link_message = delegated.to {
  find = function(touch)
    searches[touch.visitor.key] = tostring(touch.value):lower()
    show(touch.visitor)
  end,

  found = function(touch)
    local visitor, name = touch.visitor, tostring(touch.value)
    if not world.library:get(name) then return end
    local habits = habits_of(visitor)
    if touch.action == "favour" then
      habits.favourites[name] = not habits.favourites[name] or nil
    else
      habits.recent = with_newest(habits.recent, name)
      self:part("found"):set("Selected", name, visitor)
      self:link_message(PICK, name, visitor.key)
    end
    store:set(visitor.key, habits)
    show(visitor)
  end,
}

function on.message(_, event, visitor, tool)
  if event == "tool" and tool ~= "place" then self:part("found"):set("Selected", nil, visitor) end
end
