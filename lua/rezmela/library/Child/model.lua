return group {
  scale = { 0.8, 0.76, 0.68 },
  person {
    top = "yellow",
    legs = "blue",
    shoes = "red",
    skin = "tan",
    left_leg = { { 0.12, 0.1, 0.5 }, { 0.14, 0.11, 0.07 } },
    right_leg = { { -0.02, -0.1, 0.48 }, { -0.16, -0.11, 0.07 } },
    right_arm = { { 0.06, -0.28, 1.1 }, { 0.24, -0.29, 0.92 } },
  },
  box { size = { 0.2, 0.32, 0.44 }, pos = { -0.2, 0, 1.2 }, bevel = 0.06, color = "green" },
  box { size = { 0.25, 0.05, 0.34 }, pos = { 0, 0.11, 1.29 }, mirror = "y", color = "green" },
  box { size = { 0.27, 0.26, 0.13 }, pos = { 0.01, 0, 1.73 }, bevel = 0.05, color = "red" },
  box { size = { 0.16, 0.2, 0.025 }, pos = { 0.18, 0, 1.69 }, color = "red" },
}
