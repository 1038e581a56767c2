local function sash(x, y, z, turn)
  return window { size = { 1.2, 1.3 }, pos = { x, y, z }, rot = { 0, 0, turn or 0 } }
end

return {
  box { size = { 7.2, 9.2, 1.9 }, base = { 0, 0, -1.5 }, color = "stone" },
  box { size = { 7, 9, 5.2 }, base = { 0, 0, 0.4 }, color = "cream" },
  roof { size = { 7, 9, 2.5 }, base = { 0, 0, 5.6 }, color = "cream" },
  roof { size = { 8, 9.8, 3.1 }, base = { 0, 0, 5.2 }, thickness = 0.25, color = "tile" },
  box { size = { 0.8, 1.1, 2 }, base = { -0.8, 3, 6.9 }, color = "brick" },
  box { size = { 1, 1.3, 0.15 }, base = { -0.8, 3, 8.9 }, color = "stone" },
  group {
    mirror = "xy",
    sash(3.5, 2.8, 1.9),
    sash(3.5, 2.8, 4.3),
    sash(1.5, 4.5, 1.9, 90),
    sash(1.5, 4.5, 4.3, 90),
  },
  group { mirror = "x", sash(3.5, 0, 4.3) },
  box { size = { 0.16, 1, 2.1 }, base = { -3.5, 0, 0.4 }, color = "wood" },
  -- The front door and its porch.
  group {
    pos = { 3.5, 0, 0 },
    color = "white",
    box { size = { 0.1, 1.3, 2.25 }, base = { 0, 0, 0.4 } },
    box { size = { 0.16, 1, 2.1 }, base = { 0, 0, 0.4 }, color = "teal" },
    box { size = 0.08, pos = { 0.1, 0.35, 1.4 }, color = "yellow" },
    box { size = { 0.14, 0.14, 2.4 }, base = { 1.1, 0.95, 0.4 }, mirror = "y" },
    roof { size = { 2.6, 1.4, 0.7 }, base = { 0.7, 0, 2.8 }, rot = { 0, 0, 90 }, color = "tile" },
    box { size = { 1.3, 2.4, 1.9 }, base = { 0.75, 0, -1.5 }, color = "stone" },
    box { size = { 0.4, 1.6, 1.7 }, base = { 1.6, 0, -1.5 }, color = "stone" },
  },
}
