---Runs the scripts of one world: their environments, events, messages, timers and saved state.
---It knows items only as handles, each with a record that belongs to the framework.
local Budget = require("rezmela.runtime.budget")
local Cleanups = require("rezmela.runtime.cleanups")
local Events = require("rezmela.runtime.events")
local Modules = require("rezmela.runtime.modules")
local Personal = require("rezmela.runtime.personal")
local Play = require("rezmela.runtime.play")
local Rates = require("rezmela.runtime.rates")
local Supervisor = require("rezmela.runtime.supervisor")
local Tasks = require("rezmela.runtime.tasks")
local Worker = require("rezmela.runtime.worker")
local autoload = require("rezmela.base.autoload")
local core = require("rezmela.core")
local globals = require("rezmela.runtime.globals")
local limits = require("rezmela.runtime.limits")
local mistakes = require("rezmela.runtime.mistakes")
local reload = require("rezmela.runtime.reload")
local sandbox = require("rezmela.runtime.sandbox")
local usage = require("rezmela.runtime.usage")

local salvage = autoload("rezmela.runtime.salvage")

---One compiled file, of which any number of scripts are instances.
---@class rezmela.Source
---@field name string
---@field path string
---@field level "object" | "system"
---@field chunk function
---@field slot integer How the dispatcher refers to it.
---@field metatable table Of its scripts' environments.
---@field store any

---@class rezmela.RuntimeOptions
---@field heartbeat? { frames: integer?, interval: number? }
---@field limits? table<string, number>
---@field seed? integer Of `math.random`.
---@field globals? table<string, table> Added to each level's own.
---@field find_module? rezmela.runtime.FindModule
---@field resolve_module? fun(name: string, level: string, user?: string): string
---@field store_for? fun(name: string): any The `store` of a system script or module.
---@field resolve fun(id: integer): rezmela.Handle Finds the handles in saved state, even gone ones.
---@field linked? fun(handle: rezmela.Handle, address: integer): rezmela.Handle[] See `post_linked`.
---@field log? fun(level: "print" | "warning" | "error", text: string)
---@field on_fault? fun(script: rezmela.Script, message: string?, suspended: boolean) With no
---message, a suspended script runs again.
---@field on_mistake? fun(mistake: rezmela.Mistake)
---@field on_suspend? fun(script: rezmela.Script) Comes at once, whatever the cause.
---@field on_unsaved? fun(script: rezmela.Script, message: string?) What its saved state lacks has
---changed.

---@class rezmela.HandleClass
---@field name string
---@field methods? table
---@field getters? table<any, fun(context: any, record: any): any>
---@field context? any
---@field set? fun(record: any, key: any, value: any, handle: rezmela.Handle)
---@field describe? fun(record: any, handle: rezmela.Handle): string

---@class rezmela.Runtime
---@field budget rezmela.Budget
---@field worker rezmela.Worker
---@field events rezmela.Events
---@field play rezmela.Play
---@field heartbeat table What the console has of the scripts' `heartbeat`.
---@field timer table The scripts' `timer`; what the framework starts with it belongs to no script.
---@field dispatcher rezmela.core.Dispatcher
---@field current fun(self: rezmela.Runtime): ...
---@field supervisor rezmela.runtime.Supervisor
---@field modules rezmela.runtime.Modules
---@field tasks rezmela.runtime.Tasks
---@field cleanups rezmela.runtime.Cleanups
---@field rates rezmela.runtime.Rates
---@field heed fun(method: string, ...: any): ... See `mistakes.listener`.
---@field limits table<string, number>
---@field metatables table<string, table> Of the environments of each level.
---@field private loan rezmela.Loan
---@field unstarted table<rezmela.Script, "rez"|"start"> See `reload.start_blank`.
---@field unweighed table<rezmela.Script, table> Those that wait for the worker to weigh them.
---@field private personal rezmela.runtime.Personal
---@field private store_for fun(name: string): any
---@field private tracers table<rezmela.Handle, function>
local Runtime = { record = core.dispatcher.record, pose = core.dispatcher.pose }
Runtime.__index = Runtime

