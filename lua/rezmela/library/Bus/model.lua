return group {
  color = "white",
  box { size = { 10.5, 2.5, 1.15 }, base = { 0, 0, 0.35 }, bevel = 0.1, color = "teal" },
  box { size = { 10.44, 2.44, 1.7 }, base = { 0, 0, 1.3 }, bevel = 0.18 },
  box { size = { 2.6, 1.5, 0.22 }, base = { -1, 0, 2.98 }, bevel = 0.08, color = "silver" },
  row {
    count = 6,
    step = { 1.42, 0, 0 },
    box { size = { 1.28, 2.48, 0.95 }, pos = { -4.2, 0, 2.12 }, color = "glass" },
  },
  row {
    count = 2,
    step = { 0.6, 0, 0 },
    box { size = { 0.58, 2.54, 2.15 }, pos = { 4.05, 0, 1.55 }, color = "black" },
    box { size = { 0.44, 2.58, 1.75 }, pos = { 4.05, 0, 1.65 }, color = "glass" },
  },
  box { size = { 0.06, 2.06, 1.05 }, pos = { 5.21, 0, 1.98 }, color = "glass" },
  box { size = { 0.08, 1.7, 0.26 }, pos = { 5.21, 0, 2.68 }, color = "black" },
  box { size = { 0.1, 1.3, 0.1 }, pos = { 5.21, 0, 2.68 }, color = "orange", glow = true },
  box { size = { 0.06, 1.9, 0.75 }, pos = { -5.21, 0, 2.25 }, color = "glass" },
  box { size = { 0.2, 2.4, 0.24 }, pos = { 5.24, 0, 0.48 }, mirror = "x", color = "slate" },
  wheel { size = { 1, 0.32 }, pos = { 2.9, 1.12, 0.5 }, mirror = "xy" },
  group {
    mirror = "y",
    box { size = { 0.08, 0.36, 0.2 }, pos = { 5.24, 0.88, 0.88 }, color = "cream" },
    box { size = { 0.08, 0.2, 0.4 }, pos = { -5.24, 0.98, 1 }, color = "red" },
    box { size = { 0.1, 0.22, 0.42 }, pos = { 5.1, 1.33, 2.25 }, color = "black" },
  },
}
