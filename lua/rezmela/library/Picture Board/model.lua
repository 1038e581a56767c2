return group {
  color = "wood",
  group {
    name = "board",
    box { size = { 0.12, 0.12, 3.1 }, base = { -0.1, 0.85, -0.5 }, mirror = "y" },
    rod { from = { -0.12, 0.85, 2 }, to = { -1, 0.85, -0.2 }, size = 0.09, mirror = "y" },
    box { size = { 0.06, 2.5, 1.9 }, pos = { -0.01, 0, 1.75 } },
    box { size = { 0.14, 2.64, 0.12 }, pos = { 0.02, 0, 0.79 }, color = "timber" },
    box { size = { 0.14, 2.64, 0.12 }, pos = { 0.02, 0, 2.71 }, color = "timber" },
    box { size = { 0.14, 0.12, 1.8 }, pos = { 0.02, 1.26, 1.75 }, mirror = "y", color = "timber" },
    panel { name = "picture", size = { 2.4, 1.8 }, pos = { 0.04, 0, 1.75 }, color = "white" },
  },
}
