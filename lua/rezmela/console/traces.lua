---Lets several consoles trace one item, for which the runtime takes a single observer.
local traces = {}

---@type table<any, table<function, true>>
local observers_of = setmetatable({}, { __mode = "k" })

---@param runtime rezmela.Runtime
---@param handles table<any, true>
---@param observer fun(handle: any, direction: "in"|"out", event: string, ...: any)
---@return fun() stop
function traces.follow(runtime, handles, observer)
  for handle in pairs(handles) do
    local observers = observers_of[handle] or {}
    observers_of[handle], observers[observer] = observers, true
    runtime:trace(handle, function(...)
      for each in pairs(observers) do
        each(handle, ...)
      end
    end)
  end
  return function()
    for handle in pairs(handles) do
      observers_of[handle][observer] = nil
      if not next(observers_of[handle]) then runtime:trace(handle, nil) end
    end
  end
end

return traces
