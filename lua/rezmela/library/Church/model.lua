local arch = { { -0.5, 0 }, { 0.5, 0 }, { 0.5, 0.7 }, { 0.33, 0.88 }, { 0, 1 } }
table.insert(arch, { -0.33, 0.88 })
table.insert(arch, { -0.5, 0.7 })

-- A pointed opening in a wall that runs along x, or along y when turned.
local function lancet(width, height, pos, color, turn)
  local shape = extrude { outline = arch, width = 1 }
  return group {
    pos = pos,
    rot = { 0, 0, turn or 0 },
    group { pos = { 0, 0, -0.15 }, scale = { width + 0.35, 0.16, height + 0.4 }, shape },
    group { scale = { width, 0.24, height }, color = color, shape },
  }
end

return group {
  color = "cream",
  box { size = { 15.3, 8.3, 2 }, base = { -2.2, 0, -1.5 }, color = "grey" },
  box { size = { 15, 8, 5 }, base = { -2.2, 0, 0.5 }, color = "stone" },
  group {
    pos = { -2.2, 0, 5.5 },
    rot = { 0, 0, 90 },
    roof { size = { 8, 15, 4 }, base = { 0, 0, 0 }, color = "stone" },
    roof { size = { 8.8, 15.5, 4.7 }, base = { 0, 0, -0.45 }, thickness = 0.3, color = "slate" },
  },
  row { count = 4, step = { 3.6, 0, 0 }, mirror = "y", lancet(1.1, 2.9, { -7.6, 4, 1.7 }, "blue") },
  row {
    count = 5,
    step = { 3.6, 0, 0 },
    mirror = "y",
    box { size = { 0.6, 1.8, 5.6 }, base = { -9.35, 4, -1.5 }, taper = { 0, 0.7 }, color = "grey" },
  },
  lancet(2.4, 4.6, { -9.7, 0, 2.2 }, "blue", 90),
  -- The tower and its spire.
  group {
    pos = { 7.2, 0, 0 },
    box { size = { 4.6, 4.6, 13.5 }, base = { 0, 0, -1.5 }, color = "stone" },
    box { size = { 0.9, 0.9, 8 }, base = { 2.1, 2.1, -1.5 }, taper = 0.4, mirror = "xy" },
    row { count = 2, step = { 0, 0, 4.3 }, box { size = { 4.9, 4.9, 0.3 }, pos = { 0, 0, 7.7 } } },
    row { count = 4, turn = { 0, 0, 90 }, lancet(1.2, 2.4, { 0, 2.3, 8.6 }, "black") },
    cone { size = { 0.7, 0.7, 1.6 }, base = { 2, 2, 12.1 }, sides = 4, mirror = "xy" },
    cone { size = { 4, 4, 7.5 }, base = { 0, 0, 12.1 }, sides = 8, color = "slate" },
    box { size = { 0.14, 0.14, 1.7 }, base = { 0, 0, 19.2 }, color = "straw" },
    box { size = { 0.14, 0.9, 0.14 }, base = { 0, 0, 20.3 }, color = "straw" },
    lancet(1.8, 3.2, { 2.3, 0, 0.15 }, "wood", 90),
    lancet(0.7, 1.6, { 2.3, 0, 4.9 }, "blue", 90),
    box { size = { 1, 2.8, 1.15 }, base = { 2.8, 0, -1 }, color = "grey" },
  },
}
