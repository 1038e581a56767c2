---Spans of time as people write them.
local clock = {}

---@param text string Seconds, m:ss or h:mm:ss.
---@return integer? seconds
function clock.read(text)
  local first, rest = text:match("^(%d%d?%d?%d?%d?%d?)(.*)$")
  local sixtieths, count = (rest or ""):gsub(":[0-5]%d", "")
  if not first or sixtieths ~= "" or count > 2 then return nil end
  local seconds = tonumber(first)
  for digits in rest:gmatch("%d+") do
    seconds = seconds * 60 + tonumber(digits)
  end
  return math.tointeger(seconds)
end

---@param seconds number
---@return string
function clock.write(seconds)
  local whole = math.max(math.floor(seconds), 0)
  if whole < 3600 then return ("%d:%02d"):format(whole // 60, whole % 60) end
  return ("%d:%02d:%02d"):format(whole // 3600, whole // 60 % 60, whole % 60)
end

return clock
