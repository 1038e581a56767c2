---RMSF, the saved scene: a header, then a line for each object, its fields between bars.

---@class rezmela.formats.SceneObject
---@field name string
---@field pos rezmela.Vec Metres.
---@field rot rezmela.Vec Euler degrees.
---@field size? number A scale factor. Reading always gives one.
---@field changes? string Hand edits, as `<position>^<quaternion>^<size>^<colour>`.
---@field audience? "builder" Only builders see it.
---@field extra? string[] Reading always gives a list.
---@field line? integer

---@class rezmela.formats.Environment
---@field water? number Metres.
---@field sun? number Hours after dawn.
---@field wind? number
---@field direction? number Of the wind: degrees from east.

---@class rezmela.formats.Scene
---@field version? integer Of the file that was read. Writing chooses its own.
---@field objects rezmela.formats.SceneObject[]
---@field environment? rezmela.formats.Environment
---@field directives? string[][] The fields of the other `!` lines; the first keeps its `!`.

---Called now and then with the share that is done, from 0 to 1. It may yield.
---@alias rezmela.formats.Progress fun(share: number)

local syntax = require("rezmela.formats.rmsf.syntax")

return {
  parse = require("rezmela.formats.rmsf.parse"),
  write = require("rezmela.formats.rmsf.write"),
  MAX_BYTES = syntax.MAX_BYTES,
  MAX_OBJECTS = syntax.MAX_OBJECTS,
}