Runtime.reload = reload.source
Runtime.reload_module = reload.module
Runtime.reload_together = reload.together
Runtime.resume = reload.resume
Runtime.start_blank = reload.start_blank
Runtime.usage = usage.of
Runtime.seconds = usage.seconds

-- The dispatcher's own functions, as methods. bindings/runtime/dispatcher.d.lua describes them.
---@param name string
---@return fun(self: rezmela.Runtime, ...: any): ...
local function forward(name)
  return function(self, ...)
    return self.dispatcher[name](...)
  end
end

Runtime.call = forward("call")
Runtime.chat = forward("chat")
Runtime.emit = forward("emit")
Runtime.environment = forward("environment")
Runtime.excuse = forward("excuse")
Runtime.unguarded = forward("unguarded")
Runtime.handles = forward("handles")
Runtime.is_awaited = forward("is_awaited")
Runtime.is_urgent = forward("is_urgent")
Runtime.keep = forward("keep")
Runtime.next_hop = forward("next_hop")
Runtime.now = forward("now")
Runtime.pack = forward("pack")
Runtime.pause_objects = forward("pause_objects")
Runtime.payer = forward("payer")
Runtime.post = forward("post")
Runtime.post_linked = forward("post_linked")
Runtime.protect = forward("protect")
Runtime.save = forward("save")
Runtime.scripts = forward("scripts")
Runtime.send_to = forward("send_to")
Runtime.set_payer = forward("set_payer")
Runtime.set_pose = forward("set_pose")
Runtime.set_urgent = forward("set_urgent")
Runtime.skip = forward("skip")
Runtime.unpack = forward("unpack")

---@type fun(...: any)
local nothing = function() end

---@private
---@param hooks table Filled with what the dispatcher calls back.
function Runtime:connect(hooks)
  for _, name in ipairs { "failed", "cut_short", "refused", "salvage", "saved_whole" } do
    hooks[name] = function(...)
      return self.supervisor[name](self.supervisor, ...)
    end
  end
  hooks.timer = { __name = "timer", __index = { cancel = self.dispatcher.cancel } }

  function hooks.weigh(script)
    usage.check_memory(self, script)
  end

  function hooks.sampled(...)
    self.rates:add(...)
  end

  function hooks.trace(handle, ...)
    self.dispatcher.protect(nil, self.tracers[handle] or nothing, ...)
  end
end

---@param options rezmela.RuntimeOptions
---@return rezmela.Runtime
function Runtime.new(options)
  ---@class rezmela.Runtime
  local self = setmetatable({ tracers = {} }, Runtime)
  self.unstarted = setmetatable({}, { __mode = "k" })
  self.unweighed = setmetatable({}, { __mode = "k" })
  local hooks = { linked = options.linked, resolve = options.resolve }
  self.limits = assert(limits.resolve(options.limits))
  self.store_for = options.store_for or nothing
  self.loan = sandbox.borrow()
  self.dispatcher = core.dispatcher.new(options.heartbeat or { interval = 0.1 }, self.limits, hooks)
  self.current = self.dispatcher.current -- It takes no arguments, and so serves as a method too.
  -- Each new item needs these, so they are called directly, and not as methods.
  self.new_handle, self.save_item = self.dispatcher.handle, self.dispatcher.save_item
  self.start_scripts = self.dispatcher.start_scripts
  self.supervisor = Supervisor.new(
    self.dispatcher,
    self.limits,
    options.log or nothing,
    options.on_fault or nothing,
    options.on_unsaved or nothing
  )
  self.supervisor.on_suspend = options.on_suspend
  self.budget = Budget.new(self.limits.frame_time, self.dispatcher.budget_clock)
  self.worker, self.events = Worker.new(self.budget), Events.new(self)
  self.heartbeat =
    { interval = self.dispatcher.interval, target_interval = self.dispatcher.target_interval }
  self.personal, self.play = Personal.new(), Play.new(self.dispatcher.current)
  self.cleanups, self.rates = Cleanups.new(self.dispatcher), Rates.new(self.dispatcher)
  self.heed = mistakes.listener(options.on_mistake or nothing)
  self.tasks = Tasks.new(self.dispatcher)
  self.timer = sandbox.read_only("timer", self.tasks:timer_functions())
  self.modules = Modules.new(
    options.find_module or nothing,
    options.resolve_module,
    function(level, name)
      local store = level ~= "object" and self.store_for(name) or nil
      return setmetatable({ store = store }, self.metatables[level])
    end
  )
  self.metatables = {}
  local seed = options.seed or os.time() ~ tonumber(("%p"):format(self)) -- As Lua makes its own.
  local by_level = globals.build(self, seed, options.globals or {})
  for level, shared in pairs(by_level) do
    self.metatables[level] = { __index = shared, is_environment = true }
  end
  self.metatables.console = self.metatables.system
  self:connect(hooks)
  return self
