return {
  group {
    color = "bark",
    cylinder { size = { 1.3, 1.3, 1.2 }, base = { 0, 0, -0.6 }, taper = 0.42, sides = 7 },
    cylinder { size = { 0.8, 0.8, 3 }, base = { 0, 0, 0.4 }, taper = 0.25, sides = 7 },
    row {
      count = 3,
      turn = { 0, 0, 120 },
      rod { from = { 0, 0, 2.5 }, to = { 2, 0, 4.8 }, size = 0.45, taper = 0.4, sides = 5 },
    },
  },
  rock { size = { 5.6, 5.6, 4.6 }, pos = { 0, 0, 6.7 }, seed = 4, color = "leaf" },
  rock { size = { 3.9, 4, 3.1 }, pos = { 2.2, 0, 5.3 }, seed = 9, color = "grass" },
  rock { size = { 4, 3.8, 3.2 }, pos = { -1.2, 2, 5.4 }, seed = 12, color = "leaf" },
  rock { size = { 3.7, 3.9, 3 }, pos = { -1.1, -2, 5.1 }, seed = 21, color = "leaf" },
  rock { size = { 3, 3, 2.4 }, pos = { -0.4, 1.3, 7.8 }, seed = 6, color = "grass" },
}
