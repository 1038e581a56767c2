---Issues, checks and revokes a world's tokens. What it writes is durable at the next commit.
local core = require("rezmela.core")

---@alias rezmela.Role "owner"|"builder"|"visitor"

---@class rezmela.TokenRequest
---@field role? rezmela.Role "visitor" unless given.
---@field name? string
---@field ttl? number Seconds; a day unless given.
---@field scope? string "world", the default, allows all that the role may do; "asset", fetches.
---@field parent? string The id of a token whose revocation ends this one too.
---@field subject? string Comes back in the claims.

---@class rezmela.Claims
---@field id string Its parent's id, if it has one, then a dot and its own part.
---@field role rezmela.Role
---@field name? string
---@field scope string
---@field expires integer Unix seconds.
---@field parent? string
---@field subject? string

---@class rezmela.Auth
---@field public public rezmela.PublicAuth
---@field private store rezmela.Store
---@field private now fun(): integer
---@field private secret string
---@field private key string
---@field private horizon integer No token issued so far lasts beyond this time.
---@field private revoked table<string, integer> When each revocation may be forgotten.
---@field private next_pruning integer
local Auth = {}
Auth.__index = Auth

local SETTINGS, REVOKED = "auth", "auth.revoked"
local ROLES = { owner = true, builder = true, visitor = true }
local FIELDS = { role = true, name = true, ttl = true, scope = true, parent = true, subject = true }
local INNER_FIELDS = { "parent", "subject" } -- Of passes, which only the server makes.
local DAY = 24 * 60 * 60
local MAX_TTL, MAX_TEXT, ID_DIGITS = 100 * 365 * DAY, 256, 16

---@param text any
---@return boolean
local function is_id(text)
  return type(text) == "string"
    and #text <= MAX_TEXT
    and (text .. "."):gsub(("[0-9a-f]"):rep(ID_DIGITS) .. "%.", "") == ""
end

---@param text any An RFC 3339 time in UTC.
---@return integer? seconds
local function parse_time(text)
  local year, month, day, hour, minute, second =
    tostring(text):match("^(%d%d%d%d)%-(%d%d)%-(%d%d)T(%d%d):(%d%d):(%d%d)%.?%d*Z$")
  if not year then return nil end
  -- os.time would apply the local zone. Years start in March here, so a leap day comes last.
  local months = year * 12 + month - 3
  local years = months // 12
  local days = years * 365 + years // 4 - years // 100 + years // 400
  days = days + (months % 12 * 153 + 2) // 5 + day - 719469
  return days * DAY + hour * 3600 + minute * 60 + second
end

---Checks the signature alone.
---@param key string
---@param token any
---@return rezmela.Claims? claims
---@return string? message
local function read_claims(key, token)
  if type(token) ~= "string" then return nil, "the token is missing" end
  local text, message = core.token.verify(key, token)
  if not text then return nil, message end
  local body = core.json.decode(text)
  local expires = type(body) == "table" and parse_time(body.exp)
  if not (expires and is_id(body.jti) and ROLES[body.role] and type(body.scope) == "string") then
    return nil, "the token is malformed"
  end
  return {
    id = body.jti,
    role = body.role,
    name = body.name,
    scope = body.scope,
    expires = expires,
    parent = body.jti:match("^(.*)%."),
    subject = body.sub,
  }
end

