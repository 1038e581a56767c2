local sail = {
  box { size = { 0.2, 0.22, 6.6 }, base = { 0, 0, 0 }, taper = 0.3, color = "bark" },
  box { size = { 0.04, 1.4, 5 }, base = { -0.05, 0.8, 1.5 }, color = "white" },
  box { size = { 0.12, 0.08, 5 }, base = { -0.03, 1.5, 1.5 } },
  row { count = 6, step = { 0, 0, 1 }, box { size = { 0.11, 1.5, 0.08 }, pos = { 0, 0.78, 1.5 } } },
}

return group {
  color = "wood",
  cylinder { size = { 6.6, 6.6, 2.3 }, base = { 0, 0, -1.5 }, sides = 8, color = "stone" },
  cylinder {
    size = { 6.2, 6.2, 9.2 },
    base = { 0, 0, 0.8 },
    taper = 0.4,
    sides = 8,
    color = "white",
  },
  cylinder { size = { 5.6, 5.6, 0.25 }, base = { 0, 0, 3.8 }, sides = 8, color = "brick" },
  box { size = { 1, 1.6, 2.5 }, base = { 2.9, 0, 0 }, color = "brick" },
  box { size = { 1.1, 1.1, 2.1 }, base = { 2.9, 0, 0.05 }, color = "pine" },
  roof { size = { 2, 1.4, 0.6 }, base = { 2.9, 0, 2.5 }, rot = { 0, 0, 90 }, color = "tile" },
  row {
    count = 4,
    turn = { 0, 0, 90 },
    window { size = { 0.6, 0.9 }, pos = { 2.38, 0, 6.2 }, rot = { 0, -7.7, 0 }, color = "wood" },
  },
  -- The cap turns into the wind, and carries the sails round with it.
  group {
    name = "cap",
    pos = { 0, 0, 10 },
    cylinder { size = { 4.3, 4.3, 0.4 }, base = { 0, 0, 0 } },
    cylinder { size = { 4.5, 4.5, 1.3 }, base = { 0, 0, 0.4 }, taper = 0.25, color = "tile" },
    cone { size = { 3.375, 3.375, 1.2 }, base = { 0, 0, 1.7 }, color = "tile" },
    rod { from = { 0, 0, 1 }, to = { 3.3, 0, 1 }, size = 0.45, sides = 8, color = "bark" },
    group {
      name = "sails",
      pos = { 3.2, 0, 1 },
      rot = { 35, 0, 0 },
      sphere { size = 0.8, sides = 8, color = "red" },
      row { count = 4, turn = { 90, 0, 0 }, sail },
    },
  },
}
