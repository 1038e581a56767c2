---Cuts a flat outline into triangles.
local outline = {}

---Twice the area of a triangle: positive if it runs anticlockwise.
local function turn(a, b, c)
  return (b[1] - a[1]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[1] - a[1])
end

local function crosses_itself(points)
  for i, a in ipairs(points) do
    local b = points[i % #points + 1]
    for j = i + 2, #points do
      local c, d = points[j], points[j % #points + 1]
      if turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0 then
        return true
      end
    end
  end
  return false
end

---An ear is a convex corner with no other corner inside it.
local function is_ear(points, ring, i, j, k)
  local a, b, c = points[i], points[j], points[k]
  if turn(a, b, c) <= 0 then return false end
  for _, other in ipairs(ring) do
    local p = points[other]
    local inside = turn(a, b, p) >= 0 and turn(b, c, p) >= 0 and turn(c, a, p) >= 0
    if inside and other ~= i and other ~= j and other ~= k then return false end
  end
  return true
end

local function cut_ear(points, ring)
  for at, j in ipairs(ring) do
    local i, k = ring[(at - 2) % #ring + 1], ring[at % #ring + 1]
    if is_ear(points, ring, i, j, k) then
      table.remove(ring, at)
      return { i, j, k }
    end
  end
end

---Returns nothing if the outline crosses or touches itself, or has no area.
---@param points number[][] Corners { u, v }, in either direction.
---@return integer[][]? triangles Anticlockwise, as indices into `points`.
---@return integer[]? border Every index, anticlockwise.
function outline.triangulate(points)
  if crosses_itself(points) then return end
  local area = 0
  for index = 2, #points - 1 do
    area = area + turn(points[1], points[index], points[index + 1])
  end
  local border, ring, triangles = {}, {}, {}
  for index = 1, #points do
    border[index] = area > 0 and index or #points + 1 - index
    ring[index] = border[index]
  end
  while #ring > 2 do
    local ear = cut_ear(points, ring)
    if not ear then return end
    triangles[#triangles + 1] = ear
  end
  return triangles, border
end

return outline
