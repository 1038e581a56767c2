---The pictures that builders upload, kept in images/ under the hash of their bytes.
local core = require("rezmela.core")
local files = require("rezmela.files")

---@class rezmela.Images
---@field folder string
---@field lent table<string, string> The paths of the library's own pictures, by name.
local Images = {}
Images.__index = Images

Images.MAX_BYTES = 16 << 20

---Only formats that cannot hold a script.
local FORMATS = {
  { extension = "png", type = "image/png", start = "^\x89PNG\r\n\x1A\n" },
  { extension = "jpg", type = "image/jpeg", start = "^\xFF\xD8\xFF" },
  { extension = "webp", type = "image/webp", start = "^RIFF....WEBP" },
}

---@param bytes string
---@return string? name
---@return string? type
local function identify(bytes)
  for _, format in ipairs(FORMATS) do
    if bytes:find(format.start) then
      return core.system.hash(bytes) .. "." .. format.extension, format.type
    end
  end
  return nil
end

---@param world_folder string
---@return rezmela.Images
function Images.new(world_folder)
  return setmetatable({ folder = world_folder .. "/images", lent = {} }, Images)
end

---@param bytes string
---@return string? refusal
function Images.refuse(bytes)
  if #bytes > Images.MAX_BYTES then
    return ("an image may have %d MiB"):format(Images.MAX_BYTES >> 20)
  end
  return not identify(bytes) and "this is not a PNG, JPEG or WebP image" or nil
end

---@param bytes string
---@return string? reference
---@return string? message
function Images:add(bytes)
  local refusal = Images.refuse(bytes)
  if refusal then return nil, refusal end
  local name = identify(bytes)
  local ok, message = files.make_folder(self.folder)
  if ok then
    ok, message = files.write(self.folder .. "/" .. name, bytes)
  end
  return ok and "image:" .. name, message
end

---Lets a file elsewhere be fetched as an image.
---@param path string
---@param bytes string
---@return string? reference
function Images:lend(path, bytes)
  local name = identify(bytes)
  if name then self.lent[name] = path end
  return name and "image:" .. name
end

---@param name string
---@return string? bytes
---@return string? type
function Images:read(name)
  if not name:find("^%x+%.%l+$") then return nil end
  local bytes = files.read(self.lent[name] or self.folder .. "/" .. name, Images.MAX_BYTES)
  local _, type = identify(bytes or "")
  return type and bytes, type
end

return Images
