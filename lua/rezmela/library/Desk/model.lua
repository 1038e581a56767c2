return group {
  color = "slate",
  box { size = { 0.6, 1.2, 0.04 }, base = { 0, 0, 0.7 }, bevel = 0.012, color = "timber" },
  box { size = { 0.04, 0.04, 0.7 }, base = { 0.25, 0.54, 0 }, mirror = "xy" },
  box { size = { 0.5, 0.03, 0.03 }, base = { 0, 0.54, 0.15 }, mirror = "y" },
  box { size = { 0.02, 1.06, 0.25 }, base = { 0.25, 0, 0.44 }, color = "teal" },
  box { size = { 0.24, 0.18, 0.035 }, base = { 0.08, 0.38, 0.74 }, color = "red" },
  box {
    size = { 0.22, 0.16, 0.03 },
    base = { 0.08, 0.38, 0.775 },
    rot = { 0, 0, 15 },
    color = "blue",
  },
  box {
    size = { 0.28, 0.21, 0.005 },
    base = { -0.08, -0.05, 0.74 },
    rot = { 0, 0, -8 },
    color = "white",
  },
  rod { from = { -0.16, -0.24, 0.746 }, to = { 0, -0.28, 0.746 }, size = 0.012, color = "yellow" },
}
