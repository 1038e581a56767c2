-- Lying face up, with the feet towards +x.
return group {
  pos = { 0.88, 0, 0.12 },
  rot = { 0, -90, 0 },
  person {
    top = "purple",
    legs = "sand",
    skin = "peach",
    left_arm = { { -0.04, 0.47, 1.25 }, { -0.05, 0.6, 1.48 } },
    right_arm = { { 0.02, -0.32, 1.12 }, { 0.16, -0.06, 1.05 } },
    left_leg = { { -0.02, 0.16, 0.48 }, { -0.02, 0.24, 0.07 } },
    right_leg = { { 0.26, -0.13, 0.55 }, { -0.01, -0.15, 0.22 } },
  },
  box { size = { 0.265, 0.25, 0.05 }, pos = { 0.01, 0, 1.67 }, color = "white" },
  box { size = { 0.02, 0.06, 0.04 }, pos = { 0.14, 0.05, 1.67 }, color = "red" },
}
