---How regions lie to each other. A place has x and y in cells, and width and depth in metres.
local places = {}

---@alias rezmela.grid.Place { x: integer, y: integer, width: integer, depth: integer }

places.CELL = 256

---Where the south-west corner of `other` lies, in the metres of `own`.
---@param own rezmela.grid.Place
---@param other rezmela.grid.Place
---@return integer x
---@return integer y
function places.offset(own, other)
  return (other.x - own.x) * places.CELL, (other.y - own.y) * places.CELL
end

---Metres between two places: 0 if they share an edge or a corner, and less if they overlap.
---@param own rezmela.grid.Place
---@param other rezmela.grid.Place
---@return integer
function places.gap(own, other)
  local x, y = places.offset(own, other)
  return math.max(x - own.width, -x - other.width, y - own.depth, -y - other.depth)
end

---@param region rezmela.formats.Region
---@return rezmela.grid.Place
function places.of(region)
  local location = region.location
  return { x = location.x, y = location.y, width = region.width, depth = region.depth }
end

return places
