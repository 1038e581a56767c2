---Tries to make a world lose work, and prints a table of what it survived. docs/durability.md
---describes the trials. Usage: ./dev soak [--short] [--seed=N] [NAME...]

---Each is a module that returns a function of a `soak.Run`, and raises at the first fault.
local TRIALS =
  { "kills", "broken", "disk", "damage", "large", "limits", "mutations", "fuzz", "churn" }

---@class soak.Run
---@field short boolean
---@field seed integer
---@field report fun(trial: string, result: string, ...: any) The result is a format.
local run = { short = false, seed = os.time() }

local chosen = {}
for _, word in ipairs(arg) do
  if word == "--short" then
    run.short, run.seed = true, 1
  elseif word:find("^%-%-seed=%d+$") then
    run.seed = assert(math.tointeger(word:match("%d+")))
  elseif (" " .. table.concat(TRIALS, " ") .. " "):find(" " .. word .. " ", 1, true) then
    chosen[#chosen + 1] = word
  else
    io.stderr:write(('there is no trial "%s"; try: %s\n'):format(word, table.concat(TRIALS, " ")))
    os.exit(2)
  end
end

local now, began = require("rezmela.core").system.now, 0

function run.report(trial, result, ...)
  print(("| %s | %s | %.0f |"):format(trial, result:format(...), now() - began))
  began = now()
end

io.stdout:setvbuf("line")
print("| Trial | Result | Seconds |\n|---|---|---|")
local failed = false
for _, name in ipairs(chosen[1] and chosen or TRIALS) do
  math.randomseed(run.seed)
  began = now()
  local ok, trace = xpcall(require("soak." .. name), debug.traceback, run)
  if not ok then
    failed = true
    run.report(name, "FAILED with --seed=%d", run.seed)
    io.stderr:write(trace, "\n")
  end
end
os.exit(not failed, true)
