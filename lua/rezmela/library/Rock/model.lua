return {
  rock { size = { 1.3, 1.05, 0.95 }, base = { 0, 0, -0.25 }, seed = 3, color = "stone" },
  rock { size = { 0.5, 0.45, 0.4 }, base = { 0.45, -0.4, -0.12 }, seed = 8, color = "grey" },
}
