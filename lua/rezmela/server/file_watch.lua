---Has the world look at its files shortly after the system says that one of their folders changed.
---The system says nothing of a network share, a Windows drive under WSL or the target of a link, so
---the world's own folder is also swept by the clock.
local core = require("rezmela.core")

---@class rezmela.FileWatch
---@field engine rezmela.Engine
---@field net rezmela.Net
---@field places table<string, true>
---@field poll_at number
---@field sweep_at number
local FileWatch = {}
FileWatch.__index = FileWatch

local SETTLING = 0.08 -- Seconds for an editor to finish writing.
local SWEEP_PERIOD, LONGEST_SWEEP_PERIOD = 1, 10
local SWEEP_SHARE = 0.002 -- Of the server's time. Sweeps that take longer come less often.

---@param engine rezmela.Engine
---@param net rezmela.Net
---@return rezmela.FileWatch
function FileWatch.new(engine, net)
  local self = { engine = engine, net = net, places = {}, poll_at = 0, sweep_at = 0 }
  return setmetatable(self, FileWatch)
end

---@param delay number
function FileWatch:poll_within(delay)
  self.poll_at = math.min(self.poll_at, core.system.now() + delay)
end

---@param folder string
---@param name? string
function FileWatch:noticed(folder, name)
  if folder == self.engine.folder and (name or ""):find("console") then return end
  self:poll_within(SETTLING)
end

---@return number
function FileWatch:pending()
  return self.engine.watched.grown and 0
    or math.min(self.poll_at, self.sweep_at) - core.system.now()
end

---@param renew boolean Whether to watch again what is watched already.
function FileWatch:follow_places(renew)
  local places = self.engine.watched:places()
  for place in pairs(self.places) do
    if not places[place] then self.net:unwatch(place) end
  end
  for place in pairs(places) do
    if renew or not self.places[place] then
      -- Or each commit would wake the next frame, and so let one script keep a core busy.
      local ignored = place == self.engine.folder and "world.db" or nil
      self.net:watch(place, ignored) -- The sweep covers a folder that cannot be watched.
      self:poll_within(SETTLING) -- It may have changed before the watch began.
    end
  end
  self.places = places
end

function FileWatch:sweep()
  local start = core.system.now()
  self.sweep_at = start + SWEEP_PERIOD
  if self.engine.watched:stale(self.engine.folder) then self:poll_within(SETTLING) end
  local period = math.min((core.system.now() - start) / SWEEP_SHARE, LONGEST_SWEEP_PERIOD)
  self.sweep_at = math.max(self.sweep_at, start + period)
end

function FileWatch:poll()
  if core.system.now() >= self.poll_at then
    -- A watch stays with the old folder when that, or any folder above it, has been replaced.
    self:follow_places(true)
    self.poll_at = math.huge
    self.engine.runtime.worker:add(function()
      self.engine.reload:poll()
    end)
  end
  if self.engine.watched.grown then self:follow_places(false) end
  if core.system.now() >= self.sweep_at then self:sweep() end
end

return FileWatch
