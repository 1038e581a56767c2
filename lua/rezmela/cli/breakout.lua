---`rezmela breakout`.
local files = require("rezmela.files")
local reach = require("rezmela.cli.reach")

---@param team string
---@return string? team
---@return string? message
local function check_team(team)
  return require("rezmela.grid.rooms").check_team(team)
end

---@param args table
---@param home string
---@return string[]? teams
---@return string? message
local function teams_of(args, home)
  if args.team and args.team[1] then return args.team end
  local copy = home .. "/.teams"
  files.remove(copy)
  local message = select(2, require("rezmela.world.backup").restore(home .. "/.copy", copy))
  local teams = message and {} or require("rezmela.grid.rooms").teams(copy .. "/world.db")
  files.remove(copy)
  for _, team in ipairs(teams) do
    message = message or select(2, check_team(team))
  end
  if teams[1] and not message then return teams end
  return nil, message or "nobody is in a team; name the teams after the folder"
end

---@param args table
---@param home string
---@return string[]? teams
---@return string? message
local function make_rooms(args, home)
  local archive, teams = home .. "/.copy", nil
  local message = select(2, files.make_folder(home))
    or select(2, require("rezmela.cli.backup").run { dir = args.dir, file = archive })
  if not message then
    teams, message = teams_of(args, home)
  end
  for _, team in ipairs(teams or {}) do
    local folder = home .. "/" .. team
    if files.is_folder(folder) then
      io.stderr:write(folder, " is served as it is; delete it to get a fresh copy\n")
    else
      message = message
        or select(2, require("rezmela.grid.rooms").make(archive, folder, team, args))
    end
  end
  os.remove(archive)
  os.remove(home) -- Only an empty one goes.
  return not message and teams or nil, message
end

---@param args table
---@return string? message
local function lacks_grid(args)
  local settings, message = require("rezmela.world.config").read(args.dir, args.region)
  if args.grid or settings and settings.settings.Grid then return nil end
  return message or "the rooms need a grid: give --grid, or Grid in Regions.ini"
end

---@type rezmela.cli.Command
return {
  summary = "copy a world for each team, and serve the copies on the grid",
  description = "The copies go in DIR-breakouts. Ctrl-C saves and stops them.",
  arguments = {
    reach.FOLDER,
    {
      name = "team",
      many = true,
      optional = true,
      convert = check_team,
      help = "the teams (default: those that people are in)",
    },
  },
  options = {
    { name = "grid", value = "URL", help = "the grid that the world is on" },
    { name = "host", value = "H", help = "0.0.0.0 lets other machines in (default 127.0.0.1)" },
    reach.REGION,
  },
  run = function(args)
    local message = select(2, files.need_world(args.dir)) or lacks_grid(args)
    if message then return nil, message end
    local home = files.absolute(args.dir):gsub("/%.$", "") .. "-breakouts"
    local teams, cause = make_rooms(args, home)
    if not teams then return nil, cause end
    local children <close> = require("rezmela.grid.children").new()
    for _, team in ipairs(teams) do
      local words = { home .. "/" .. team }
      for _, option in ipairs { "grid", "host" } do
        words[#words + 1] = args[option] and ("--%s=%s"):format(option, args[option])
      end
      local link = children:serve(words)
      if not link then
        return nil, ('the room of "%s" did not start, so none is served'):format(team)
      end
      io.stdout:write(team, ": ", link, "\n"):flush()
    end
    children:await_signal()
    return true
  end,
}
