-- What a flood or a collapse leaves behind.
local function plank(from, to, color)
  return rod { from = from, to = to, size = { 0.05, 0.22 }, color = color }
end

return {
  rock { size = { 3, 2.5, 0.9 }, base = { 0, 0, -0.4 }, seed = 4, color = "bark" },
  rock { size = { 0.9, 0.8, 0.6 }, base = { -0.7, 0.7, 0.05 }, seed = 6, color = "grey" },
  box {
    size = { 0.25, 1.2, 0.9 },
    base = { -0.5, -0.4, 0.1 },
    rot = { 10, -28, 20 },
    color = "brick",
  },
  plank({ 1.5, -0.6, 0.05 }, { -0.5, 0.3, 0.95 }, "timber"),
  plank({ 0.9, 1.3, 0.1 }, { 0, -1.1, 0.75 }, "wood"),
  plank({ -1.6, 0.1, 0.1 }, { 0.6, 0.7, 0.6 }, "white"),
  torus {
    size = { 0.7, 0.7, 0.22 },
    pos = { 1.15, 0.45, 0.3 },
    rot = { 0, 30, 0 },
    sides = 10,
    color = "black",
  },
  rod {
    from = { 0.2, -1.3, 0.25 },
    to = { 0.95, -1.05, 0.3 },
    size = 0.52,
    sides = 10,
    color = "blue",
  },
  row {
    count = 6,
    turn = { 0, 0, 67 },
    box { size = { 0.24, 0.12, 0.1 }, base = { 1.6, 0, 0 }, rot = { 0, 0, 40 }, color = "brick" },
  },
}
