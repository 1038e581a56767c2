-- The heart of the heap. The script sets whole rocks round it.
return {
  rock { size = { 2.3, 2.1, 1.9 }, base = { 0, 0, -0.4 }, seed = 5, color = "grey" },
  rock { size = { 1.2, 1, 0.9 }, base = { 0.2, 0.15, 1.05 }, seed = 11, color = "stone" },
  row {
    count = 3,
    turn = { 0, 0, 125 },
    rock { size = { 1.2, 1.4, 1.2 }, base = { 0.95, 0, -0.25 }, seed = 2, color = "stone" },
    rock { size = { 0.6, 0.7, 0.6 }, base = { 0.7, 1.1, -0.15 }, seed = 7, color = "slate" },
  },
}
