---Holds the scene as it stands, so that what is done to it afterwards can be taken back whole, and
---cannot be saved by mistake. The hold is part of the scene's record, so a Load or Clear ends it.
local objects = require("controller.objects")
local pace = require("controller.pace")
local pages = require("controller.pages")
local scenes = require("controller.scenes")
local setting = require("controller.setting")

local checkpoint = {}

local ENVIRONMENT = { "water", "sun", "wind_speed", "wind_direction", "clouds", "rain" }

local function scene_with(board, hold)
  return { name = board.scene.name, directives = board.scene.directives, hold = hold }
end

---@param board rezmela.Controller
---@param request rezmela.BoardRequest
---@return true? ok
---@return string? message
function checkpoint.hold(board, request)
  if board.scene.hold then return nil, "the scene is held already" end
  local name, records = board.layer .. "/checkpoint", {}
  local head = { serial = (store:get(name) or { serial = 0 }).serial + 1, environment = {} }
  for _, field in ipairs(ENVIRONMENT) do
    head.environment[field] = world[field]
  end
  store:set(name, head)
  for index, entry in ipairs(objects.all(board, pace)) do
    if entry.item.exists then
      records[#records + 1] = objects.record(board, entry)
      records[#records].key = nil
    end
    pace(index)
  end
  pages.write(name .. "/objects", records)
  local reason = tostring(request.reason or "the scene is held")
  setting.set_scene(board, scene_with(board, { serial = head.serial, reason = reason }))
  return true
end

---@param board rezmela.Controller
---@return true
function checkpoint.release(board)
  setting.set_scene(board, scene_with(board, nil))
  return true
end

---@param board rezmela.Controller
---@return rezmela.BoardPlan? plan
---@return string? message
function checkpoint.restore(board)
  local name, hold = board.layer .. "/checkpoint", board.scene.hold
  if not hold then return nil, "the scene is not held" end
  local head = store:get(name)
  -- Undo can bring back a hold from before the latest one.
  if head.serial ~= hold.serial then
    return nil, "this scene's earlier state is no longer kept; load it from the Scenes tab"
  end
  local targets, records = scenes.remove_all(board), pages.read(name .. "/objects")
  table.move(records, 1, #records, #targets + 1, targets)
  local wanted = { environment = head.environment, scene = scene_with(board, nil) }
  return { label = "Reset to the start", whole = true, targets = targets, setting = wanted }
end

return checkpoint
