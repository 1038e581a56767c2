-- The start point, where newcomers arrive. It is saved with the first board's scene.
local delegated = require("delegated")
local scene_text = require("scene_text")

local DIRECTIVE = "!start"

---@type rezmela.Item?
local flag

local function line_in(scene)
  for _, fields in ipairs(scene.directives) do
    if fields[1] == DIRECTIVE then return fields[2] or "" end
  end
end

local function position(line)
  local pos, width, depth = scene_text.read_vector(line), world.terrain:size()
  pos = pos and pos + state.board.origin
  return pos and pos.x >= 0 and pos.y >= 0 and pos.x <= width and pos.y <= depth and pos or nil
end

local function take_scene(scene)
  local line = line_in(scene)
  local pos = position(line)
  -- Only a change counts, so that a start which a script has set outlives a restart.
  if line ~= store:get("line") then
    store:set("line", line)
    world.start = pos
    if line and not pos then
      local text = '%s: expected a position in the region, got "%s"; people arrive in the middle'
      world:notify(
        text:format(DIRECTIVE, line:sub(1, 80)),
        { audience = "builder", kind = "warning" }
      )
    end
  end
  if flag then flag:remove() end
  flag = pos
    and world:create {
      name = "start flag",
      able = "Marker",
      audience = "builder",
      Map = self:part(state.board.card.BoardPrimName),
      Position = pos,
      Icon = "flag",
      Text = "Start",
      Disabled = true,
    }
end

on.link_message = delegated.to {
  ["start point"] = function(touch)
    local hint = "Click where people should arrive."
    self.root:send("tool", { visitor = touch.visitor, name = "start point", hint = hint })
  end,
}

function on.message(_, event, subject, tool)
  if event == "scene" then
    take_scene(subject)
  elseif event == "tool" then
    self:part("start point"):set("Pressed", tool == "start point", subject)
  elseif event == "gesture" and subject.action == "click" and subject.pos then
    local lines = { [DIRECTIVE] = { { scene_text.vector(subject.pos - state.board.origin) } } }
    self.root:send("edit", { visitor = subject.visitor, label = "Start point", lines = lines })
    self.root:send("tool", { visitor = subject.visitor })
  end
end

function on.rez(board)
  state.board = board
end

function on.start()
  if not state.board.main then return end
  local button = { name = "start point", able = "Button", Text = "Set the start point" }
  button.Icon, button.Look, button.Pressed = "flag", "icon", false
  assert(self:part("module buttons"):add_part(button))
  self.root:send("subscribe")
end
