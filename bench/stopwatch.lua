---Times work in multiples of the floor, F: one `pcall` of a counting handler, in a plain loop over
---as many handlers. A machine's speed drifts, so F is measured before and after each sample.
local core = require("rezmela.core")
local measure = require("measure")

---@class bench.Stopwatch
---@field handlers function[]
---@field samples table<string, { floors: number[], busy: number[], seconds: number[] }> By work.
local Stopwatch = {}
Stopwatch.__index = Stopwatch

local FLOOR_CALLS = 200000

---@param count integer How many handlers the floor runs over.
---@return bench.Stopwatch
function Stopwatch.new(count)
  local handlers = {}
  for i = 1, count do
    local state = { count = 0 }
    handlers[i] = function()
      state.count = state.count + 1
    end
  end
  return setmetatable({ handlers = handlers, samples = {} }, Stopwatch)
end

---By processor time, so that other programs cannot raise the floor and flatter the result.
---@return number seconds
function Stopwatch:floor()
  local handlers, rounds = self.handlers, math.max(1, FLOOR_CALLS // #self.handlers)
  local runs = measure.repeated(function()
    local start = core.system.cpu()
    for _ = 1, rounds do
      for i = 1, #handlers do
        pcall(handlers[i])
      end
    end
    return (core.system.cpu() - start) / rounds / #handlers
  end, 3)
  return measure.percentile(runs, 0.5)
end

---Takes one sample by the wall clock, which includes waiting for the disk.
---@param work string
---@param action fun(): integer Returns how many times it did the work.
function Stopwatch:time(work, action)
  local before = self:floor()
  local wall, cpu = measure.now(), core.system.cpu()
  local times = action()
  wall, cpu = (measure.now() - wall) / times, (core.system.cpu() - cpu) / times
  local floor = (before + self:floor()) / 2
  local samples = self.samples[work] or { floors = {}, busy = {}, seconds = {} }
  self.samples[work] = samples
  table.insert(samples.floors, wall / floor)
  table.insert(samples.busy, cpu / floor)
  table.insert(samples.seconds, wall)
end

---@param work string
---@param budget? number In F.
function Stopwatch:report(work, budget)
  local samples = self.samples[work]
  local note = ("%s µs; processor alone %s F"):format(
    measure.figure(measure.percentile(samples.seconds, 0.5) * 1e6),
    measure.figure(measure.percentile(samples.busy, 0.5))
  )
  measure.report(work, samples.floors, "F", budget, note)
end

---Takes nine samples, and reports them.
---@param work string
---@param budget? number In F.
---@param action fun(): integer
function Stopwatch:run(work, budget, action)
  for _ = 1, 9 do
    self:time(work, action)
  end
  self:report(work, budget)
end

return Stopwatch
