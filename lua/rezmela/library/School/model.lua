-- One hall with an open doorway, to be furnished with desks and a whiteboard.
local function tall_window(x, y, turn)
  return window { size = { 1.6, 1.9 }, panes = { 2, 3 }, pos = { x, y, 2.1 }, rot = { 0, 0, turn } }
end

-- Brick outside and plaster within.
local function wall(length, height, x, y, z, turn)
  return group {
    pos = { x, y, z },
    rot = { 0, 0, turn },
    box { size = { 0.2, length, height }, base = { -0.1, 0, 0 }, color = "brick" },
    box { size = { 0.1, length - 0.02, height }, base = { -0.25, 0, 0 }, color = "cream" },
  }
end

local windows = {}
for _, y in ipairs { 3.8, 6.9 } do
  windows[#windows + 1] = { tall_window(5, y, 0), tall_window(4.7, y, 180) }
end

return {
  box { size = { 10.3, 18.3, 1.65 }, base = { 0, 0, -1.5 }, color = "stone" },
  box { size = { 9.6, 17.6, 0.04 }, base = { 0, 0, 0.14 }, color = "timber" },
  wedge { size = { 1.6, 4.4, 0.35 }, base = { 7.2, 0, -0.2 }, color = "stone" },
  box { size = { 1.3, 4.4, 1.65 }, base = { 5.75, 0, -1.5 }, color = "stone" },
  wall(18, 3.9, -5, 0, 0.15, 180),
  wall(2.4, 1.2, 5, 0, 2.85, 0),
  group { mirror = "y", wall(7.8, 3.9, 5, 5.1, 0.15, 0), wall(9.6, 3.9, 0, 9, 0.15, 90) },
  group { mirror = "xy", windows, tall_window(2.2, 9, 90) },
  box { size = { 0.5, 0.5, 3.9 }, base = { 4.82, 8.82, 0.15 }, mirror = "xy", color = "cream" },
  box { size = { 10.2, 18.2, 0.25 }, base = { 0, 0, 4.05 }, color = "white" },
  box { size = { 11, 19, 2.6 }, base = { 0, 0, 4.3 }, taper = { 1, 0.45 }, color = "slate" },
  -- The portico, with its clock.
  box { size = { 0.35, 0.35, 3.9 }, base = { 6.1, 1.8, 0.15 }, mirror = "y", color = "white" },
  box { size = { 0.4, 0.2, 2.7 }, base = { 4.87, 1.25, 0.15 }, mirror = "y", color = "white" },
  box { size = { 0.4, 2.7, 0.2 }, base = { 4.87, 0, 2.8 }, color = "white" },
  group {
    pos = { 3.5, 0, 4.02 },
    rot = { 0, 0, 90 },
    box { size = { 4.2, 5.7, 0.5 }, base = { 0, 0, 0 }, color = "white" },
    roof { size = { 4.2, 5.6, 1.6 }, base = { 0, 0, 0.5 }, color = "cream" },
    roof { size = { 4.9, 6.2, 2.05 }, base = { 0, 0, 0.25 }, thickness = 0.2, color = "slate" },
  },
  group {
    pos = { 6.3, 0, 5.12 },
    rot = { 0, 90, 0 },
    color = "navy",
    cylinder { size = { 1, 1, 0.1 } },
    cylinder { size = { 0.84, 0.84, 0.14 }, color = "white" },
    box { size = { 0.36, 0.06, 0.18 }, pos = { -0.16, 0, 0 } },
    box { size = { 0.06, 0.26, 0.18 }, pos = { 0, 0.11, 0 } },
  },
  -- The belfry.
  box { size = { 1.4, 1.4, 0.8 }, base = { 0, 0, 6.4 }, color = "white" },
  box { size = { 0.16, 0.16, 1 }, base = { 0.55, 0.55, 7.2 }, mirror = "xy", color = "white" },
  cylinder { size = 0.6, base = { 0, 0, 7.55 }, taper = 0.55, sides = 8, color = "straw" },
  cone { size = { 1.8, 1.8, 1.1 }, base = { 0, 0, 8.2 }, sides = 4, color = "teal" },
}
