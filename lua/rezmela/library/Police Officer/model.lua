return {
  person {
    top = "navy",
    legs = "navy",
    skin = "tan",
    hair = "black",
    right_arm = { { 0.24, -0.3, 1.33 }, { 0.4, -0.3, 1.54 } },
  },
  box { size = { 0.26, 0.36, 0.48 }, base = { 0, 0, 0.98 }, bevel = 0.04, color = "lime" },
  box { size = { 0.27, 0.385, 0.045 }, pos = { 0, 0, 1.1 }, color = "silver" },
  box { size = { 0.25, 0.37, 0.06 }, pos = { 0, 0, 0.93 }, color = "black" },
  box { size = { 0.04, 0.06, 0.11 }, pos = { 0.14, 0.1, 1.33 }, color = "black" },
  cylinder { size = { 0.3, 0.28, 0.06 }, base = { 0.01, 0, 1.68 }, sides = 8, color = "white" },
  cylinder {
    size = { 0.3, 0.28, 0.06 },
    base = { 0.01, 0, 1.74 },
    sides = 8,
    taper = -0.22,
    color = "navy",
  },
  box { size = { 0.12, 0.2, 0.02 }, pos = { 0.17, 0, 1.68 }, rot = { 0, 12, 0 }, color = "black" },
}
