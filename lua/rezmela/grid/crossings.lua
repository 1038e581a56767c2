---Takes visitors from one region to another.
---The region left signs a ticket and offers it. If the destination accepts, the browser is sent
---there with the ticket, and only when it arrives does the first region let go.
local Auth = require("rezmela.auth")
local core = require("rezmela.core")
local guests = require("rezmela.grid.guests")
local wire = require("rezmela.grid.wire")

---@class rezmela.grid.Crossings
---@field engine rezmela.Engine
---@field registry rezmela.grid.Registry
---@field presence rezmela.grid.Presence
---@field tickets table<string, rezmela.grid.Ticket> Those accepted, until they expire.
local Crossings = {}
Crossings.__index = Crossings

---@class rezmela.grid.Ticket
---@field claims rezmela.Claims
---@field offer table
---@field spent? true

---Marks somebody who has crossed from or to here. For one who first came by a link of this world,
---it holds that pass's id, role and expiry, which are theirs again when they return.
---@alias rezmela.grid.Traveller { id?: string, role?: rezmela.Role, expires?: integer }

local TICKET_SECONDS = 60
local LONGEST_STAY = 24 * 60 * 60

---@param registry rezmela.grid.Registry
---@param presence rezmela.grid.Presence
---@return rezmela.grid.Crossings
function Crossings.new(registry, presence)
  local self = { engine = registry.engine, registry = registry, presence = presence, tickets = {} }
  return setmetatable(self, Crossings)
end

---@param key? string
---@return rezmela.grid.Traveller?
function Crossings:traveller(key)
  local visitors = self.engine.visitors
  return key and (visitors.by_key[key] or visitors:recall(key)).traveller
end

---@param visitor rezmela.VisitorRecord
---@param name string The destination.
---@return string? address Nil for somebody who is on the way back.
function Crossings:way_back(visitor, name)
  local pos, came_from = visitor.handle.pos, (visitor.origin or ""):match("^[^/]*")
  if came_from:lower() == name:lower() then return nil end
  local numbers = wire.write { pos.x, pos.y, pos.z }
  return self.registry.own.name .. "/" .. numbers:sub(2, -2):gsub(",", "/")
end

---@param visitor rezmela.VisitorRecord
---@param name string
---@param way { pos?: rezmela.Vec, heading?: number, walking?: true }
---@return true? ok
---@return string? message
function Crossings:depart(visitor, name, way)
  local there, message = self.registry:find(name)
  if not there then return nil, message end
  local session = visitor.client --[[@as rezmela.Session]]
  local claims, pos = session.claims, way.pos or {}
  if not claims then return nil, visitor.name .. " is not connected" end
  local ticket = self.engine.auth:issue {
    role = visitor.role,
    name = visitor.name,
    subject = visitor.key,
    scope = "crossing " .. there.instance,
    ttl = TICKET_SECONDS,
  }
  local offer = wire.write {
    from = self.registry.own.name,
    ticket = ticket,
    expires = claims.expires,
    x = pos.x,
    y = pos.y,
    z = pos.z,
    heading = (way.heading or visitor.heading) % 360,
    flying = visitor.flying,
    team = visitor.team,
    origin = not way.walking and self:way_back(visitor, name) or nil,
  }
  local verdict =
    wire.read("verdict", (self.registry.link:request(wire.subject(name, "offer"), offer)))
  if not verdict then return nil, there.name .. " does not answer" end
  if verdict.refusal then return nil, verdict.refusal end
  if visitor.client ~= session then return nil, visitor.name .. " is not connected" end
  visitor.traveller = visitor.traveller
    or { id = claims.id, role = claims.role, expires = claims.expires }
  self.presence:hold(visitor.key)
  self.engine.visitors:send_away(visitor, there.url .. "#" .. ticket)
  return true
end

---@param claims rezmela.Claims
---@param offer table
---@return string? refusal
function Crossings:objection(claims, offer)
  local engine, own, key = self.engine, self.registry.own, claims.subject or ""
  local home, settings = self:traveller(key) or {}, engine.config.settings
  if offer.x and not (offer.y and offer.z) then return "the offer is malformed" end
  if offer.x and (math.min(offer.x, offer.y) < 0 or offer.x > own.width or offer.y > own.depth) then
    local outside = "%g, %g lies outside %s, which is %d by %d m"
    return outside:format(offer.x, offer.y, own.name, own.width, own.depth)
  elseif engine.visitors:recall(key).removed then
    return "you have been removed from " .. own.name
  elseif
    home.id and not engine.auth:alive(home --[[@as rezmela.Claims]])
  then
    return ("your link to %s no longer works"):format(own.name)
  elseif guests.is_guest(key) and not guests.admitted(engine) then
    return own.name .. " does not admit guests"
  elseif #engine.visitors.list >= settings.MaxVisitors and self:role(claims, offer) ~= "owner" then
    return own.name .. " is full"
  end
  return nil
end

---@param offer table
---@return string? refusal
function Crossings:consider(offer)
  local sender, message = self.registry:find(offer.from)
  if not sender then return message end
  local claims, why = Auth.verify_with(core.system.unbase64(sender.key), offer.ticket)
  if not claims then return "the ticket was refused: " .. why end
  for token, ticket in pairs(self.tickets) do
    if ticket.claims.expires <= os.time() then self.tickets[token] = nil end
  end
  local meant = claims.subject and claims.scope == "crossing " .. self.registry.own.instance
  if not meant or self.tickets[offer.ticket] then return "the ticket is not for this crossing" end
  local refusal = self:objection(claims, offer)
  if not refusal then self.tickets[offer.ticket] = { claims = claims, offer = offer } end
  return refusal
end

---@param claims rezmela.Claims
---@param offer table
---@return rezmela.Role
function Crossings:role(claims, offer)
  local home = self:traveller(claims.subject)
  if home and home.role then return home.role end
  if guests.is_guest(claims.subject) then return "visitor" end
  for name in self.engine.config.settings.GridTrust:gmatch("%s*([^,]*[^,%s])") do
    local pattern = name:lower():gsub("%p", "%%%0"):gsub("%%%*", ".*")
    if offer.from:lower():find("^" .. pattern .. "$") then return claims.role end
  end
  return "visitor"
end

---@param ticket rezmela.grid.Ticket
---@return rezmela.Admission
function Crossings:arrive(ticket)
  local claims, offer, engine = ticket.claims, ticket.offer, self.engine
  local key = claims.subject --[[@as string]]
  local function failed(cause)
    return { code = "crossing", text = ("You could not enter: %s."):format(cause) }
  end
  if claims.expires <= os.time() then return failed("the ticket has expired") end
  local refusal = self:objection(claims, offer)
  if refusal then return failed(refusal) end
  if self.presence:take(key) ~= "alone" then return failed(offer.from .. " does not answer") end
  local home = self:traveller(key) or {}
  local pass, why = engine.auth:issue {
    role = self:role(claims, offer),
    name = claims.name,
    subject = key,
    parent = home.id,
    ttl = (home.expires or math.min(offer.expires, os.time() + LONGEST_STAY)) - os.time(),
  }
  if not pass then return failed(why) end
  local arrival = {
    pos = offer.x and core.vec(offer.x, offer.y, offer.z) or engine.visitors:arrival(),
    heading = offer.heading,
    flying = offer.flying,
    team = offer.team,
    origin = offer.origin,
    traveller = home,
  }
  return { token = pass, arrival = arrival }
end

return Crossings
