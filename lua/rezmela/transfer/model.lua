---A glTF model, which becomes a library object.
local files = require("rezmela.files")

---@param word string
---@return number? factor
---@return string? message
local function factor(word)
  local number, message = require("rezmela.formats.vector").number(word)
  if number and number <= 0 then return nil, "must be above 0" end
  return number, message
end

---@type rezmela.TransferKind
return {
  import = {
    extensions = { "glb" },
    help = "a model: it is added to the library under the file's name",
    options = { { name = "scale", value = "FACTOR", convert = factor, help = "resize a model" } },
    run = function(engine, args, print)
      local name = args.file:match("([^/]*)%.[^.]*$")
      local bytes, message = files.read(args.file, require("rezmela.formats.glb").MAX_BYTES)
      if not bytes then return nil, message end
      local entry, info = engine.catalog:add_model(name, bytes, args.scale)
      if not entry then
        return nil, info --[[@as string]]
      end
      ---@cast info rezmela.GlbInfo
      for _, warning in ipairs(info.warnings) do
        print("warning: " .. warning)
      end
      if info.suggested_scale then
        print(("To correct it, import it again with --scale %g."):format(info.suggested_scale))
      end
      print(('Added "%s" to the library.'):format(name))
      return true
    end,
  },
}
