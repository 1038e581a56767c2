-- Three metres along x.
local picket = { { -0.06, 0.08 }, { 0.06, 0.08 }, { 0.06, 1 }, { 0, 1.1 }, { -0.06, 1 } }

return group {
  color = "wood",
  box { size = { 0.12, 0.12, 1.7 }, base = { 1.44, 0, -0.5 }, mirror = "x" },
  row { count = 2, step = { 0, 0, 0.5 }, box { size = { 2.9, 0.05, 0.09 }, pos = { 0, 0, 0.3 } } },
  row {
    count = 11,
    step = { 0.245, 0, 0 },
    extrude { outline = picket, width = 0.03, pos = { -1.225, -0.04, 0 }, color = "timber" },
  },
}