end

function Runtime:close()
  self.dispatcher.close()
  self.loan:close()
end

---Defines a kind of handle. A key is looked up among the built-in methods, in `methods`, then in
---`getters`.
---@param class rezmela.HandleClass
---@return table
function Runtime:class(class)
  local function refuse(_, key)
    error(("cannot assign to %s of this %s"):format(tostring(key), class.name), 3)
  end
  local function describe(_, handle)
    return ("%s %d"):format(class.name, handle.id)
  end
  return self.dispatcher.class(
    class.name,
    class.methods or {},
    class.getters or {},
    class.set or refuse,
    class.describe or describe,
    class.context
  )
end

---@param name string Names its row of saved state, and its store.
---@param path string For messages.
---@param text string
---@param level "object" | "system"
---@return rezmela.Source? source
---@return string? message
function Runtime:compile(name, path, text, level)
  assert(level == "object" or level == "system", "a level is object or system")
  local chunk, message = sandbox.compile(path, text)
  if not chunk then return nil, message end
  local source = { name = name, path = path, level = level, chunk = chunk }
  source.metatable, source.slot = self.metatables[level], self.dispatcher.anchor(source)
  source.store = level == "system" and self.store_for(name) or nil
  return source
end

---@param source rezmela.Source
---@param handle rezmela.Handle
---@param state table?
---@return table
function Runtime:new_environment(source, handle, state)
  return self.dispatcher.new_environment(handle, state, source.metatable, source.store)
end

---Makes an instance of `source` and runs the file's body. If that fails, the script stays attached
---but suspended, so that its state is kept and a reload revives it.
---@param handle rezmela.Handle
---@param source rezmela.Source
---@param state table?
---@return rezmela.Script? script
---@return string? message
function Runtime:attach(handle, source, state)
  local dispatcher, system = self.dispatcher, source.level == "system"
  local script, message = dispatcher.attach(
    handle,
    state or {},
    source.metatable,
    source.store,
    source.slot,
    system,
    source.chunk
  )
  if not (script and message) then return script, message end
  dispatcher.switch(script, self:new_environment(source, handle, self:state(script)))
  dispatcher.settle(script)
  self.cleanups:run(script)
  message = self.supervisor:placed(script, message)
  self.supervisor:suspend(script, message)
  return script, message
end

---Ends a script, with its timers and listeners.
---@param script rezmela.Script
function Runtime:detach(script)
  self.dispatcher.detach(script)
  self.cleanups:run(script)
end

---Ends all the item's scripts. Its record stays readable.
---@param handle rezmela.Handle
function Runtime:retire(handle)
  local scripts = self.dispatcher.scripts(handle)
  self.dispatcher.retire(handle)
  self.tracers[handle] = nil
  for _, script in ipairs(scripts) do
    self.cleanups:run(script)
  end
