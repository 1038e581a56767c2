---Files that come into a world or leave it: chooses the module for a file by its extension.
local options = require("rezmela.cli.options")

local transfer = {}

---@class rezmela.TransferWay
---@field extensions string[] In lower case, without the full stop.
---@field help string
---@field options? rezmela.cli.Option[] Kinds that share an option declare it under one name.
---@field run fun(engine: rezmela.Engine, args: table, print: fun(text: string)): any, string?

---@alias rezmela.TransferKind { import?: rezmela.TransferWay, export?: rezmela.TransferWay }

local KINDS = { "scene", "model" }

---@param direction "import"|"export"
---@return rezmela.TransferWay[]
local function ways(direction)
  local list = {}
  for _, kind in ipairs(KINDS) do
    list[#list + 1] = require("rezmela.transfer." .. kind)[direction]
  end
  return list
end

---@param direction "import"|"export"
---@return string
function transfer.describe(direction)
  local rows = {}
  for i, way in ipairs(ways(direction)) do
    rows[i] = { "." .. table.concat(way.extensions, " ."), way.help }
  end
  return (options.columns(rows):gsub("\n$", ""))
end

---@param direction "import"|"export"
---@param ... rezmela.cli.Option Those of every kind.
---@return rezmela.cli.Option[]
function transfer.options(direction, ...)
  local list, seen = { ... }, {}
  for _, way in ipairs(ways(direction)) do
    for _, option in ipairs(way.options or {}) do
      if not seen[option.name] then
        seen[option.name], list[#list + 1] = true, option
      end
    end
  end
  return list
end

---@param direction "import"|"export"
---@param engine rezmela.Engine
---@param args table With `file`, an absolute path.
---@param print fun(text: string)
---@return any ok
---@return string? message
function transfer.apply(direction, engine, args, print)
  local extension = args.file:lower():match("([^./]*)$")
  for _, way in ipairs(ways(direction)) do
    for _, known in ipairs(way.extensions) do
      if known == extension then return way.run(engine, args, print) end
    end
  end
  return nil,
    ("%s: cannot %s this kind of file. These work:\n%s"):format(
      args.file,
      direction,
      transfer.describe(direction)
    )
end

return transfer
