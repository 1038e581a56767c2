---`rezmela restore`.
---@type rezmela.cli.Command
return {
  summary = "make a world from a backup",
  description = "Verifies the backup first, and never overwrites anything.",
  arguments = {
    { name = "file", help = "written by `rezmela backup`" },
    { name = "dir", help = "a new or empty folder" },
  },
  run = function(args)
    local ok, message = require("rezmela.world.backup").restore(args.file, args.dir)
    if ok then
      io.stderr:write(("Restored the world in %s. `rezmela serve` opens it.\n"):format(args.dir))
    end
    return ok, message
  end,
}
