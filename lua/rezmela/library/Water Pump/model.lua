local function hose(color, points)
  local lengths = {}
  for index = 2, #points do
    lengths[index] = {
      rod { from = points[index - 1], to = points[index], size = 0.13, sides = 6 },
      sphere { size = 0.14, pos = points[index], sides = 6 },
    }
  end
  return group { color = color, lengths }
end

return group {
  color = "slate",
  box { size = { 1.5, 0.8, 0.1 }, base = { 0, 0, 0.28 } },
  wheel { size = { 0.5, 0.16 }, pos = { 0, 0.5, 0.25 }, mirror = "y" },
  rod { from = { -0.7, 0, 0.33 }, to = { -1.4, 0, 0.33 }, size = 0.08 },
  box { size = { 0.06, 0.06, 0.33 }, base = { -1.15, 0, 0 } },
  box { size = { 0.95, 0.74, 0.7 }, base = { -0.25, 0, 0.38 }, bevel = 0.08, color = "blue" },
  row {
    count = 4,
    step = { 0, 0, 0.09 },
    box { size = { 0.55, 0.76, 0.04 }, pos = { -0.25, 0, 0.62 }, color = "navy" },
  },
  cylinder { size = { 0.08, 0.08, 0.35 }, base = { -0.5, 0.15, 1.05 }, sides = 6, color = "black" },
  rod { from = { 0.2, 0, 0.66 }, to = { 0.6, 0, 0.66 }, size = 0.52, sides = 10, color = "silver" },
  hose("black", { { 0.6, 0, 0.66 }, { 0.95, 0, 0.6 }, { 1.35, 0.1, 0.08 }, { 2.1, 0.45, 0.06 } }),
  hose(
    "red",
    { { 0.42, 0, 0.9 }, { 0.42, -0.45, 0.95 }, { 0.5, -0.9, 0.08 }, { 0.1, -1.7, 0.06 } }
  ),
}
