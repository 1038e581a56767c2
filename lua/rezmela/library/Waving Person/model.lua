return {
  person {
    top = "red",
    legs = "slate",
    skin = "peach",
    hair = "brick",
    left_arm = { { 0.02, 0.42, 1.6 }, { 0.05, 0.52, 1.88 } },
    right_arm = { { 0.02, -0.44, 1.57 }, { 0.05, -0.4, 1.87 } },
    left_leg = { { 0.02, 0.14, 0.48 }, { 0, 0.19, 0.07 } },
    right_leg = { { 0.02, -0.14, 0.48 }, { 0, -0.19, 0.07 } },
  },
}
