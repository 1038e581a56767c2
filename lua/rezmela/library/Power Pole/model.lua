return group {
  color = "wood",
  cylinder { size = { 0.32, 0.32, 9 }, base = { 0, 0, -1 }, taper = 0.3, sides = 8 },
  box { size = { 0.12, 2.2, 0.14 }, pos = { 0.14, 0, 7.4 } },
  rod { from = { 0.14, 0, 6.6 }, to = { 0.14, 0.75, 7.4 }, size = 0.05, mirror = "y" },
  row {
    count = 4,
    step = { 0, 0.64, 0 },
    cylinder {
      size = { 0.14, 0.14, 0.22 },
      base = { 0.14, -0.96, 7.47 },
      taper = 0.4,
      color = "white",
    },
  },
  cylinder { size = { 0.55, 0.55, 0.85 }, base = { 0.38, 0, 5.4 }, sides = 8, color = "silver" },
  cylinder { size = { 0.62, 0.62, 0.08 }, base = { 0.38, 0, 6.25 }, sides = 8, color = "grey" },
  rod {
    from = { 0.45, 0.15, 6.3 },
    to = { 0.16, 0.32, 7.5 },
    size = 0.03,
    mirror = "y",
    color = "black",
  },
  prism { size = { 0.3, 0.32, 0.03 }, pos = { 0.16, 0, 2 }, rot = { 0, -90, 0 }, color = "yellow" },
}
