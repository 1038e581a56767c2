local mark = { { -0.11, 0.08 }, { -0.07, 0.16 }, { 0.05, 0.17 }, { 0.11, 0.08 }, { 0, -0.02 } }
table.insert(mark, { 0, -0.1 })

local strokes = { box { size = { 0.14, 0.07, 0.07 }, pos = { 0, 0, -0.19 } } }
for index = 2, #mark do
  local from, to = mark[index - 1], mark[index]
  strokes[index] = {
    rod { from = { 0, from[1], from[2] }, to = { 0, to[1], to[2] }, size = { 0.14, 0.06 } },
    rod { from = { -0.07, to[1], to[2] }, to = { 0.07, to[1], to[2] }, size = 0.06, sides = 8 },
  }
end

return {
  box { size = { 0.6, 0.9, 0.45 }, base = { 0, 0, -0.3 }, bevel = 0.05, color = "stone" },
  box { size = { 0.1, 0.1, 1.1 }, base = { 0, 0.25, 0 }, mirror = "y", color = "slate" },
  box { size = { 0.12, 1.66, 1.06 }, pos = { 0, 0, 1.5 }, bevel = 0.04, color = "purple" },
  panel { name = "face", size = { 1.5, 0.9 }, pos = { 0.065, 0, 1.5 }, color = "white" },
  cylinder {
    size = { 0.62, 0.62, 0.1 },
    pos = { 0, 0, 2.3 },
    rot = { 0, 90, 0 },
    sides = 16,
    color = "yellow",
  },
  group { pos = { 0.02, 0, 2.31 }, color = "purple", strokes },
}
