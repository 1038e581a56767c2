-- A poor network between a region and NATS, on loopback. It runs while the caller waits.
-- Set `delay` to the seconds that each byte takes, and `trickle` to the bytes passed on at a time.
local client = require("tests.support.client")
local uv = require("luv")

local Proxy = {}
Proxy.__index = Proxy

local STEP = 2 -- Milliseconds.

local function close(handle)
  if not handle:is_closing() then handle:close() end
end

function Proxy:relay(from, to)
  local lane = { from = from, to = to }
  self.lanes[lane] = true
  to:nodelay(true)
  from:read_start(function(_, bytes)
    table.insert(lane, { bytes = bytes, came = uv.hrtime() / 1e9 })
  end)
end

function Proxy:pass_on(lane)
  local room = self.trickle or math.maxinteger
  while room > 0 and lane[1] and lane[1].came + self.delay <= uv.hrtime() / 1e9 do
    local bytes = lane[1].bytes
    if not bytes or lane.to:is_closing() then
      self.lanes[lane] = nil
      close(lane.from)
      return close(lane.to)
    end
    lane.to:write(bytes:sub(1, room))
    lane[1].bytes, room = bytes:sub(math.min(room, #bytes) + 1), room - #bytes
    if room >= 0 then table.remove(lane, 1) end
  end
end

function Proxy:accept(port)
  local near, far = uv.new_tcp(), uv.new_tcp()
  self.listener:accept(near)
  far:connect(client.host, port, function(failure)
    if failure or self.severed then
      close(near)
      return close(far)
    end
    self:relay(near, far)
    self:relay(far, near)
  end)
end

-- Ends every connection, and any new one until `mend`.
function Proxy:sever()
  for lane in pairs(self.lanes) do
    close(lane.from)
  end
  self.lanes, self.severed = {}, true
end

function Proxy:mend()
  self.delay, self.trickle, self.severed = 0, nil, nil
end

function Proxy:__close()
  self:sever()
  close(self.listener)
  close(self.timer)
  uv.run("nowait")
end

-- Returns a proxy whose `url` leads to the NATS server on `port`.
return function(port)
  local self = { delay = 0, lanes = {}, listener = uv.new_tcp(), timer = uv.new_timer() }
  self.listener:bind(client.host, 0)
  self.listener:listen(8, function()
    self:accept(port)
  end)
  self.timer:start(STEP, STEP, function()
    for lane in pairs(self.lanes) do
      self:pass_on(lane)
    end
  end)
  self.url = ("nats://%s:%d"):format(client.host, self.listener:getsockname().port)
  return setmetatable(self, Proxy)
end
