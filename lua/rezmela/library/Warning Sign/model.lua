return group {
  color = "slate",
  group {
    pos = { 0.08, 0, 0.72 },
    rot = { 0, -102, 0 },
    prism { size = { 0.85, 0.98, 0.03 }, color = "red" },
    prism { size = { 0.56, 0.645, 0.04 }, pos = { -0.048, 0, -0.005 }, color = "white" },
    box { size = { 0.22, 0.06, 0.05 }, pos = { -0.07, 0, -0.008 }, color = "black" },
    box { size = { 0.06, 0.06, 0.05 }, pos = { -0.25, 0, -0.008 }, color = "black" },
  },
  rod { from = { 0.19, 0.42, 0 }, to = { -0.02, 0, 1 }, size = 0.035, mirror = "y" },
  rod { from = { -0.5, 0, 0 }, to = { -0.02, 0, 1 }, size = 0.035 },
  box { size = { 0.26, 0.42, 0.13 }, base = { -0.45, 0, 0 }, bevel = 0.05, color = "sand" },
}
