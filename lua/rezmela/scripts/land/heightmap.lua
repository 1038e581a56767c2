---Takes a heightmap that a builder dropped on the page, asking what the file does not say.
local change = require("land.change")
local following = require("land.following")
local rights = require("controller.rights")

local heightmap = {}

local MAX_UNDONE = 2048 * 2048 -- Points. A step of the history could not hold more.

local function breathe()
  if world:busy() then timer.wait(0) end
end

---@param visitor rezmela.Visitor
---@param name string
---@param undoable boolean
---@return table? options Nil if they think better of it.
local function confirm(visitor, name, undoable)
  local picture = name:lower():find("%.png$") or name:lower():find("%.bmp$")
  local reply = visitor:ask {
    title = "Replace the land?",
    text = ("%s will shape the whole region. %s"):format(
      name,
      undoable and "You can undo it." or "In a region this large it cannot be undone."
    ),
    fields = picture and {
      {
        name = "range",
        label = "Heights of black and white in metres, such as 0 128 (optional)",
      },
    } or nil,
    buttons = { "Replace", "Cancel" },
  }
  if not (reply and reply.button == "Replace") then return nil end
  if not (reply.values.range or ""):find("%S") then return {} end
  local range, why = world:parse_numbers(reply.values.range)
  if range and #range == 2 then return { range = range } end
  visitor:tell(why or "The range is two numbers, such as 0 128. The land is unchanged.", "error")
  return nil
end

---Adds the visitor's choice to `options`. Returns whether they made one.
---@param visitor rezmela.Visitor
---@param why string
---@param choices { label: string, options: table }[]
---@param options table
---@return boolean
local function choose(visitor, why, choices, options)
  local labels = {}
  for i, choice in ipairs(choices) do
    labels[i] = choice.label
  end
  local reply = visitor:ask {
    title = "The file does not fit as it is",
    text = why
      :gsub(";.*", ".")
      :gsub("resize the region", "have the region resized with `rezmela resize`"),
    fields = { { name = "how", label = "What to do", type = "choice", choices = labels } },
    buttons = { "Go on", "Cancel" },
  }
  for _, choice in ipairs(reply and reply.button == "Go on" and choices or {}) do
    if choice.label == reply.values.how then
      for key, value in pairs(choice.options) do
        options[key] = value
      end
      return true
    end
  end
  return false
end

---Runs inside timer.spawn.
---@param controller rezmela.Item
---@param layer string
---@param visitor rezmela.Visitor
---@param file { name: string, bytes: string }
function heightmap.take(controller, layer, visitor, file)
  local width, depth = world.terrain:size()
  local region, undoable = { 0, 0, width, depth }, width * depth <= MAX_UNDONE
  local refusal = rights.everywhere(visitor)
  if refusal then return visitor:tell(refusal .. "; the land is unchanged", "error") end
  local options = confirm(visitor, file.name, undoable)
  while options do
    local record = change.new()
    record.pieces[1] = undoable and { area = region, before = world.terrain:copy() } or nil
    local settle = following.prepare(layer, region, record.still)
    options.progress = breathe
    local done, why, question = world.terrain:import(file.bytes, file.name, options)
    if done then
      settle()
      change.finish(record, controller, visitor, "Heightmap")
      local text = ("The land is now that of %s."):format(file.name)
      if world.terrain:stats().max >= world.water then return visitor:tell(text) end
      return visitor:tell(text .. " All of it is under water, which the Weather tab can lower.")
    end
    if not (question and question.choices[1]) then return visitor:tell(why or "", "error") end
    if not choose(visitor, why or "", question.choices, options) then return end
  end
end

return heightmap
