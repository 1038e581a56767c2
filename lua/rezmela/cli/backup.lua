---`rezmela backup`.
local files = require("rezmela.files")
local reach = require("rezmela.cli.reach")

---Has the world's server, if there is one, commit even what could have waited.
---@param folder string
---@return string? failure
local function flush(folder)
  local client <close>, message = require("rezmela.console.client").connect(folder)
  if not client then return message end
  return select(2, client:command("backup", {}))
end

---@type rezmela.cli.Command
return {
  summary = "copy a whole world into one file, even while it is served",
  description = "The file holds the world's keys, so only you may read it. `rezmela restore` opens it.",
  arguments = { reach.FOLDER, { name = "file", help = "such as clinic.tar.gz, outside the world" } },
  run = function(args)
    local message = select(2, files.need_world(args.dir)) or flush(args.dir)
    if message then return nil, message end
    return require("rezmela.world.backup").take(args.dir, args.file)
  end,
  apply = function(engine)
    return engine:save_all()
  end,
}
