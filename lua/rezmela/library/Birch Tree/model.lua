local marks = {}
for mark = 1, 7 do
  local pos = { 0, 0, mark * 0.45 - 0.1 }
  local patch = box { size = { 0.1, 0.14, 0.07 }, pos = { 0.135 - mark * 0.007, 0, 0 } }
  marks[mark] = group { pos = pos, rot = { 0, 0, mark * 135 }, color = "black", patch }
end

return group {
  color = "white",
  cylinder { size = { 0.36, 0.36, 6 }, base = { 0, 0, -0.5 }, taper = 0.55, sides = 8 },
  rod { from = { 0, 0, 2.5 }, to = { 0.3, 1.1, 4.2 }, size = 0.14, taper = 0.4, sides = 5 },
  rod { from = { 0, 0, 3 }, to = { -0.2, -1, 4.6 }, size = 0.13, taper = 0.4, sides = 5 },
  marks,
  rock { size = { 2.7, 2.7, 4.2 }, pos = { 0, 0, 6.2 }, seed = 14, color = "grass" },
  rock { size = { 1.8, 1.8, 2.2 }, pos = { 0.35, 1.2, 4.7 }, seed = 3, color = "grass" },
  rock { size = { 1.7, 1.7, 2.1 }, pos = { -0.2, -1.1, 5 }, seed = 8, color = "leaf" },
}
