-- Four metres along x.
return {
  box {
    size = { 3.9, 0.6, 1.2 },
    base = { 0, 0, -0.4 },
    taper = { 0.08, 0 },
    bevel = 0.15,
    color = "pine",
  },
  rock {
    size = { 1.5, 1.25, 1.7 },
    base = { 1.25, 0, -0.1 },
    seed = 4,
    mirror = "x",
    color = "leaf",
  },
  rock { size = { 1.4, 1.15, 1.6 }, base = { 0.45, 0, -0.1 }, seed = 7, color = "pine" },
  rock { size = { 1.4, 1.2, 1.75 }, base = { -0.35, 0, -0.1 }, seed = 13, color = "leaf" },
}
