local stripes = {}
for stripe = -5, 5 do
  local color = stripe % 2 == 0 and "white" or "red"
  stripes[#stripes + 1] = group {
    pos = { 4.2, stripe * 0.66, 2.6 },
    color = color,
    wedge { size = { 1.4, 0.66, 0.6 }, base = { 0, 0, 0 } },
    box { size = { 0.04, 0.66, 0.2 }, pos = { 0.68, 0, -0.09 } },
  }
end

local function crate(y, fruit)
  return group {
    pos = { 4.1, y, 0.15 },
    box { size = { 0.6, 0.85, 0.55 }, base = { 0, 0, 0 }, color = "timber" },
    rock { size = { 0.55, 0.8, 0.36 }, pos = { 0, 0, 0.56 }, color = fruit },
  }
end

return {
  box { size = { 8.6, 8.2, 1.65 }, base = { 0.7, 0, -1.5 }, color = "stone" },
  box { size = { 7, 8, 6.35 }, base = { 0, 0, 0.15 }, color = "brick" },
  box { size = { 7.4, 8.4, 0.3 }, base = { 0, 0, 6.5 }, color = "white" },
  box { size = { 7.2, 8.2, 1.4 }, base = { 0, 0, 6.8 }, taper = 0.45, color = "slate" },
  box { size = { 0.7, 1.2, 1.8 }, base = { -1.2, -2.7, 7 }, color = "brick" },
  box { size = { 0.2, 7.8, 3.75 }, base = { 3.5, 0, 0.15 }, color = "pine" },
  box { size = { 0.26, 5, 0.42 }, pos = { 3.5, 0, 3.55 }, color = "cream" },
  window { size = { 2.4, 1.7 }, panes = { 3, 1 }, pos = { 3.6, 2.2, 1.7 }, mirror = "y" },
  box { size = { 0.26, 1.2, 2.3 }, base = { 3.5, 0, 0.15 }, color = "white" },
  box { size = { 0.3, 0.9, 1.5 }, base = { 3.5, 0, 0.8 }, color = "glass" },
  box { size = { 0.12, 1, 2.1 }, base = { -3.5, 2, 0.15 }, color = "wood" },
  row { count = 3, step = { 0, 2.5, 0 }, mirror = "x", window { pos = { 3.5, -2.5, 5.2 } } },
  window { pos = { 1.6, 4, 5.2 }, rot = { 0, 0, 90 }, mirror = "xy" },
  window { pos = { -1.6, 4, 1.9 }, rot = { 0, 0, 90 }, mirror = "y" },
  stripes,
  crate(-2.8, "orange"),
  crate(-1.8, "grass"),
  crate(2.5, "red"),
}
