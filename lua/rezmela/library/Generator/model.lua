return group {
  color = "black",
  group {
    mirror = "xy",
    box { size = { 0.04, 0.04, 0.66 }, base = { 0.28, 0.42, 0 } },
    box { size = { 0.04, 0.44, 0.04 }, pos = { 0.28, 0.22, 0.66 } },
    box { size = { 0.3, 0.04, 0.04 }, pos = { 0.15, 0.42, 0.66 } },
  },
  box { size = { 0.58, 0.86, 0.04 }, base = { 0, 0, 0.07 } },
  box { size = { 0.5, 0.74, 0.18 }, base = { 0, 0, 0.5 }, bevel = 0.05, color = "red" },
  cylinder { size = { 0.1, 0.1, 0.05 }, base = { 0, 0.15, 0.68 }, sides = 8 },
  box { size = { 0.4, 0.34, 0.4 }, base = { 0, -0.18, 0.1 }, bevel = 0.04, color = "grey" },
  rod { from = { 0, -0.4, 0.28 }, to = { 0, 0.38, 0.28 }, size = 0.3, sides = 8, color = "silver" },
  rod { from = { 0, -0.42, 0.28 }, to = { 0, -0.3, 0.28 }, size = 0.24, sides = 8, color = "red" },
  box { size = { 0.04, 0.5, 0.22 }, pos = { 0.27, 0.13, 0.38 }, color = "yellow" },
  row {
    count = 3,
    step = { 0, 0.15, 0 },
    cylinder {
      size = { 0.1, 0.1, 0.04 },
      pos = { 0.3, -0.02, 0.38 },
      rot = { 0, 90, 0 },
      sides = 8,
      color = "blue",
    },
  },
  wheel { size = { 0.24, 0.07 }, pos = { 0.34, 0.3, 0.12 }, rot = { 0, 0, 90 }, mirror = "x" },
}
