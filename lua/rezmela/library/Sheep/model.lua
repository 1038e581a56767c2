return group {
  color = "black",
  rock { size = { 1.1, 0.72, 0.66 }, pos = { 0, 0, 0.6 }, sides = 9, seed = 2, color = "white" },
  rock { size = { 0.5, 0.5, 0.5 }, pos = { 0.35, 0, 0.7 }, seed = 5, color = "white" },
  sphere { size = 0.16, pos = { -0.55, 0, 0.66 }, sides = 5, color = "white" },
  box { size = { 0.08, 0.08, 0.42 }, base = { 0.28, 0.15, 0 }, mirror = "xy" },
  box { size = { 0.32, 0.19, 0.21 }, pos = { 0.65, 0, 0.79 }, rot = { 0, 25, 0 }, bevel = 0.05 },
  box { size = { 0.05, 0.4, 0.06 }, pos = { 0.57, 0, 0.86 } },
  box { size = { 0.03, 0.2, 0.03 }, pos = { 0.69, 0, 0.82 }, color = "white" },
  rock { size = { 0.22, 0.22, 0.14 }, pos = { 0.57, 0, 0.93 }, color = "white" },
}
