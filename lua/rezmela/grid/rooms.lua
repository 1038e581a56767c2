---Makes breakout rooms: copies of a world that share no key, link or visitor with it.
local Visitors = require("rezmela.visitor.visitors")
local backup = require("rezmela.world.backup")
local config = require("rezmela.world.config")
local core = require("rezmela.core")
local files = require("rezmela.files")
local regions = require("rezmela.formats.regions")
local remembered = require("rezmela.visitor.remembered")

local rooms = {}

local PRIVATE_SPACES = { "auth", "auth.revoked", "invitations", "visitors" }

---@param team string
---@return string? team
---@return string? message
function rooms.check_team(team)
  if
    Visitors.check_name(team) == team
    and not team:find("^%.")
    and not team:find('[/,()%[%]"]')
  then
    return team
  end
  return nil,
    ('a team\'s name must suit a folder and have none of , ( ) [ ] "; got "%s"'):format(team)
end

---The teams of the people whose passes still work.
---@param archive string A backup of the world.
---@param folder string A new one to unpack it in.
---@return string[]? teams
---@return string? message
function rooms.teams(archive, folder)
  local store, message = nil, select(2, backup.restore(archive, folder))
  if not message then
    store, message = core.store.open(folder .. "/world.db")
  end
  if not store then return nil, message end
  local teams, seen = {}, {}
  for _, row in remembered.each(store) do
    if row.team and not seen[row.team] and (row.expires or 0) > os.time() then
      teams[#teams + 1], seen[row.team] = row.team, true
    end
  end
  store:close()
  table.sort(teams)
  return teams
end

---Far from where people put regions, and from any other room, so that no team walks into another.
---@param name string
---@return { x: integer, y: integer }
local function location_of(name)
  local hash = core.system.hash(name)
  local function far(digits)
    return (1 << 20) + tonumber(digits, 16) * 64
  end
  return { x = far(hash:sub(1, 4)), y = far(hash:sub(5, 8)) }
end

---@param folder string
---@param team string
---@param wanted { region?: string }
---@return string? failure
local function set_apart(folder, team, wanted)
  local store <close>, message = core.store.open(folder .. "/world.db")
  if not store then return message end
  local settings, cause = config.read(folder, wanted.region, store:get("world", "region"))
  if not settings then return cause end
  local region, hall = settings.region, settings.region.name
  local keys = assert(region.keys)
  region.name, region.uuid = ("%s (%s)"):format(hall, team), Visitors.new_key()
  region.location = location_of(region.name)
  keys.GridTrust = table.concat({ hall, hall .. " (*)", keys.GridTrust }, ", ")
  keys.InternalPort, keys.PublicAddress, keys.AdmitGuests = "0", nil, nil
  for _, space in ipairs(PRIVATE_SPACES) do
    store:clear(space)
  end
  local text
  text, message = regions.write(region)
  -- The hall's secret key may linger in the file's free pages, which a copy leaves out.
  message = message or select(2, store:backup(folder .. "/clean.db"))
  store:close()
  return message
    or select(2, os.rename(folder .. "/clean.db", folder .. "/world.db"))
    or select(2, files.write(folder .. "/Regions.ini", text --[[@as string]], true))
end

---Makes a room in a new folder, which the caller removes if this fails.
---@param archive string A backup of the world.
---@param folder string
---@param team string
---@param wanted { region?: string }
---@return string? failure
function rooms.make(archive, folder, team, wanted)
  return select(2, backup.restore(archive, folder)) or set_apart(folder, team, wanted)
end

---Whether a room is certainly as it was made: no server has it open, and nobody has been in it.
---@param folder string
---@return boolean
function rooms.unused(folder)
  local store <close> = core.store.open(folder .. "/world.db")
  return store ~= nil and remembered.each(store)() == nil
end

return rooms