end

---Has `action` called when the running script is detached or reloaded. Returns nil if none runs.
---@param action fun()
---@return fun()? cancel
function Runtime:defer(action)
  local script = self.dispatcher.current()
  return script and self.cleanups:add(script, action)
end

---Lists the scripts of one source, or of all, in the order of their items' ids.
---@param source rezmela.Source?
---@return rezmela.Script[]
function Runtime:instances(source)
  return self:by_age((self.dispatcher.instances(source and source.slot)))
end

---Sorts scripts by their items' ids.
---@param scripts rezmela.Script[]
---@return rezmela.Script[] scripts
function Runtime:by_age(scripts)
  local ids, generation = {}, self.dispatcher.generation
  for _, script in ipairs(scripts) do
    ids[script] = generation(script) and self.dispatcher.info(script).id or 0
  end
  table.sort(scripts, function(a, b)
    if ids[a] ~= ids[b] then return ids[a] < ids[b] end
    return ids[a] > 0 and generation(a) < generation(b)
  end)
  return scripts
end

---@param script rezmela.Script
---@return rezmela.Handle handle
---@return rezmela.Source source
---@return string? suspended Why, if it is.
---@return rezmela.Handle payer
function Runtime:script_info(script)
  local handle, source, payer = self.dispatcher.info(script)
  return handle, source, self.supervisor.suspended[script], payer
end

---@param handle rezmela.Handle
---@param name? string Of its source. Without one, any will do.
---@return rezmela.Script? first
function Runtime:find_script(handle, name)
  local dispatcher = self.dispatcher
  local scripts = dispatcher.scripts(handle)
  for i = 1, #scripts do
    local _, source = dispatcher.info(scripts[i])
    if not name or source.name == name then return scripts[i] end
  end
  return nil
end

---@param handle rezmela.Handle
---@return string? why One of its scripts is suspended, if any is.
function Runtime:why_suspended(handle)
  local suspended = self.supervisor.suspended
  if not next(suspended) then return nil end
  for _, script in ipairs(self.dispatcher.scripts(handle)) do
    if suspended[script] then return suspended[script] end
  end
  return nil
end

---@param script rezmela.Script
---@return table?
function Runtime:state(script)
  local environment = self.dispatcher.environment(script)
  return environment and rawget(environment, "state")
end

---@param script rezmela.Script
---@param state table
function Runtime:set_state(script, state)
  rawset(assert(self.dispatcher.environment(script), "the script has ended"), "state", state)
  self.dispatcher.keep(script)
end

---Packs all that can be packed of a value.
---@param value any
---@return string
function Runtime:pack_what_fits(value)
  return self:pack(value) or salvage.pack(self.dispatcher.pack, value, "value") or ""
end

---False while an object's script is running.
---@return boolean
function Runtime:is_privileged()
  local _, _, source = self.dispatcher.current()
  return not source or source.level ~= "object"
end

---@param what string Names what is refused.
function Runtime:need_privilege(what)
  if self:is_privileged() then return end
  error(what .. " is for the scripts in scripts/ and the console", 0)
end

---Counts one rez, or one line of chat, against the running script's account.
---@param kind "rez"|"chat"
---@param person rezmela.Handle? The only one whom the line concerns.
---@return true? ok
---@return string? message
function Runtime:charge(kind, person)
  if person then return self:charge_for(person) end
  if kind == "rez" then return self.dispatcher.charge_rez() end
  return self.dispatcher.charge_chat()
end

---@private
---@param person rezmela.Handle
---@return true? ok
---@return string? message
function Runtime:charge_for(person)
  local script = self.dispatcher.current()
  if not script then return true end
  local _, source, payer = self.dispatcher.info(script)
  local limit = self.limits[source.level .. "_chats"]
  local count = self.personal:count(self.dispatcher.now(), payer, person)
  if count <= limit then return true end
  local message = "more than %.0f chat lines in a second for one person; the rest are refused"
  message = message:format(limit)
  self.dispatcher.excuse()
  if count - 1 <= limit then self.supervisor:refused(script, message, true) end
  return nil, message
