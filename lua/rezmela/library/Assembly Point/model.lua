local arrow = group {
  pos = { 0, 0.24, 0.24 },
  rot = { -45, 0, 0 },
  box { size = { 0.05, 0.05, 0.12 }, pos = { 0, 0, 0.04 } },
  prism { size = { 0.1, 0.15, 0.05 }, pos = { 0, 0, -0.06 }, rot = { 0, 90, 0 } },
}

return {
  cylinder { size = { 0.08, 0.08, 2.1 }, base = { 0, 0, -0.4 }, sides = 8, color = "silver" },
  group {
    pos = { 0, 0, 2.05 },
    color = "white",
    box { size = { 0.03, 0.82, 0.82 } },
    box { size = { 0.04, 0.76, 0.76 }, color = "green" },
    row { count = 4, turn = { 90, 0, 0 }, arrow },
    box { size = { 0.05, 0.13, 0.2 }, pos = { 0, 0, -0.05 }, taper = { 0, -0.3 } },
    cylinder { size = { 0.1, 0.1, 0.05 }, pos = { 0, 0, 0.12 }, rot = { 0, 90, 0 }, sides = 8 },
  },
}
