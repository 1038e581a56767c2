local storey = {
  window { size = { 1.5, 1.3 }, panes = { 2, 1 }, pos = { 5, 6, 1.7 }, mirror = "xy" },
  window { size = { 2, 1.7 }, panes = { 2, 1 }, pos = { 5, 3.2, 1.5 }, mirror = "xy" },
  window { size = 1.2, panes = 1, pos = { 2.2, 7.5, 1.7 }, rot = { 0, 0, 90 }, mirror = "xy" },
}
local balcony = group {
  mirror = "y",
  box { size = { 1.2, 2.9, 0.18 }, base = { 5.6, 3.2, 0 }, color = "white" },
  box { size = { 0.08, 2.9, 0.85 }, base = { 6.16, 3.2, 0.18 }, color = "orange" },
  box { size = { 1.1, 0.06, 0.06 }, base = { 5.6, 1.78, 0.95 }, color = "white" },
  box { size = { 1.1, 0.06, 0.06 }, base = { 5.6, 4.62, 0.95 }, color = "white" },
}

return {
  box { size = { 10.2, 15.2, 1.7 }, base = { 0, 0, -1.5 }, color = "stone" },
  box { size = { 10, 15, 2.9 }, base = { 0, 0, 0.2 }, color = "brick" },
  box { size = { 10, 15, 8.9 }, base = { 0, 0, 3.1 }, color = "cream" },
  box { size = { 10.5, 15.5, 0.35 }, base = { 0, 0, 12 }, color = "white" },
  box { size = { 9.8, 14.8, 0.1 }, base = { 0, 0, 12.3 }, color = "grey" },
  row { count = 4, pos = { 0, 0, 0.2 }, step = { 0, 0, 2.9 }, storey },
  row { count = 3, pos = { 0, 0, 3.1 }, step = { 0, 0, 2.9 }, balcony },
  -- The stairwell.
  box { size = { 4, 2.8, 13.6 }, base = { 3.5, 0, 0 }, color = "brick" },
  box { size = { 4.3, 3.1, 0.2 }, base = { 3.5, 0, 13.6 }, color = "white" },
  window { size = { 1.2, 8.6 }, panes = { 1, 6 }, pos = { 5.5, 0, 8.2 } },
  window { size = { 1.7, 2.1 }, panes = { 2, 1 }, pos = { 5.5, 0, 1.25 }, color = "slate" },
  box { size = { 1.3, 2.6, 0.16 }, base = { 6.1, 0, 2.6 }, color = "white" },
  box { size = { 1.8, 2.9, 1.6 }, base = { 5.8, 0, -1.5 }, color = "stone" },
}
