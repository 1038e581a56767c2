-- Open at the front, with room inside for a tractor. The outlines are drawn across the barn.
local gable = { { -4.5, 3.6 }, { 4.5, 3.6 }, { 3, 6.2 }, { 0, 7.5 }, { -3, 6.2 } }
local slope = { { 0, 7.5 }, { 3, 6.2 }, { 4.7, 3.25 }, { 4.95, 3.35 }, { 3.15, 6.4 }, { 0, 7.75 } }

local function door(y)
  return group {
    pos = { 6.08, y, 1.8 },
    color = "white",
    box { size = { 0.1, 2, 3.2 }, color = "tile" },
    box { size = { 0.16, 0.16, 3.2 }, pos = { 0, 0.95, 0 }, mirror = "y" },
    box { size = { 0.17, 2.08, 0.16 }, pos = { 0, 0, 1.55 }, mirror = "z" },
    rod { from = { 0, -0.9, -1.5 }, to = { 0, 0.9, 1.5 }, size = 0.14, mirror = "y" },
  }
end

return group {
  color = "red",
  box { size = { 12.2, 9.2, 1.62 }, base = { 0, 0, -1.5 }, color = "stone" },
  wedge { size = { 1.4, 4, 0.32 }, base = { 6.8, 0, -0.2 }, color = "stone" },
  box { size = { 11.6, 0.2, 3.5 }, base = { 0, 4.4, 0.1 }, mirror = "y" },
  box { size = { 0.2, 9, 3.5 }, base = { -5.9, 0, 0.1 } },
  box { size = { 0.2, 2.5, 3.5 }, base = { 5.9, 3.25, 0.1 }, mirror = "y" },
  extrude { outline = gable, width = 0.2, pos = { 5.9, 0, 0 }, rot = { 0, 0, 90 }, mirror = "x" },
  extrude { outline = slope, width = 12.8, rot = { 0, 0, 90 }, mirror = "y", color = "slate" },
  box { size = { 0.3, 0.3, 3.4 }, base = { 5.9, 4.4, 0.1 }, mirror = "xy", color = "white" },
  box { size = { 0.3, 8.9, 0.2 }, base = { 5.92, 0, 3.45 }, mirror = "x", color = "white" },
  group { mirror = "y", door(3.05) },
  window { size = 1.4, pos = { 6, 0, 5.3 }, mirror = "x" },
  row {
    count = 3,
    step = { 3.6, 0, 0 },
    window { size = 0.9, pos = { -3.6, 4.5, 2 }, rot = { 0, 0, 90 }, mirror = "y" },
    box { size = { 0.22, 8.6, 0.22 }, base = { -3.6, 0, 3.4 }, color = "wood" },
    box { size = { 0.22, 0.22, 3.3 }, base = { -3.6, 4.18, 0.1 }, mirror = "y", color = "wood" },
  },
  row {
    count = 2,
    step = { -0.6, 0.5, 0.55 },
    color = "straw",
    row {
      count = 4,
      step = { 0, 1.25, 0 },
      box { size = { 1.6, 1.2, 0.55 }, base = { -4.2, -2.6, 0.12 }, bevel = 0.08 },
    },
  },
}
