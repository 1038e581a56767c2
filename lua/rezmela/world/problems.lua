---The files that are wrong right now. Each problem is logged and told to builders when it arises,
---and to a builder who comes in while it lasts.
---@class rezmela.Problems
---@field engine rezmela.Engine
---@field by_file table<string, string>
---@field failed table<string, true> The scripts that have failed since a file was last saved.
local Problems = {}
Problems.__index = Problems

---@param engine rezmela.Engine
---@return rezmela.Problems
function Problems.new(engine)
  return setmetatable({ engine = engine, by_file = {}, failed = {} }, Problems)
end

---@param file string
---@param message? string Nil when the file is right.
function Problems:set(file, message)
  local before = self.by_file[file]
  self.by_file[file] = message
  if message and message ~= before then
    self.engine.log:write("error", message)
    self.engine.visitors:notify(message, "error", "builder")
  elseif before and not message then
    self.engine.visitors:notify(file .. " is in order again.", "info", "builder")
  end
end

---Tells builders of a script's suspension, and of its first failure since a file was saved.
---@param file string
---@param message string
---@param suspended boolean
function Problems:fault(file, message, suspended)
  if self.failed[file] and not suspended then return end
  self.failed[file] = true
  local outcome = suspended and "; the script is suspended until its file is saved" or ""
  self.engine.visitors:notify(message .. outcome, "error", "builder")
end

---@return string[]
function Problems:list()
  local list = {}
  for _, message in pairs(self.by_file) do
    list[#list + 1] = message
  end
  table.sort(list)
  return list
end

return Problems
