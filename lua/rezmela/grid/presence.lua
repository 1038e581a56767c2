---Keeps each traveller in one region. The region that has a person listens on their own subject,
---and another lets them in only after asking there, which makes the first let go.
local wire = require("rezmela.grid.wire")

---@class rezmela.grid.Presence
---@field engine rezmela.Engine
---@field link rezmela.grid.Link
---@field held table<string, rezmela.grid.Hold> By the person's key.
local Presence = {}
Presence.__index = Presence

---`unsure` is set if the person entered while the others could not be asked. It sorts by time.
---@alias rezmela.grid.Hold { unsure?: string }

---A region that is just letting go of its own accord may miss one question.
local ATTEMPTS, PATIENCE = 2, 1

---@param engine rezmela.Engine
---@param link rezmela.grid.Link
---@return rezmela.grid.Presence
function Presence.new(engine, link)
  return setmetatable({ engine = engine, link = link, held = {} }, Presence)
end

---@param key string
---@return string
local function subject(key)
  return "rezmela.person." .. wire.id(key)
end

---@param key string
function Presence:release(key)
  self.held[key] = nil
  self.link:listen(subject(key), nil)
end

---@param key string
---@return rezmela.grid.Hold
function Presence:hold(key)
  local hold, visitors = self.held[key] or {}, self.engine.visitors
  self.held[key] = hold
  self.link:listen(subject(key), function(data)
    local claim, visitor = wire.read("claim", data), visitors.by_key[key]
    if not claim or claim.unsure and claim.unsure < (hold.unsure or "") then return nil end
    if visitor then
      visitor.client:refuse("replaced", "You have gone to another region.")
      visitors:leave(visitor)
    end
    self:release(key)
    return ""
  end)
  return hold
end

---Takes a person from wherever they are.
---@param key string
---@return "alone"|"unsure"|"lost" outcome The last if another region took them meanwhile.
function Presence:take(key)
  local hold, sure = self:hold(key), false
  for _ = 1, ATTEMPTS do
    local answer, failure = self.link:request(subject(key), "{}", PATIENCE)
    if self.held[key] ~= hold then return "lost" end
    sure = answer ~= nil or failure == self.link.UNHEARD
    if sure then break end
  end
  hold.unsure = not sure and ("%012d%s"):format(os.time(), self.link.instance) or nil
  return sure and "alone" or "unsure"
end

---While the grid was away, a person may have entered twice by their links. The later entry stands.
---The claim is repeated, since the other region may find its way back to the grid later.
function Presence:reconcile()
  for key, hold in pairs(self.held) do
    if hold.unsure then self.link:publish(subject(key), wire.write(hold)) end
  end
end

return Presence
