---The record as a file for spreadsheets.
local csv = {}

-- Without the byte order mark, Excel reads UTF-8 as the local code page.
local HEAD = "\u{FEFF}time (UTC),seconds,name,team,event,object,text,x,y,z"
local DAY = 86400
local MONTHS = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 }
local FORMULA_SIGNS = { "=", "+", "-", "@", "＝", "＋", "－", "＠" }

local function leap_days(year)
  return year % 4 == 0 and (year % 100 ~= 0 or year % 400 == 0) and 1 or 0
end

---@param time integer Unix seconds.
---@return string text Such as "2031-03-01 14:05:09", in UTC.
function csv.date(time)
  local year, month, day, second = 1970, 1, time // DAY, time % DAY
  while day >= 365 + leap_days(year) do
    day, year = day - 365 - leap_days(year), year + 1
  end
  for _, length in ipairs(MONTHS) do
    length = length + (month == 2 and leap_days(year) or 0)
    if day < length then break end
    day, month = day - length, month + 1
  end
  local clock = ("%02d:%02d:%02d"):format(second // 3600, second // 60 % 60, second % 60)
  return ("%d-%02d-%02d %s"):format(year, month, day + 1, clock)
end

local function may_be_formula(text)
  local first = text:match(utf8.charpattern, text:find("%S") or 1)
  for _, sign in ipairs(FORMULA_SIGNS) do
    if first == sign then return true end
  end
  return text:find("^[\t\r\n]") ~= nil
end

---Always quoted, since some spreadsheets split at semicolons.
local function text_cell(text)
  if not text then return "" end
  if not utf8.len(text) then text = text:gsub("[\128-\255]", "\u{FFFD}") end
  text = text:gsub("%z", "\u{FFFD}")
  return '"' .. (may_be_formula(text) and "'" or "") .. text:gsub('"', '""') .. '"'
end

local function metres(value)
  return (("%.1f"):format(value):gsub(",", "."))
end

---Call it inside a spawn.
---@param entries rezmela.DebriefEntry[]
---@return string
function csv.write(entries)
  local lines, dates = { HEAD }, {}
  for index, entry in ipairs(entries) do
    local pos = entry.pos
    dates[entry.time] = dates[entry.time] or csv.date(entry.time)
    lines[index + 1] = table.concat({
      dates[entry.time],
      entry.elapsed or "",
      text_cell(entry.name),
      text_cell(entry.team),
      text_cell(entry.kind),
      text_cell(entry.object),
      text_cell(entry.text),
      pos and ("%s,%s,%s"):format(metres(pos.x), metres(pos.y), metres(pos.z)) or ",,",
    }, ",")
    if world:busy() then timer.wait(0) end
  end
  return table.concat(lines, "\r\n") .. "\r\n"
end

return csv
