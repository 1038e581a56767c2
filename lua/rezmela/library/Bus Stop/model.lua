return group {
  color = "slate",
  box { size = { 1.9, 3.8, 0.58 }, base = { 0, 0, -0.5 }, color = "stone" },
  box { size = { 0.09, 0.09, 2.3 }, base = { 0.6, 1.6, 0 }, mirror = "xy" },
  box { size = { 1.8, 3.6, 0.22 }, base = { 0.1, 0, 2.3 }, taper = { 0.3, 0.05 }, color = "red" },
  box { size = { 0.03, 3.1, 1.9 }, base = { -0.6, 0, 0.3 }, color = "glass", alpha = 0.45 },
  box { size = { 1.1, 0.03, 1.9 }, base = { 0, -1.6, 0.3 }, color = "glass", alpha = 0.45 },
  box { size = { 1.1, 0.07, 1.9 }, base = { 0, 1.6, 0.3 } },
  box { size = { 0.9, 0.1, 1.4 }, base = { 0, 1.6, 0.65 }, color = "cream" },
  box { size = { 0.4, 2.4, 0.06 }, base = { -0.3, 0, 0.5 }, color = "timber" },
  box { size = { 0.3, 0.06, 0.5 }, base = { -0.3, 1, 0 }, mirror = "y" },
  cylinder { size = { 0.07, 0.07, 3.4 }, base = { 0.8, -2.3, -0.5 }, sides = 6, color = "silver" },
  group {
    pos = { 0.8, -2.3, 2.7 },
    rot = { 0, 90, 0 },
    cylinder { size = { 0.55, 0.55, 0.09 }, color = "yellow" },
    box { size = { 0.2, 0.36, 0.11 }, color = "navy" },
  },
}
