local function carton(x, y, z, turn)
  return group {
    pos = { x, y, z },
    rot = { 0, 0, turn },
    box { size = { 0.52, 0.46, 0.4 }, base = { 0, 0, 0 }, color = "timber" },
    box { size = { 0.53, 0.07, 0.14 }, base = { 0, 0, 0.265 }, color = "cream" },
  }
end

return {
  row {
    count = 3,
    step = { 0, 0.45, 0 },
    box { size = { 1.2, 0.1, 0.12 }, base = { 0, -0.45, 0 }, color = "wood" },
  },
  row {
    count = 5,
    step = { 0.26, 0, 0 },
    box { size = { 0.16, 1, 0.03 }, base = { -0.52, 0, 0.12 }, color = "sand" },
  },
  carton(-0.3, 0.25, 0.15, 0),
  carton(-0.3, -0.25, 0.15, 3),
  carton(0.28, 0.25, 0.15, -4),
  carton(-0.27, 0.05, 0.55, 12),
  group {
    pos = { 0.28, 0.25, 0.66 },
    box { size = { 0.3, 0.4, 0.22 }, bevel = 0.03, color = "green" },
    box { size = { 0.31, 0.15, 0.05 }, color = "white" },
    box { size = { 0.31, 0.05, 0.15 }, color = "white" },
  },
  row {
    count = 2,
    step = { 0.27, 0, 0 },
    box { size = { 0.23, 0.36, 0.42 }, base = { 0.15, -0.26, 0.15 }, bevel = 0.05, color = "blue" },
    cylinder { size = 0.07, base = { 0.15, -0.34, 0.56 }, sides = 6, color = "white" },
  },
}
