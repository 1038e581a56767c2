-- A marker for a place to reach or a team's base.
local folds = {}
for fold = 0, 4 do
  folds[#folds + 1] = box {
    size = { 0.02, 0.29, 0.8 },
    pos = { 0, 0.17 + fold * 0.26, 3.45 },
    rot = { 0, 0, fold % 2 == 0 and 24 or -24 },
  }
end

return {
  cylinder {
    size = { 0.5, 0.5, 0.5 },
    base = { 0, 0, -0.3 },
    taper = 0.3,
    sides = 8,
    color = "stone",
  },
  cylinder { size = { 0.08, 0.08, 3.9 }, base = { 0, 0, 0.1 }, sides = 6, color = "white" },
  sphere { size = 0.14, pos = { 0, 0, 4.04 }, sides = 6, color = "straw" },
  group { name = "cloth", color = "white", folds },
}
