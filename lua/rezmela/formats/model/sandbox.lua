---Runs a model's text with a few harmless globals, for a bounded number of steps.
local sandbox = {}

local MAX_STEPS, MAX_KIBIBYTES = 4000000, 64 * 1024
-- So often that a string which keeps doubling is caught within a few doublings.
local STEPS_PER_CHECK = 16
local CHUNK = "=model"
local MATH = [[abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger
  modf pi rad sin sqrt tan tointeger type ult]]

local function pick(library, names)
  local picked = {}
  for name in names:gmatch("%S+") do
    picked[name] = library[name]
  end
  return picked
end

---Left out is whatever could work for long inside C, catch the limit's error, or differ between
---runs: patterns, `rep`, `pcall`, `pairs` and `math.random`.
local function environment(globals)
  local env = pick(_G, "assert error ipairs select tonumber tostring type")
  env.math = pick(math, MATH)
  env.string = pick(string, "byte char format len lower sub upper")
  env.table = pick(table, "insert remove unpack")
  for name, value in pairs(globals) do
    env[name] = value
  end
  return setmetatable(env, {
    __index = function(_, name)
      error(("'%s' is not defined"):format(name), 0)
    end,
  })
end

---Returns the line of the model that a thread has reached.
---@param thread thread
---@return integer?
function sandbox.line(thread)
  for level = 0, 20 do
    local frame = debug.getinfo(thread, level, "Sl")
    if not frame then return end
    if frame.source == CHUNK then return frame.currentline end
  end
end

local function limit(thread)
  local steps, ceiling = 0, collectgarbage("count") + MAX_KIBIBYTES
  debug.sethook(thread, function()
    steps = steps + STEPS_PER_CHECK
    if steps > MAX_STEPS then
      error(("still running after %d steps; is there an endless loop?"):format(MAX_STEPS), 0)
    elseif collectgarbage("count") > ceiling then
      error(("uses more than %d MiB of memory"):format(MAX_KIBIBYTES // 1024), 0)
    end
  end, "", STEPS_PER_CHECK)
end

local function failure(cause, line)
  if type(cause) ~= "string" then cause = "raised a " .. type(cause) end
  local own_line, rest = cause:match("^model:(%d+): (.*)")
  return false, rest or cause, tonumber(own_line) or line
end

---@param text string
---@param globals table<string, any>
---@param finish fun(returned: any): any Runs under the same limits.
---@return boolean ok
---@return any result What `finish` returned, or the cause of its failure.
---@return integer? line Where it failed.
function sandbox.run(text, globals, finish)
  local env = environment(globals)
  -- A variable to close keeps `return box {}` from being a tail call, which would lose its line.
  local chunk, syntax_error = load("local _ <close> = nil; " .. text, CHUNK, "t", env)
  if not chunk then return failure(syntax_error) end
  local thread = coroutine.create(function()
    return finish(chunk())
  end)
  limit(thread)
  local strings = debug.getmetatable("")
  local methods = strings.__index
  strings.__index = env.string
  local ok, result = coroutine.resume(thread)
  strings.__index = methods
  if not ok then return failure(result, sandbox.line(thread)) end
  return true, result
end

return sandbox
