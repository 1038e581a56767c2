local function lamp(name, color, z)
  return group {
    pos = { 0.14, 0, z },
    rot = { 0, 90, 0 },
    tube { size = { 0.27, 0.27, 0.14 }, base = { 0, 0, 0 }, hole = 0.86, color = "black" },
    cylinder { name = name, size = { 0.23, 0.23, 0.09 }, base = { 0, 0, 0 }, color = color },
  }
end

return {
  cylinder { size = { 0.24, 0.24, 1.3 }, base = { 0, 0, -0.5 }, sides = 8, color = "slate" },
  cylinder { size = { 0.12, 0.12, 1.6 }, base = { 0, 0, 0.8 }, sides = 8, color = "grey" },
  box { size = { 0.14, 0.16, 0.26 }, pos = { 0.1, 0, 1.2 }, bevel = 0.02, color = "yellow" },
  box { size = { 0.03, 0.56, 1.2 }, pos = { 0, 0, 2.85 }, color = "white" },
  box { size = { 0.3, 0.38, 1.02 }, pos = { 0, 0, 2.85 }, bevel = 0.04, color = "black" },
  lamp("red", "red", 3.16),
  lamp("amber", "yellow", 2.85),
  lamp("green", "green", 2.54),
}
