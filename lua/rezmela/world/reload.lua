---Brings a running world up to date with its files.
local reload = {}

---@param engine rezmela.Engine
---@param name string
---@param path string
local function refresh_script(engine, name, path)
  if engine.sources.by_name[name] then engine.sources:refresh(name) end
  -- The same file may also be a module of other scripts.
  if not (engine.sources:read(name) or engine.runtime.modules.loaded[name]) then
    return engine.problems:set(path, nil)
  end
  local ok, message = engine.runtime:reload_module(name)
  if not engine.sources.by_name[name] or not ok then
    engine.problems:set(path, not ok and message .. "; the old code runs on" or nil)
  end
end

---Takes in every change since the last call, and then tells the scripts that subscribe to "file".
---@param engine rezmela.Engine
---@return boolean changed
function reload.poll(engine)
  local paths, objects = engine.watched:poll(), {}
  if paths[1] then engine.problems.failed = {} end
  for _, path in ipairs(paths) do
    local script, object = path:match("^scripts/(.*)%.lua$"), path:match("^library/([^/]+)")
    if script then
      refresh_script(engine, (script:gsub("/", ".")), path)
    elseif object and not objects[object] then
      objects[object] = true
      engine.catalog:refresh(object)
    end
    engine.events:raise("file", path)
  end
  return paths[1] ~= nil
end

return reload
