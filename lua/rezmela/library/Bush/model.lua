return {
  rock { size = { 1.5, 1.5, 1.4 }, base = { 0, 0, -0.2 }, seed = 2, color = "leaf" },
  rock { size = { 1.1, 1.1, 0.95 }, base = { 0.3, 0.65, -0.15 }, seed = 5, color = "grass" },
  rock { size = { 1, 1.1, 0.85 }, base = { 0.1, -0.7, -0.15 }, seed = 9, color = "pine" },
  row {
    count = 7,
    turn = { 0, 0, 137 },
    step = { 0, 0, 0.03 },
    sphere { size = 0.11, pos = { 0.6, 0, 0.72 }, sides = 4, color = "pink" },
  },
}
