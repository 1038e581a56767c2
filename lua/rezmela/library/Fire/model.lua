-- The script spins the two rings of flames against each other, which makes them flicker.
local function flames(count, out, height, color)
  local tongues = {}
  for tongue = 1, count do
    local tall, wide = height * (0.65 + tongue * 5 % 7 * 0.07), 0.36 + out * 0.3
    tongues[tongue] = group {
      rot = { 0, 0, tongue * 360 / count },
      color = color[tongue % #color + 1],
      cylinder {
        size = { wide / 2, wide / 2, 0.3 },
        base = { out, 0, 0.1 },
        taper = -1,
        sides = 5,
      },
      cone {
        size = { wide, wide, tall },
        base = { out, 0, 0.4 },
        shear = { -out / 3, 0.12 },
        sides = 5,
      },
    }
  end
  return tongues
end

return {
  cylinder { size = { 1.9, 1.9, 0.24 }, base = { 0, 0, -0.2 }, sides = 9, color = "black" },
  row {
    count = 6,
    turn = { 0, 0, 60 },
    rod {
      from = { 0.95, 0.1, 0.08 },
      to = { 0.05, 0, 0.4 },
      size = 0.17,
      sides = 6,
      color = "bark",
    },
  },
  group {
    name = "flames",
    glow = true,
    flames(7, 0.42, 0.85, { "orange", "red", "orange" }),
    group { name = "heart", flames(3, 0.17, 1.6, { "yellow", "yellow", "orange" }) },
  },
  group {
    name = "smoke",
    color = "grey",
    alpha = 0.5,
    rock { size = 0.55, pos = { 0.15, 0, 2.2 }, seed = 2, sides = 5 },
    rock { size = 0.8, pos = { -0.15, 0.2, 2.85 }, seed = 3, sides = 5 },
    rock { size = 1.1, pos = { 0.1, -0.25, 3.7 }, seed = 4, sides = 5 },
  },
}
