return {
  group {
    color = "white",
    box { size = { 0.2, 0.12, 2.5 }, base = { 0, 0.56, -0.3 }, mirror = "y" },
    box { size = { 0.24, 1.36, 0.14 }, base = { 0, 0, 2.12 } },
    box { size = { 0.3, 1.3, 0.32 }, base = { 0, 0, -0.3 }, color = "stone" },
  },
  -- A group turns about its own position, so this one stands at the hinge.
  group {
    name = "leaf",
    pos = { 0, -0.5, 0.03 },
    box { size = { 0.06, 0.99, 2.08 }, base = { 0, 0.5, 0 }, color = "timber" },
    row {
      count = 2,
      step = { 0, 0.4, 0 },
      box { size = { 0.08, 0.3, 0.65 }, base = { 0, 0.3, 0.2 }, color = "wood" },
      box { size = { 0.08, 0.3, 0.75 }, base = { 0, 0.3, 1.15 }, color = "glass" },
    },
    sphere { size = 0.08, pos = { 0.07, 0.9, 1 }, sides = 6, mirror = "x", color = "yellow" },
  },
}
