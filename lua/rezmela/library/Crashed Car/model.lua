local paint = "red"
local body = {
  { -2.1, 0.3 },
  { 1.5, 0.3 },
  { 1.7, 0.5 },
  { 1.45, 0.62 },
  { 1.55, 0.8 },
  { 1, 0.95 },
  { -2, 0.95 },
}

local car = group {
  rot = { -3, 3, 0 },
  color = paint,
  extrude { outline = body, width = 1.76, taper = { 0, 0.04 } },
  cabin {
    size = { 2.9, 1.66, 0.5 },
    pos = { -0.45, 0, 0.95 },
    rake = { 0.85, 0.4 },
    color = paint,
  },
  -- The buckled bonnet, the engine under it, and the starred windscreen.
  roof {
    size = { 0.85, 1.6, 0.42 },
    base = { 1.38, 0, 0.92 },
    rot = { 7, 0, 6 },
    thickness = 0.05,
  },
  rock { size = { 0.75, 1.55, 0.7 }, pos = { 1.48, 0, 0.72 }, seed = 4, color = "black" },
  group {
    pos = { 0.6, -0.25, 1.2 },
    rot = { 0, 30.5, 0 },
    row { count = 5, turn = { 0, 0, 36 }, color = "white", box { size = { 0.6, 0.02, 0.02 } } },
  },
  -- The door that has been forced open.
  group {
    pos = { 0.75, -0.88, 0.35 },
    rot = { 0, 0, 50 },
    box { size = { 1.1, 0.08, 0.6 }, base = { -0.55, 0, 0 } },
    box {
      size = { 0.95, 0.04, 0.42 },
      base = { -0.6, 0, 0.6 },
      taper = { 0.45, 0 },
      shear = { -0.2, 0 },
      color = "glass",
    },
  },
  box { size = { 1.05, 0.1, 0.55 }, base = { 0.18, -0.84, 0.38 }, color = "black" },
  wheel { pos = { -1.32, 0.79, 0.3 }, mirror = "y" },
  wheel { pos = { 1.2, 0.82, 0.42 }, rot = { 14, 0, 22 } },
  box { size = { 0.2, 1.8, 0.18 }, pos = { -2.08, 0, 0.38 }, color = "slate" },
  box { size = { 0.12, 0.3, 0.15 }, pos = { -2.02, 0.64, 0.78 }, mirror = "y", color = "orange" },
}

return {
  car,
  wheel { pos = { 2.4, -1.3, 0.14 }, rot = { 86, 0, 0 } },
  rod { from = { 1.7, 0.85, 0.4 }, to = { 2.35, -0.5, 0.08 }, size = 0.17, color = "slate" },
  cylinder { size = { 1.5, 1.1, 0.02 }, base = { 2, 0.3, 0 }, sides = 9, color = "black" },
  row {
    count = 7,
    pos = { 2.1, 0.2, 0.03 },
    turn = { 0, 0, 67 },
    prism { size = { 0.22, 0.14, 0.03 }, pos = { 0.95, 0, 0 }, color = "glass" },
  },
}
