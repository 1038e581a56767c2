local function casement(x, y, turn)
  return window { size = { 1.1, 0.9 }, pos = { x, y, 1.45 }, rot = { 0, 0, turn }, color = "wood" }
end

return {
  box { size = { 5.2, 8.2, 2 }, base = { 0, 0, -1.5 }, color = "stone" },
  box { size = { 5, 8, 2.3 }, base = { 0, 0, 0.5 }, color = "white" },
  group {
    color = "straw",
    box { size = { 6, 9, 0.4 }, base = { 0, 0, 2.5 }, bevel = 0.15 },
    box { size = { 5.9, 8.9, 2.5 }, base = { 0, 0, 2.8 }, taper = { 0.9, 0.3 } },
    roof { size = { 3, 2.4, 1.2 }, base = { 2, 0, 2.75 }, rot = { 0, 0, 90 }, taper = { 0, 0.3 } },
  },
  box { size = { 1.2, 6.6, 0.5 }, base = { 0, 0, 4.95 }, taper = { 0.6, 0.04 }, color = "sand" },
  box { size = { 1.5, 1.1, 4 }, base = { 0, -4.3, -1.5 }, color = "brick" },
  box { size = { 1.3, 1, 3.5 }, base = { 0, -4.3, 2.5 }, taper = 0.35, color = "brick" },
  cylinder { size = { 0.3, 0.3, 0.45 }, base = { 0, -4.3, 6 }, sides = 8, color = "tile" },
  group {
    mirror = "xy",
    casement(2.5, 2.3, 0),
    box { size = { 0.08, 0.45, 1 }, pos = { 2.52, 1.42, 1.45 }, color = "pine" },
    box { size = { 0.08, 0.45, 1 }, pos = { 2.52, 3.18, 1.45 }, color = "pine" },
    box { size = { 0.22, 0.22, 2.1 }, base = { 2.43, 3.93, 0.5 }, color = "bark" },
  },
  casement(0, 4, 90),
  box { size = { 0.26, 1.25, 2.25 }, base = { 2.5, 0, 0 }, color = "bark" },
  box { size = { 0.32, 0.95, 1.95 }, base = { 2.5, 0, 0.15 }, color = "red" },
  box { size = 0.08, pos = { 2.68, 0.32, 1.1 }, color = "yellow" },
  box { size = { 0.7, 1.5, 1.15 }, base = { 2.9, 0, -1 }, color = "stone" },
  rock { size = { 0.7, 1.7, 0.9 }, base = { 2.9, 2.3, -0.15 }, mirror = "y", color = "leaf" },
  row {
    count = 3,
    step = { 0, 0.45, 0 },
    mirror = "y",
    sphere { size = 0.2, pos = { 3.05, 1.85, 0.62 }, sides = 5, color = "pink" },
  },
}
