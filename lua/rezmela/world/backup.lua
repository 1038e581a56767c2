---Packs a world's folder into one file, and unpacks it again.
---The file is a gzipped tar: a label, the folder's files under world/, and a checksum of them all.
local archive = require("rezmela.archive")
local core = require("rezmela.core")
local files = require("rezmela.files")
local lfs = require("lfs")
local tar = require("rezmela.formats.tar")

local backup = {}

local LABEL, CHECKSUM, PREFIX = "rezmela-backup-1", "checksum", "world/"
local MAX_BYTES = 4 << 30
local MEMBER_OVERHEAD = 8192 -- More than tar spends on one header, the longest name and padding.

local KIND = {
  what = "a backup that this RezMela can read",
  bytes = MAX_BYTES,
  members = MAX_BYTES // MEMBER_OVERHEAD,
}

---@param path string
---@return string? identity The same for every path to one folder.
local function identity(path)
  local about = lfs.attributes(path)
  return about and about.dev .. ":" .. about.ino
end

---@param path string Of a folder.
---@param folder string
---@return boolean
local function lies_in(path, folder)
  local here = identity(path)
  if not here or here == identity(folder) then return here ~= nil end
  return here ~= identity(path .. "/..") and lies_in(path .. "/..", folder)
end

---A hidden place beside `path`, which is cleared away when the variable that holds it closes.
---@param path string Absolute.
---@return { path: string }
local function scratch_beside(path)
  local name = "/.rezmela-" .. core.system.hash(core.system.random(16))
  return setmetatable({ path = path:match("^(.*)/") .. name }, {
    __close = function(self)
      files.remove(self.path)
    end,
  })
end

---The database's log, lock and earlier formats, which must never meet another copy of it.
---@param name string
---@return boolean
local function is_beside_database(name)
  return name:find("^world%.db[-.]") ~= nil
end

