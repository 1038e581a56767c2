return group {
  color = "silver",
  box { size = { 0.05, 2.08, 1.28 }, pos = { 0, 0, 1.4 } },
  panel { name = "face", size = { 2, 1.2 }, pos = { 0.03, 0, 1.4 }, color = "white" },
  box { size = { 0.12, 1.4, 0.025 }, pos = { 0.07, 0, 0.76 } },
  box { size = { 0.025, 0.14, 0.025 }, pos = { 0.09, 0.2, 0.785 }, color = "red" },
  box { size = { 0.025, 0.14, 0.025 }, pos = { 0.09, 0.4, 0.785 }, color = "blue" },
  box { size = { 0.06, 0.15, 0.04 }, pos = { 0.09, -0.4, 0.79 }, color = "black" },
  box { size = { 0.04, 2.1, 0.04 }, pos = { 0, 0, 0.35 }, color = "slate" },
  group {
    pos = { 0, 1.07, 0 },
    mirror = "y",
    color = "slate",
    box { size = { 0.06, 0.06, 1.5 }, base = { 0, 0, 0.1 } },
    box { size = { 0.7, 0.07, 0.05 }, base = { 0, 0, 0.09 } },
    wheel { size = { 0.09, 0.04 }, pos = { 0.3, 0, 0.045 }, mirror = "x" },
  },
}
