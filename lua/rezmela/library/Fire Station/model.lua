local function bay(y)
  return group {
    pos = { 6, y, 0.1 },
    box { size = { 0.14, 4.3, 4.25 }, base = { 0, 0, 0 }, color = "cream" },
    box { size = { 0.2, 3.8, 4 }, base = { 0, 0, 0 }, color = "tile" },
    row {
      count = 6,
      step = { 0, 0, 0.66 },
      box { size = { 0.26, 3.8, 0.6 }, base = { 0, 0, 0.03 }, color = "red" },
    },
    row {
      count = 4,
      step = { 0, 0.9, 0 },
      box { size = { 0.3, 0.7, 0.42 }, pos = { 0, -1.35, 2.3 }, color = "glass" },
    },
  }
end

return group {
  color = "brick",
  box { size = { 15, 15.8, 1.6 }, base = { 1.3, 0, -1.5 }, color = "stone" },
  box { size = { 12, 11, 5.4 }, base = { 0, -2, 0.1 } },
  box { size = { 12.4, 11.4, 0.3 }, base = { 0, -2, 5.5 }, color = "cream" },
  roof { size = { 11, 12.2, 2 }, base = { 0, -2, 5.8 }, rot = { 0, 0, 90 } },
  group {
    pos = { 0, -2, 5.65 },
    rot = { 0, 0, 90 },
    roof { size = { 11.9, 12.8, 2.4 }, base = { 0, 0, 0 }, thickness = 0.24, color = "slate" },
  },
  cylinder {
    size = { 1.1, 1.1, 0.2 },
    pos = { 6.1, -2, 6.65 },
    rot = { 0, 90, 0 },
    color = "yellow",
  },
  bay(-4.6),
  bay(0.6),
  row {
    count = 3,
    step = { 3.6, 0, 0 },
    window { size = { 1.8, 1.6 }, pos = { -3.6, -7.5, 3 }, rot = { 0, 0, -90 } },
  },
  window { size = { 1.8, 1.6 }, pos = { -2.4, 3.5, 3 }, rot = { 0, 0, 90 } },
  -- The drill tower.
  group {
    pos = { 3.8, 5.5, 0.1 },
    box { size = { 4, 4, 11.5 }, base = { 0, 0, 0 } },
    box { size = { 4.4, 4.4, 0.3 }, base = { 0, 0, 11.5 }, color = "cream" },
    cone { size = { 4.6, 4.6, 1.7 }, base = { 0, 0, 11.8 }, sides = 4, color = "slate" },
    row { count = 4, turn = { 0, 0, 90 }, window { pos = { 2, 0, 9.8 } } },
    row { count = 2, step = { 0, 0, 2.8 }, window { pos = { 2, 0, 4.2 } } },
    box { size = { 0.14, 1.4, 2.3 }, base = { 2, 0, 0 }, color = "cream" },
    box { size = { 0.2, 1.05, 2.1 }, base = { 2, 0, 0 }, color = "red" },
  },
}
