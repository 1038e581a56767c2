-- A NATS operator with fresh keys, who signs accounts and users as `nsc` would.
local core = require("rezmela.core")
local files = require("tests.support.files")

local operator = {}

local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
local PRIVATE_KEY_DER = "\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20"

-- Base32 of the bytes and their CRC-16.
local function nkey(bytes)
  local sum, bits, count, text = 0, 0, 0, ""
  for _, byte in ipairs { bytes:byte(1, -1) } do
    sum = sum ~ byte << 8
    for _ = 1, 8 do
      sum = (sum << 1 ~ (sum >> 15) * 0x1021) & 0xFFFF
    end
  end
  bytes = bytes .. ("<I2"):pack(sum)
  for _, byte in ipairs { (bytes .. "\0"):byte(1, -1) } do
    bits, count = bits << 8 | byte, count + 8
    while count >= 5 do
      count = count - 5
      text = text .. string.char(ALPHABET:byte((bits >> count & 31) + 1))
    end
  end
  return text:sub(1, math.ceil(#bytes * 8 / 5))
end

-- `kind` is the public key's first letter.
local function new_key(kind)
  local secret, code = core.system.random(32), ALPHABET:find(kind) - 1
  return {
    secret = secret,
    public = nkey(string.char(code << 3) .. core.token.public_key(secret)),
    seed = nkey((">I2"):pack((ALPHABET:find("S") - 1) << 11 | code << 6) .. secret),
  }
end

local function base64url(bytes)
  return (core.system.base64(bytes):gsub("[+/=]", { ["+"] = "-", ["/"] = "_", ["="] = "" }))
end

local function jwt(issuer, subject, claims)
  claims.version = 2
  local body = { iat = os.time(), iss = issuer.public, sub = subject.public, nats = claims }
  local header = base64url('{"typ":"JWT","alg":"ed25519-nkey"}')
  local folder, text = files.scratch(), header .. "." .. base64url(core.json.encode(body))
  files.write(folder .. "/key", PRIVATE_KEY_DER .. issuer.secret)
  files.write(folder .. "/text", text)
  local sign = "cd %s && openssl pkeyutl -sign -rawin -keyform DER -inkey key -in text -out signed"
  assert(os.execute(sign:format(files.quote(folder))))
  return text .. "." .. base64url(files.read(folder .. "/signed"))
end

local function unlimited(names)
  local limits = {}
  for name in names:gmatch("%S+") do
    limits[name] = -1
  end
  return limits
end

local CONFIG = "operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload: {\n%s}\n"
local CREDS = [[
-----BEGIN NATS USER JWT-----
%s
------END NATS USER JWT------

-----BEGIN USER NKEY SEED-----
%s
------END USER NKEY SEED------
]]

-- Returns a server's configuration, and the .creds of a user who may use only these subjects.
function operator.new(subjects)
  local root, system, account, user = new_key("O"), new_key("A"), new_key("A"), new_key("U")
  local accounts = ""
  for key, more in pairs { [system] = "", [account] = "mem_storage disk_storage streams" } do
    local claims = { type = "account", limits = unlimited("subs data payload conn " .. more) }
    accounts = accounts .. ("%s: %q\n"):format(key.public, jwt(root, key, claims))
  end
  local rights = unlimited("subs data payload")
  rights.type, rights.pub, rights.sub = "user", { allow = subjects }, { allow = subjects }
  return CONFIG:format(jwt(root, root, { type = "operator" }), system.public, accounts),
    CREDS:format(jwt(account, user, rights), user.seed)
end

return operator