end

---Returns the console's instance of a module. Raises if it is missing or fails.
---@param name string
---@return any
function Runtime:require(name)
  return self.modules:require("console", name)
end

---Ends the script's timers and listeners, and keeps all events from it.
---@param script rezmela.Script
---@param why string?
function Runtime:suspend(script, why)
  self.supervisor:suspend(script, why or "stopped")
end

---Calls `observer("in" | "out", event, ...)` for what the item sends, and for its events other than
---heartbeats and timers. Nil ends the trace.
---@param handle rezmela.Handle
---@param observer function?
function Runtime:trace(handle, observer)
  self.dispatcher.set_traced(handle, observer ~= nil)
  self.tracers[handle] = observer
end

---Runs an expression or a chunk as the script and in its environment, with no limits.
---@param script rezmela.Script
---@param text string
---@return true? ok
---@return any ... Its values, or a message.
function Runtime:evaluate(script, text)
  local environment = self.dispatcher.environment(script) or {}
  local chunk, message = load("return " .. text, "=console", "t", environment)
  if not chunk then
    chunk, message = load(text, "=console", "t", environment)
  end
  if not chunk then return nil, message end
  return self:run_as(script, chunk)
end

---Calls `body` as the script, with no limits. A failure is returned and not logged.
---@param script rezmela.Script
---@param body function
---@return true? ok
---@return any ... Its results, or a message.
function Runtime:run_as(script, body, ...)
  self.dispatcher.keep(script)
  return self.dispatcher.unguarded(script, nil, body, ...)
end

---Resumes a console command, a coroutine with no limits. The guard suspends it after a few
---milliseconds where Lua allows, and the signal SIGUSR1 stops it anywhere. Its chunk's name should
---begin with "=", as framework code is left to finish.
---@param thread thread
---@return boolean? outcome True if it got to return or yield, false if cut short, nil if stopped.
---@return any ... What `coroutine.resume` returned, or a message.
function Runtime:slice(thread)
  return self.dispatcher.unguarded(nil, thread, sandbox.interruptible.coroutine.resume, thread)
end

---Ends a console command where it stands, closing its to-be-closed variables.
---@param thread thread
function Runtime:abort(thread)
  self.dispatcher.unguarded(nil, nil, sandbox.interruptible.coroutine.close, thread)
end

---Inside a spawned coroutine, returns a function that resumes it after it has yielded.
---@return fun(...: any)?
function Runtime:waker()
  return self.tasks:waker()
end

---Runs the heartbeat, if it is due, and then the timers.
---@param elapsed number Seconds since the last tick or skip.
---@param first? fun() Comes before them, once the time has moved on.
function Runtime:tick(elapsed, first)
  local dispatcher, budget = self.dispatcher, self.budget
  dispatcher.tick(elapsed)
  budget:tick()
  if first then first() end
  dispatcher.beat(budget:share())
  dispatcher.fire_timers(budget:share())
  self.supervisor:announce()
end

---Delivers events and then messages, within the budget's running share.
---@return boolean empty Whether no message is left.
function Runtime:drain()
  self.events:deliver()
  local empty = self.dispatcher.drain(self.budget.deadline)
  if not self.supervisor.faults[1] then return empty end
  self.supervisor:announce()
  return self.dispatcher.drain(self.budget.deadline)
end

---Whether an event or a message that a request caused is still to be delivered.
---@return boolean
function Runtime:urgent_pending()
  return self.dispatcher.urgent_pending() or self.events:urgent_pending()
end

---@return number seconds Of world time, until a frame has work to do.
function Runtime:idle_for()
  if self.supervisor.faults[1] or self.events:pending() then return 0 end
  return self.dispatcher.idle_for()
end

return Runtime
