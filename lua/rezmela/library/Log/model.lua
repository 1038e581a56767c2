return group {
  color = "bark",
  rod { from = { -1.5, 0, 0.22 }, to = { 1.5, 0, 0.22 }, size = 0.55, sides = 9 },
  rod { from = { -1.51, 0, 0.22 }, to = { 1.51, 0, 0.22 }, size = 0.44, sides = 9, color = "sand" },
  rod {
    from = { -1.52, 0, 0.22 },
    to = { 1.52, 0, 0.22 },
    size = 0.18,
    sides = 9,
    color = "timber",
  },
  rod { from = { 0.2, 0, 0.3 }, to = { 0.55, 0.2, 0.8 }, size = 0.19, taper = 0.25, sides = 6 },
  rock { size = { 0.9, 0.45, 0.22 }, pos = { -0.6, -0.04, 0.42 }, seed = 3, color = "leaf" },
}
