---The address at which people reach a world.
local core = require("rezmela.core")

local address = {}

---@param settings table<string, any> From Regions.ini.
---@param host string The one listened on.
---@param port integer
---@return rezmela.Address
function address.of(settings, host, port)
  if settings.PublicAddress then
    return { url = (settings.PublicAddress:gsub("/*$", "/", 1)), loopback = false }
  end
  local loopback = host:find("^127%.") ~= nil or host == "::1" or host == "localhost"
  if host == "0.0.0.0" or host == "::" then host = core.system.address() or "127.0.0.1" end
  if host:find(":") then host = "[" .. host .. "]" end
  local url = ("%s://%s:%d/"):format(settings.TLSCertificate and "https" or "http", host, port)
  return { url = url, loopback = loopback }
end

return address
