---What the word at the cursor could become. Names are looked up, and nothing typed is called.
local definitions = require("rezmela.console.definitions")

local MAX_CHOICES, MAX_KEYS, MAX_INHERITANCE = 400, 100000, 8

---@param value any
---@param key any
---@return any
local function index(value, key)
  local ok, found = pcall(function()
    return value[key]
  end)
  if ok then return found end
end

---Follows a path such as `world.terrain` or `list[1].state`.
---@param env table
---@param path string
---@return any
local function follow(env, path)
  local value = env
  for name in path:gmatch("[%w_]+") do
    value = index(value, math.tointeger(tonumber(name)) or name)
  end
  return value
end

---@param value any
---@return table<any, true>
local function keys_of(value)
  local keys, count = {}, 0
  local class = definitions.class_of(value)
  for _, member in ipairs(class and definitions.members(class) or {}) do
    keys[member.name] = true
  end
  for _ = 1, MAX_INHERITANCE do
    for key in pairs(type(value) == "table" and value or {}) do
      keys[key], count = true, count + 1
      if count > MAX_KEYS then break end
    end
    local metatable = debug.getmetatable(value)
    -- The consoles' shared variables are where new names go.
    value = metatable
      and (type(metatable.__index) == "table" and metatable.__index or metatable.__newindex)
  end
  return keys
end

---The names that are typed in quotes: those of objects and scripts.
---@param engine rezmela.Engine
---@return table<string, true>
local function quoted_names(engine)
  local names = {}
  for _, category in ipairs(engine.world.library:categories()) do
    for _, name in ipairs(category.objects) do
      names[name] = true
    end
  end
  for _, name in ipairs(engine.sources:list()) do
    names[name] = true
  end
  return names
end

---Returns the text after a quote that is still open.
---@param line string
---@return string?
local function open_string(line)
  return (line:gsub("\\.", "??"):gsub("([\"']).-%1", "")):match("[\"'](.*)$")
end

---@param env table
---@param line string
---@return string word
---@return table<string, true> names
local function member_names(env, line)
  local path, word = line:match("([%w_.:%[%]]-)([%w_]*)$")
  local is_call = line:sub(1, #line - #path - #word):find("[)}\"']$")
  path = path:match("%.%.(.*)$") or not is_call and path:gsub("^.*%[([%a_])", "%1") or "?"
  local owner, names = follow(env, path), {}
  if path ~= "" and not path:find("[%w_%]][.:]$") then return word, names end
  for key in pairs(keys_of(owner)) do
    local fits = type(key) == "string" and key:find("^[%a_][%w_]*$") and not key:find("^__")
    if fits and (path:sub(-1) ~= ":" or type(index(owner, key)) == "function") then
      names[key] = true
    end
  end
  if path == "" then names.board = true end
  return word, names
end

---@param engine rezmela.Engine
---@param env table
---@param line string Up to the cursor.
---@return string word
---@return string[] choices In order. Of too many, some from each end.
return function(engine, env, line)
  local word = open_string(line)
  local names
  if word then
    names = quoted_names(engine)
  else
    word, names = member_names(env, line)
  end
  local choices = {}
  for name in pairs(names) do
    if name:sub(1, #word) == word then choices[#choices + 1] = name end
  end
  table.sort(choices)
  if #choices > MAX_CHOICES then
    choices[MAX_CHOICES] = choices[#choices] -- The first and the last decide what all share.
    choices = table.move(choices, 1, MAX_CHOICES, 1, {})
  end
  return word, choices
end
