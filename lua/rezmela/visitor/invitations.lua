---Invitations: tokens that the world keeps a list of, each with a short code that stands for it.
local core = require("rezmela.core")
local values = require("rezmela.item.values")

---@class rezmela.Invitations
---@field engine rezmela.Engine
local Invitations = {}
Invitations.__index = Invitations

local SPACE = "invitations"
local DAY = 24 * 60 * 60

---No vowels, so that a code spells no word, and no two signs that look alike.
local ALPHABET, CODE_LENGTH = "BCDFGHJKMNPQRTVWXY346789", 8

local REQUEST = {
  role = { type = "string" },
  name = { type = "string" },
  ttl = { type = "number" },
}

---@param engine rezmela.Engine
---@return rezmela.Invitations
function Invitations.new(engine)
  return setmetatable({ engine = engine }, Invitations)
end

---@return string
local function new_code()
  local number, signs = ("I8"):unpack(core.system.random(8)) >> 1, {}
  for i = 1, CODE_LENGTH do
    local at = number % #ALPHABET + 1
    signs[i], number = ALPHABET:sub(at, at), number // #ALPHABET
  end
  return table.concat(signs)
end

---Returns nothing for a token that has ended.
---@param code string
---@param token string
---@return rezmela.Invitation?
function Invitations:describe(code, token)
  local claims, address = self.engine.auth:verify(token), self.engine.address
  return claims
    and {
      id = claims.id,
      role = claims.role,
      name = claims.name,
      expires = claims.expires,
      code = code:sub(1, CODE_LENGTH // 2) .. "-" .. code:sub(CODE_LENGTH // 2 + 1),
      token = token,
      link = address and address.url .. "#" .. token,
    }
end

---@param given? { role?: string, name?: string, ttl?: number }
---@return rezmela.Invitation? invitation
---@return string? message
function Invitations:create(given)
  local request, message = values.check_record("an invitation", REQUEST, given or {})
  if request and request.name then
    request.name, message = self.engine.visitors.check_name(request.name)
  end
  if message or not request then return nil, message end
  request.ttl = request.ttl or DAY
  local token, code
  token, message = self.engine.auth:issue(request)
  if not token then return nil, message end
  repeat
    code = new_code()
  until not self.engine.store:get(SPACE, code)
  self.engine.store:put(SPACE, code, token)
  return self:describe(code, token)
end

---Those that still work, the one that ends last first.
---@return rezmela.Invitation[]
function Invitations:list()
  local list = {}
  for code, token in self.engine.store:each(SPACE) do
    local invitation = self:describe(code, token)
    list[#list + 1] = invitation
    if not invitation then self.engine.store:put(SPACE, code, nil) end
  end
  table.sort(list, function(a, b)
    return a.expires > b.expires or a.expires == b.expires and a.code < b.code
  end)
  return list
end

---Also ends the visits of all who came in by it.
---@param id string
---@return true? ok
---@return string? message
function Invitations:revoke(id)
  return self.engine.auth:revoke(id)
end

---@param typed string A code in any case, with any spaces and dashes.
---@return string? token
function Invitations:redeem(typed)
  local token = self.engine.store:get(SPACE, (typed:upper():gsub("[^%w]", "")))
  return token and self.engine.auth:verify(token) and token
end

return Invitations
