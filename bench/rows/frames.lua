---The longest frame of a served world while it does its heaviest work. A tenth of the objects make
---garbage and change their state on every heartbeat, so collecting and saving never stop.
local Server = require("server")
local measure = require("measure")

local TWO_TICKS = 100 -- Milliseconds.

local CHURN = [[
  function on.start() heartbeat.listen() end
  function on.heartbeat(count)
    state.recent = { count, self.pos, ("%d"):format(count):rep(100), { x = 1, y = 2, z = 3 } }
  end]]

---@param count integer
return function(count)
  local names = { "Churn" }
  for i = 2, 10 do
    names[i] = "Rock"
  end
  local server <close> = Server.new({
    ["library/Churn/model.lua"] = measure.FILES["library/Counter/model.lua"],
    ["library/Churn/script.lua"] = CHURN,
    ["scenes/large.rmsf"] = measure.scene(count, 1024, names),
  }, "--size", "1024", "--terrain", "flat")
  server:start()

  local phases = {
    { "loading a scene", "console", "-e", 'assert(board:load("large"))' },
    { "collecting garbage and saving state", "console", "-e", "timer.wait(5)" },
    { "saving a scene", "console", "-e", 'assert(board:save("copy"))' },
    { "a backup", "backup", server.scratch .. "/backup.tar.gz" },
    { "clearing a scene", "console", "-e", "assert(board:clear())" },
  }
  local longest, means = {}, {}
  for run = 1, 3 do
    for i, phase in ipairs(phases) do
      local before = server:metrics()
      server:command(table.unpack(phase, 2))
      local after = server:metrics()
      assert(after.rezmela_items == (i < #phases and count or 0))
      local seconds = after.rezmela_frame_seconds_total - before.rezmela_frame_seconds_total
      longest[i], means[i] = longest[i] or {}, means[i] or {}
      longest[i][run] = after.rezmela_longest_frame_seconds * 1000
      means[i][run] = seconds / (after.rezmela_frames_total - before.rezmela_frames_total) * 1000
    end
  end
  for i, phase in ipairs(phases) do
    local work = ("Longest frame during %s, %s objects"):format(phase[1], measure.count(count))
    local note = ("mean %s ms"):format(measure.figure(measure.percentile(means[i], 0.5)))
    measure.report(work, longest[i], "ms", TWO_TICKS, note)
  end
end
