---Turns the record into lines for a map, and a tally for each person.
local tracks = {}

local COLORS =
  { "#dc2626", "#2563eb", "#9333ea", "#ea580c", "#0d9488", "#db2777", "#854d0e", "#1e293b" }
local MAX_POINTS = 6000 -- On the whole map. Longer tracks are thinned.
local JUMP = 60 -- Metres between two steps, beyond which the person has teleported.

---@class rezmela.Track
---@field key string
---@field name string
---@field team? string
---@field color string
---@field legs rezmela.Vec[][] Each was travelled without a break.
---@field metres number
---@field counts table<string, integer> Of entries, by kind.

local function extend(track, entry)
  local leg = track.legs[#track.legs]
  local distance = leg and leg[#leg]:distance(entry.pos)
  if not distance or distance > JUMP or entry.kind == "join" then
    track.legs[#track.legs + 1] = { entry.pos }
  elseif distance > 0 then
    leg[#leg + 1], track.metres = entry.pos, track.metres + distance
  end
end

---@param entries rezmela.DebriefEntry[]
---@return rezmela.Track[] tracks By name.
function tracks.of(entries)
  local list, by_key = {}, {}
  for _, entry in ipairs(entries) do
    if entry.key then
      local track = by_key[entry.key]
      if not track then
        track = { key = entry.key, legs = {}, metres = 0, counts = {} }
        track.color = COLORS[#list % #COLORS + 1]
        by_key[entry.key], list[#list + 1] = track, track
      end
      track.name, track.team = entry.name, entry.team
      track.counts[entry.kind] = (track.counts[entry.kind] or 0) + 1
      extend(track, entry)
    end
  end
  table.sort(list, function(a, b)
    return a.name:lower() .. a.key < b.name:lower() .. b.key
  end)
  return list
end

---@param shown rezmela.Track[]
---@return table[] overlays
function tracks.overlays(shown)
  local total, overlays = 0, {}
  for _, track in ipairs(shown) do
    for _, leg in ipairs(track.legs) do
      total = total + #leg
    end
  end
  local stride = total // MAX_POINTS + 1
  for _, track in ipairs(shown) do
    for number, leg in ipairs(track.legs) do
      local points, last = {}, number == #track.legs
      for index = 1, #leg - 1, stride do
        points[#points + 1] = leg[index]
      end
      points[#points + 1] = leg[#leg]
      if last or #leg >= stride then
        overlays[#overlays + 1] =
          { points = points, color = track.color, label = last and track.name or nil }
      end
    end
  end
  return overlays
end

return tracks
