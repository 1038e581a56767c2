---Reads the files that a world runs on, and remembers them so that it can tell which changed.
---It compares contents, so no way of saving a file and no lost notification can hide a change.
local core = require("rezmela.core")
local files = require("rezmela.files")
local lfs = require("lfs")
local tables = require("rezmela.tables")

---@class rezmela.Watched
---@field files table<string, { key: string, stamp: string }> By path.
---@field folders table<string, { key: string, names: table<string, true> }> By path.
---@field grown boolean Whether there are paths that `places` has not reported.
local Watched = {}
Watched.__index = Watched

---A larger file is told by its attributes, since reading it at every poll would take too long.
local MAX_COMPARED = 1 << 20

---@return rezmela.Watched
function Watched.new()
  return setmetatable({ files = {}, folders = {}, grown = true }, Watched)
end

---@param path string
---@param bytes? string What the file holds, if that is known.
---@return string
local function stamp_of(path, bytes)
  local about = lfs.attributes(path)
  if not about or about.mode ~= "file" then return "" end
  if about.size > MAX_COMPARED then
    return ("%d %d %d %d"):format(about.size, about.ino, about.modification, about.change)
  end
  return core.system.hash(bytes or files.read(path) or "")
end

---Returns nothing for a file that is not there, and watches for it all the same.
---@param path string
---@param key string What `poll` reports when the file changes.
---@param limit? integer
---@return string? bytes
---@return string? message
function Watched:read(path, key, limit)
  local bytes, message
  if files.is_file(path) then
    bytes, message = files.read(path, limit)
  end
  -- The first stamp stays until a poll, or reading a file again would hide its change.
  if not self.files[path] then
    self.files[path], self.grown = { key = key, stamp = stamp_of(path, bytes) }, true
  end
  return bytes, message
end

---@param path string
---@return table<string, true>
local function names_in(path)
  local names = {}
  for _, name in ipairs(files.list(path)) do
    names[name] = true
  end
  return names
end

---@param path string
---@param key string `poll` reports "key/name" for each name that comes or goes.
---@return string[] names
function Watched:list(path, key)
  if not self.folders[path] then
    self.folders[path], self.grown = { key = key, names = names_in(path) }, true
  end
  return files.list(path)
end

---Returns the sorted keys of all that changed since the last poll.
---@return string[]
function Watched:poll()
  local changed = {}
  for path, file in pairs(self.files) do
    local stamp = stamp_of(path)
    if stamp ~= file.stamp then
      file.stamp, changed[file.key] = stamp, true
    end
  end
  for path, folder in pairs(self.folders) do
    local old, new = folder.names, names_in(path)
    for _, names in ipairs { old, new } do
      for name in pairs(names) do
        if old[name] ~= new[name] then changed[folder.key .. "/" .. name] = true end
      end
    end
    folder.names = new
  end
  return tables.sorted_keys(changed)
end

---Returns the folders in which a change to a watched file would show.
---@return table<string, true>
function Watched:places()
  local wanted, places = {}, {}
  for path in pairs(self.files) do
    wanted[path:match("^(.*)/")] = true
  end
  for path in pairs(self.folders) do
    wanted[path] = true
  end
  for path in pairs(wanted) do
    local place = path
    while place ~= "" and not files.is_folder(place) do
      place = place:match("^(.*)/")
    end
    places[place] = true
  end
  self.grown = false
  return places
end

return Watched
