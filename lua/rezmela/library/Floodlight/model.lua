return group {
  color = "yellow",
  row {
    count = 3,
    turn = { 0, 0, 120 },
    rod { from = { 0.7, 0, -0.05 }, to = { 0, 0, 0.95 }, size = 0.05 },
  },
  cylinder { size = { 0.08, 0.08, 0.9 }, base = { 0, 0, 0.6 }, sides = 6 },
  cylinder { size = { 0.05, 0.05, 1 }, base = { 0, 0, 1.5 }, sides = 6, color = "silver" },
  box { size = { 0.05, 0.8, 0.05 }, pos = { 0, 0, 2.5 }, color = "black" },
  group {
    pos = { 0.02, 0.27, 2.68 },
    rot = { 0, 15, 0 },
    mirror = "y",
    box { size = { 0.16, 0.42, 0.32 }, bevel = 0.03 },
    box { size = { 0.02, 0.33, 0.23 }, pos = { 0.08, 0, 0 }, color = "white", glow = true },
  },
}
