---Changes of a region's size. Regions.ini states the size, and the world follows when it is opened.
---A shrinking needs consent, which is stored before the file changes. So after a crash at any point
---the world opens, at the old size or the new.
local Land = require("rezmela.land")
local Storage = require("rezmela.item.storage")
local StoredMap = require("rezmela.land.stored_map")
local config = require("rezmela.world.config")
local core = require("rezmela.core")
local files = require("rezmela.files")
local job = require("rezmela.transfer.job")
local regions = require("rezmela.formats.regions")

local resizing = {}

local CONSENT = "may shrink to"

---@param region { width: integer, depth: integer }
---@return string
local function size_of(region)
  return ("%dx%d"):format(region.width, region.depth)
end

---Returns a test for the positions that a region loses, or nil if it loses none.
---@param store rezmela.Store
---@param region { width: integer, depth: integer }
---@return (fun(x: number, y: number): boolean)?
local function cut_off(store, region)
  local width, depth = StoredMap.saved_size(store)
  if not width or region.width >= width and region.depth >= depth then return nil end
  return function(x, y)
    return region.width < width and x >= region.width or region.depth < depth and y >= region.depth
  end
end

---@param store rezmela.Store
---@param region { width: integer, depth: integer }
---@return string? losses
local function describe_losses(store, region)
  local is_lost = cut_off(store, region)
  if not is_lost then return nil end
  local losses, names, count = Land.losses(store, region.width, region.depth), job.tally(), 0
  for _, name in pairs(Storage.find(store, is_lost)) do
    names:add(name)
    count = count + 1
  end
  if count > 0 then table.insert(losses, job.count(count, "object") .. ": " .. names:names()) end
  local width, depth = StoredMap.saved_size(store)
  local text = "shrinking the region from %d x %d m to %d x %d m would lose:\n  %s\n"
  return text:format(width, depth, region.width, region.depth, table.concat(losses, "\n  "))
end

---For a world that is being opened: drops the items beyond a new edge, if that was agreed to.
---@param store rezmela.Store
---@param region rezmela.formats.Region
---@param force? boolean
---@return true? ok
---@return string? message
function resizing.follow(store, region, force)
  local consent, is_lost = store:get("world", CONSENT), cut_off(store, region)
  if consent then store:put("world", CONSENT, nil) end
  if not is_lost then return true end
  if not force and consent ~= size_of(region) then
    local text = "Regions.ini: %sNothing was changed. Set SizeX = %d and SizeY = %d again, "
      .. "or run `rezmela resize DIR %s --force`."
    local width, depth = StoredMap.saved_size(store)
    return nil, text:format(describe_losses(store, region), width, depth, size_of(region))
  end
  for id in pairs(Storage.find(store, is_lost)) do
    store:drop_item(id)
  end
  return true
end

---Returns the text of Regions.ini with what `wanted` gives laid over one section.
---@param text string
---@param old rezmela.formats.Region
---@param wanted table
---@return string? text
---@return string? message
local function rewrite(text, old, wanted)
  local keys, order, message = { SizeX = wanted.width, SizeY = wanted.depth }, { "SizeX", "SizeY" }, nil
  for key, value in pairs(wanted.keys or {}) do
    if not keys[key] then
      keys[key], order[#order + 1] = value, key
    end
  end
  table.sort(order)
  for _, key in ipairs(order) do
    text, message = regions.set(text, old.name, key, keys[key]) ---@diagnostic disable-line
    if not text then return nil, message end
  end
  return regions.rename(text, old.name, wanted.name or old.name)
end

---Checks the change, and writes Regions.ini while it holds the world.
---@return string? name The region's.
---@return string? message
local function record(folder, wanted, options)
  local store <close>, message, code = core.store.open(folder .. "/world.db")
  if code == "busy" then return nil, folder .. " is in use; stop its server first" end
  if not store then return nil, message end
  local path, settings, text = folder .. "/Regions.ini", nil, nil
  settings, message = config.read(folder, options.region, store:get("world", "region"))
  if not settings then return nil, message end
  local losses = describe_losses(store, wanted)
  if losses and not options.force then
    return nil, losses .. "Nothing was changed. With --force it goes ahead."
  end
  local name = wanted.name or settings.region.name
  text, message = rewrite(assert(files.read(path)), settings.region, wanted)
  message = message or select(2, config.parse(text --[[@as string]], path, name))
  if message or not text then return nil, message end
  if losses then store:put("world", CONSENT, size_of(wanted)) end
  message = select(2, store:commit()) or select(2, files.write(path, text))
  return not message and name or nil, message
end

---Gives a world that nobody has open another size, and perhaps another name and further keys.
---@param folder string
---@param wanted { width: integer, depth: integer, name?: string, keys?: table<string, string> }
---@param options { region?: string, force?: boolean }
---@return true? ok
---@return string? message
function resizing.change(folder, wanted, options)
  local name, message = nil, select(2, files.need_world(folder))
  if not message then
    name, message = record(folder, wanted, options)
  end
  if not name then return nil, message end
  local Engine = require("rezmela.world.engine")
  local engine, cause = Engine.open(folder, { region = name })
  if not engine then return nil, cause end
  return engine:close()
end

return resizing
