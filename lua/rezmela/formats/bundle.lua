---A scene with what it needs, as one gzipped tar file. It holds data and never code:
---scene.rmsf, land, images/N, and objects/N/ with name, model.glb and config.ini.
---A member's name only tells its kind, and is never used as a path.
local archive = require("rezmela.archive")
local tar = require("rezmela.formats.tar")

local bundle = {}

---@class rezmela.formats.Bundle
---@field scene string
---@field land? string
---@field images string[]
---@field objects { name: string, model: string, card: string? }[]

local MAX_UNPACKED, MAX_MEMBERS, PIECE = 512 << 20, 5000, 1 << 20

local KIND =
  { what = "a scene that RezMela has packed", bytes = MAX_UNPACKED, members = MAX_MEMBERS }

local OBJECT_FIELDS = { name = "name", ["model.glb"] = "model", ["config.ini"] = "card" }

---@param contents rezmela.formats.Bundle
---@param progress fun() It may yield.
---@return string? bytes
---@return string? message
function bundle.write(contents, progress)
  local members, total =
    { { "scene.rmsf", contents.scene }, contents.land and { "land", contents.land } }, 0
  for number, image in ipairs(contents.images) do
    members[#members + 1] = { "images/" .. number, image }
  end
  for number, object in ipairs(contents.objects) do
    for _, file in ipairs { "name", "model.glb", "config.ini" } do
      local bytes = object[OBJECT_FIELDS[file]]
      members[#members + 1] = bytes and { ("objects/%d/%s"):format(number, file), bytes }
    end
  end
  for _, member in ipairs(members) do
    total = total + #member[2] + 1024 -- With the header and padding of tar.
  end
  if total > MAX_UNPACKED // 2 or #members > MAX_MEMBERS then
    return nil,
      ("a packed scene may hold %d MiB in %d files"):format(MAX_UNPACKED >> 21, MAX_MEMBERS)
  end
  local writer <close> = archive.writer()
  for _, member in ipairs(members) do
    writer:begin(member[1], #member[2])
    for at = 1, #member[2], PIECE do
      writer:write(member[2]:sub(at, at + PIECE - 1))
      progress()
    end
  end
  return writer:finish()
end

---@param path string
---@param file string Names it in messages.
---@param progress fun() It may yield.
---@return rezmela.formats.Bundle? contents
---@return string? message
function bundle.read(path, file, progress)
  local members = {}
  local failure = tar.walk(path, KIND, function(name, _, take)
    members[name] = take()
  end, progress)
  if failure or not members["scene.rmsf"] then
    return nil, ("%s: %s"):format(file, failure or ("is not " .. KIND.what))
  end
  local contents = { scene = members["scene.rmsf"], land = members.land, images = {}, objects = {} }
  for number = 1, MAX_MEMBERS do
    local object = {}
    for name, field in pairs(OBJECT_FIELDS) do
      object[field] = members[("objects/%d/%s"):format(number, name)]
    end
    contents.images[#contents.images + 1] = members["images/" .. number]
    contents.objects[#contents.objects + 1] = object.name and object.model and object or nil
  end
  return contents
end

return bundle