---@param request rezmela.TokenRequest
---@return string? message
local function find_fault(request)
  for field in pairs(request) do
    if not FIELDS[field] then return ("a token has no field '%s'"):format(field) end
  end
  if request.role ~= nil and not ROLES[request.role] then
    return ("role must be owner, builder or visitor, got '%s'"):format(request.role)
  end
  local ttl = request.ttl
  if ttl ~= nil and not (type(ttl) == "number" and ttl > 0 and ttl <= MAX_TTL) then
    return ("ttl must be seconds, above 0 and at most 100 years, got '%s'"):format(ttl)
  end
  for _, field in ipairs { "name", "scope", "subject" } do
    local text = request[field]
    if text ~= nil and not (type(text) == "string" and #text <= MAX_TEXT and utf8.len(text)) then
      return ("%s must be UTF-8 text of at most %d bytes"):format(field, MAX_TEXT)
    end
  end
  if request.parent ~= nil and not is_id(request.parent) then
    return "parent must be the id of a token"
  end
end

---@param auth rezmela.Auth
---@return rezmela.PublicAuth
local function public_auth(auth)
  ---@class rezmela.PublicAuth
  local public = {}

  ---@param request rezmela.TokenRequest
  function public:issue(request)
    for _, field in ipairs(type(request) == "table" and INNER_FIELDS or {}) do
      if request[field] ~= nil then return nil, ("a token has no field '%s'"):format(field) end
    end
    return auth:issue(request)
  end

  ---@param token string
  ---@param scope? string
  function public:verify(token, scope)
    local claims, message = auth:verify(token, scope)
    if not claims then return nil, message end
    for _, field in ipairs(INNER_FIELDS) do
      claims[field] = nil
    end
    return claims
  end

  ---@param token_or_id string
  function public:revoke(token_or_id)
    return auth:revoke(token_or_id)
  end

  return public
end

---@param store rezmela.Store
---@param options? { now: fun(): integer }
---@return rezmela.Auth
function Auth.new(store, options)
  local secret = store:get(SETTINGS, "secret")
  if not secret then
    secret = core.system.random(32)
    store:put(SETTINGS, "secret", secret)
  end
  local self = setmetatable({
    store = store,
    now = options and options.now or os.time,
    secret = secret,
    key = core.token.public_key(secret),
    horizon = tonumber(store:get(SETTINGS, "horizon")) or 0,
    revoked = {},
    next_pruning = 0,
  }, Auth)
  for id, time in store:each(REVOKED) do
    self.revoked[id] = math.tointeger(tonumber(time))
  end
  self:prune()
  self.public = public_auth(self)
  return self
end

---@private
function Auth:prune()
  local now = self.now()
  if now < self.next_pruning then return end
  self.next_pruning = now + DAY
  for id, time in pairs(self.revoked) do
    if time <= now then
      self.revoked[id] = nil
      self.store:put(REVOKED, id, nil)
    end
  end
end

---@private
---@param id string
---@return boolean revoked Whether it or any of its ancestors is.
function Auth:is_revoked(id)
  for length = ID_DIGITS, #id, ID_DIGITS + 1 do
    if self.revoked[id:sub(1, length)] then return true end
  end
  return false
end

---@param request rezmela.TokenRequest
---@return string? token
---@return string? message
function Auth:issue(request)
  if type(request) ~= "table" then error("issue needs a table, such as { role = 'visitor' }", 2) end
  local fault = find_fault(request)
  if fault then return nil, fault end
  local id = core.system.hash(core.system.random(ID_DIGITS))
  if request.parent then id = request.parent .. "." .. id end
  if #id > MAX_TEXT then return nil, "the parent token has too many ancestors" end
  if self:is_revoked(id) then return nil, "the parent token has been revoked" end

  local expires = math.ceil(self.now() + (request.ttl or DAY))
  if expires > self.horizon then
    self.horizon = expires + DAY -- The margin spares most tokens a write.
    self.store:put(SETTINGS, "horizon", tostring(self.horizon))
  end
  local body = {
    jti = id,
    exp = os.date("!%Y-%m-%dT%H:%M:%SZ", expires),
    sub = request.subject,
    role = request.role or "visitor",
    name = request.name,
    scope = request.scope or "world",
  }
  return core.token.sign(self.secret, core.json.encode(body))
end

---Checks again, with no cryptography, claims that `verify` gave earlier.
---@param claims rezmela.Claims
---@return true? alive
---@return string? message
function Auth:alive(claims)
  if self.now() >= claims.expires then return nil, "the token has expired" end
  if self:is_revoked(claims.id) then return nil, "the token has been revoked" end
  return true
end

---@param token any
---@param scope? string What it must be good for. A "world" token is good for "asset" too.
---@return rezmela.Claims? claims
---@return string? message
function Auth:verify(token, scope)
  local claims, message = read_claims(self.key, token)
  if not claims then return nil, message end
  local alive, why = self:alive(claims)
  if not alive then return nil, why end
  if scope and scope ~= claims.scope and not (scope == "asset" and claims.scope == "world") then
    return nil, ("the token's scope is '%s', not '%s'"):format(claims.scope, scope)
  end
  return claims
end

---Ends a token and all that descend from it.
---@param token_or_id string
---@return true? ok
---@return string? message
function Auth:revoke(token_or_id)
  local id, forget_at = token_or_id, self.horizon -- A child may outlast its parent.
  if not is_id(id) then
    local claims, message = read_claims(self.key, token_or_id)
    if not claims then return nil, message end
    id, forget_at = claims.id, math.max(forget_at, claims.expires)
  end
  self:prune()
  self.revoked[id] = math.max(forget_at, self.revoked[id] or 0)
  self.store:put(REVOKED, id, tostring(self.revoked[id]))
  return true
end

---@return string key 32 raw bytes.
function Auth:public_key()
  return self.key
end

---Checks another world's token for its signature and expiry. Only that world knows of revocations.
---@param public_key any
---@param token any
---@param now? integer
---@return rezmela.Claims? claims
---@return string? message
function Auth.verify_with(public_key, token, now)
  if type(public_key) ~= "string" or #public_key ~= 32 then
    return nil, "a public key must have 32 bytes"
  end
  local claims, message = read_claims(public_key, token)
  if claims and (now or os.time()) >= claims.expires then return nil, "the token has expired" end
  return claims, message
end

return Auth
