---Checks the options of a terrain import or export, which may come from a page or a command line.
local core = require("rezmela.core")
local spelling = require("rezmela.spelling")

local file_options = {}

local function is_number(value)
  return type(value) == "number" and math.abs(value + 0.0) <= 1e6
end

local function is_count(value)
  return is_number(value) and value % 1 == 0 and value >= 0 and value <= core.terrain.MAX_SIDE
end

local function pair_of(test)
  return function(value)
    return type(value) == "table" and #value == 2 and test(value[1]) and test(value[2])
  end
end

local function of_type(name)
  return function(value)
    return type(value) == name
  end
end

local function is_range(value)
  return pair_of(is_number)(value) and value[2] - value[1] >= 0.01
end

local function is_fit(value)
  return value == "resample" or value == "paste"
end

local RULES = {
  at = { pair_of(is_count), "x and y in whole metres" },
  bits = { is_count, "8 or 16" },
  clamp = { of_type("boolean"), "true or false" },
  fit = { is_fit, '"resample" or "paste"' },
  progress = { of_type("function"), "a function" },
  range = { is_range, "two heights, the lower first" },
  region = { of_type("string"), "the id of a region" },
  scale = { is_number, "a number" },
  size = { pair_of(is_count), "a width and a depth in points" },
  tile = { pair_of(is_count), "a column and a row, counted from 0 in the south-west" },
}

---@param options table
---@param names string[] The options that are allowed.
---@return true? ok
---@return string? message
function file_options.check(options, names)
  local allowed = {}
  for _, name in ipairs(names) do
    allowed[name] = RULES[name]
  end
  for name, value in pairs(options) do
    local rule = allowed[name]
    if not rule then
      return nil, ('there is no option "%s"%s'):format(name, spelling.hint(tostring(name), names))
    end
    if not rule[1](value) then return nil, ("%s must be %s"):format(name, rule[2]) end
  end
  return true
end

---Makes a progress function for one stretch of a longer job.
---@param progress? fun(fraction: number)
---@param from number
---@param to number
---@return fun(fraction: number)?
function file_options.stretch(progress, from, to)
  return progress and function(fraction)
    progress(from + (to - from) * fraction)
  end
end

return file_options