---Adds the files below `folder .. prefix` to `names`. Links are followed, except in a circle.
---@param folder string
---@param prefix string
---@param names string[]
---@param above table<string, true?>
---@return string? failure
local function gather(folder, prefix, names, above)
  local here = identity(folder .. prefix)
  if not here or above[here] then return nil end
  local readable, entries, listing = pcall(lfs.dir, folder .. prefix)
  if not readable then return tostring(entries) end
  above[here] = true
  for entry in entries, listing do
    local name = prefix .. entry
    if files.is_file(folder .. name) then
      local passing = is_beside_database(name) or entry:find("^%.draft%-%x+$")
      if not passing then names[#names + 1] = name end
    elseif entry ~= "." and entry ~= ".." and files.is_folder(folder .. name) then
      local failure = gather(folder, name .. "/", names, above)
      if failure then return failure end
    end
  end
  above[here] = nil
  return nil
end

---@param sum string
---@param name string
---@param bytes string
---@return string
local function add_to_sum(sum, name, bytes)
  return core.system.hash(sum .. core.system.hash(bytes) .. name)
end

---@param folder string
---@param database string The copy that stands in for world.db.
---@param file string
---@return true? ok
---@return string? message
local function pack(folder, database, file)
  local names, sum, size = {}, "", 2 * MEMBER_OVERHEAD
  local failure = gather(folder .. "/", "", names, {})
  if failure then return nil, failure end
  table.sort(names)
  local writer <close>, trouble = archive.writer(file, true)
  if not writer then return nil, trouble end
  writer:begin(LABEL, 0)
  for _, name in ipairs(names) do
    local path = name == "world.db" and database or folder .. "/" .. name
    size = size + (lfs.attributes(path, "size") or 0) + MEMBER_OVERHEAD
    if size > MAX_BYTES then return nil, path .. ": a backup holds at most 4 GiB" end
    local bytes, message = files.read(path)
    if bytes then
      writer:begin(PREFIX .. name, #bytes)
      writer:write(bytes)
      sum = add_to_sum(sum, name, bytes)
    elseif files.is_file(path) then -- A live world may have deleted it since it was listed.
      return nil, message
    end
  end
  writer:begin(CHECKSUM, #sum)
  writer:write(sum)
  return writer:finish()
end

---@param file string
---@return boolean
local function is_replaceable(file)
  if (lfs.attributes(file, "size") or 0) == 0 then return true end
  local reader <close> = archive.reader(file, MAX_BYTES)
  return reader ~= nil and reader:next() == LABEL
end

---Writes a private backup of what the world has committed. Another process may be serving it.
---@param folder string
---@param file string
---@return true? ok
---@return string? message
function backup.take(folder, file)
  file = files.absolute(file)
  local place = file:match("^.*/")
  if not files.is_folder(place) then return nil, place .. ": there is no such folder" end
  if lies_in(place, folder) then return nil, file .. ": a backup belongs outside its world" end
  if not is_replaceable(file) then return nil, file .. " is not a backup, and was left as it is" end
  -- The database comes first, since a file is written before the commit that refers to it.
  local database <close> = scratch_beside(file)
  local ok, message = core.store.copy(folder .. "/world.db", database.path)
  if not ok then return nil, message end
  return pack(folder, database.path, file)
end

---@param member string
---@return string? name Within the world's folder, if that is where it leads.
local function inner_name(member)
  local name = member:match("^" .. PREFIX .. "(.+)$")
  if not name or ("/" .. name .. "/"):find("/%.?%.?/") or is_beside_database(name) then
    return nil
  end
  return name
end

---@param file string
---@param folder string
---@return string? failure
local function unpack_into(file, folder)
  local sum, checked, fault ---@type string?, boolean?, string?
  local failure = tar.walk(file, KIND, function(member, _, take)
    local bytes, name = take() or "", inner_name(member)
    if not sum then
      sum, fault = "", member ~= LABEL and "is not " .. KIND.what or nil
    elseif checked or member == CHECKSUM then
      checked, fault = true, (checked or bytes ~= sum) and "is damaged" or nil
    elseif name then
      local path = folder .. "/" .. name
      fault = select(2, files.make_folder(path:match("^(.*)/")))
        or select(2, files.write(path, bytes, true))
      sum = add_to_sum(sum, name, bytes)
    else
      fault = ("%q has no place in a world"):format(member)
    end
    return fault ~= nil
  end)
  return failure or fault or not checked and "is cut short" or nil
end

---@param folder string
---@return string? failure
local function examine(folder)
  if not files.is_file(folder .. "/world.db") then return "it holds no world.db" end
  local store <close>, message = core.store.open(folder .. "/world.db")
  if not store then return message end
  return select(2, store:check())
end

---@param path string
---@return boolean
local function is_vacant(path)
  if not lfs.symlinkattributes(path) then return true end
  local readable, entries, listing = pcall(lfs.dir, path)
  if not readable then return false end
  for name in entries, listing do
    if name ~= "." and name ~= ".." then return false end
  end
  return true
end

---Makes a world from a backup, in a folder that is empty or not there. It appears whole, and only
---once it has been verified.
---@param file string
---@param folder string
---@return true? ok
---@return string? message
function backup.restore(file, folder)
  local target = files.absolute(folder)
  if not is_vacant(target) then
    return nil, folder .. " is not an empty folder, and was left as it is; name a new one"
  end
  local draft <close> = scratch_beside(target)
  local failure = unpack_into(file, draft.path) or examine(draft.path)
  for _, name in ipairs { "library", "scenes", "scripts" } do
    failure = failure or select(2, files.make_folder(draft.path .. "/" .. name))
  end
  if failure then return nil, ("%s: %s; nothing was restored"):format(file, failure) end
  local ok, cause = os.rename(draft.path, target)
  if not ok then return nil, ("%s: %s; nothing was restored"):format(folder, cause) end
  return true
end

return backup
