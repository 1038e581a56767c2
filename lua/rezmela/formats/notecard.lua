---OpenSimulator's notecard asset: a text in an envelope that gives its length in bytes.
local notecard = {}

---@param bytes string
---@return string? text
---@return string? cause
function notecard.parse(bytes)
  if bytes == "" or bytes == "\0" then return "" end
  if not bytes:find("^Linden text version %d") then return nil, "is not a notecard" end
  local digits, start = bytes:match("\nText length (%d+)\r?\n()")
  if not digits then return nil, "is cut short before its text" end
  local length, left = tonumber(digits), #bytes - start + 1
  if length > left then
    return nil, ("is cut short: it has %d of its %s bytes of text"):format(left, digits)
  end
  return bytes:sub(start, start + length - 1)
end

return notecard
