-- A compass rose that marks the middle of the image. Its red point is the top.
return {
  cylinder { size = { 2, 2, 0.4 }, base = { 0, 0, -0.3 }, sides = 16, color = "navy" },
  cylinder { size = { 1.8, 1.8, 0.02 }, base = { 0, 0, 0.1 }, sides = 16, color = "cream" },
  row {
    count = 4,
    turn = { 0, 0, 90 },
    prism {
      size = { 0.5, 0.24, 0.02 },
      base = { 0.25, 0.25, 0.12 },
      rot = { 0, 0, 45 },
      color = "sand",
    },
  },
  row {
    count = 3,
    rot = { 0, 0, 180 },
    turn = { 0, 0, 90 },
    prism { size = { 0.7, 0.3, 0.05 }, base = { 0.5, 0, 0.12 }, color = "navy" },
  },
  prism { size = { 0.7, 0.3, 0.05 }, base = { 0, 0.5, 0.12 }, rot = { 0, 0, 90 }, color = "red" },
  cylinder {
    size = { 0.36, 0.36, 0.1 },
    base = { 0, 0, 0.12 },
    taper = 0.4,
    sides = 8,
    color = "straw",
  },
}
