return group {
  color = "pine",
  cylinder { size = { 0.4, 0.4, 1.4 }, base = { 0, 0, -0.5 }, taper = 0.45, sides = 8 },
  cylinder { size = { 0.28, 0.28, 0.08 }, base = { 0, 0, 0.9 }, sides = 8 },
  cylinder { size = { 0.14, 0.14, 2.7 }, base = { 0, 0, 0.9 }, taper = 0.3, sides = 8 },
  box { size = { 0.05, 0.6, 0.05 }, pos = { 0, 0, 3.3 } },
  box { size = { 0.12, 0.12, 0.12 }, base = { 0, 0, 3.55 }, taper = -1.4 },
  box {
    size = { 0.25, 0.25, 0.48 },
    base = { 0, 0, 3.67 },
    taper = -0.7,
    color = "cream",
    glow = true,
  },
  rod { from = { 0.125, 0.125, 3.67 }, to = { 0.215, 0.215, 4.15 }, size = 0.035, mirror = "xy" },
  cone { size = { 0.58, 0.58, 0.3 }, base = { 0, 0, 4.15 }, sides = 4 },
  sphere { size = 0.1, pos = { 0, 0, 4.47 }, sides = 6 },
}
