-- On the ground, wrapped in a blanket.
return group {
  pos = { -0.25, 0, -0.78 },
  person {
    top = "blue",
    legs = "slate",
    skin = "umber",
    hair = "silver",
    left_arm = { { 0.14, 0.24, 1.17 }, { 0.38, 0.13, 1.24 } },
    right_arm = { { 0.14, -0.24, 1.17 }, { 0.38, -0.13, 1.24 } },
    left_leg = { { 0.34, 0.12, 1.14 }, { 0.6, 0.13, 0.85 } },
    right_leg = { { 0.34, -0.12, 1.14 }, { 0.6, -0.13, 0.85 } },
  },
  box {
    size = { 0.42, 0.74, 0.7 },
    base = { -0.12, 0, 0.78 },
    taper = { 0.3, 0.18 },
    shear = { 0.07, 0 },
    bevel = 0.08,
    color = "orange",
  },
}
