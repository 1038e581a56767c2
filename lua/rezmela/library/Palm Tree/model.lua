local function along(step)
  return { 0.028 * step * step, 0, step - 0.4 }
end

local trunk = {}
for step = 1, 7 do
  trunk[step] = rod {
    from = along(step - 1),
    to = along(step + 0.05),
    size = 0.42 - step * 0.025,
    taper = -0.2,
    sides = 7,
    color = step % 2 == 0 and "wood" or "timber",
  }
end

local frond = {
  rod { from = { 0, 0, 0 }, to = { 1.2, 0, 0.55 }, size = { 0.05, 0.15 }, taper = { 0, -4 } },
  rod { from = { 1.2, 0, 0.55 }, to = { 2.2, 0, 0.3 }, size = { 0.05, 0.75 }, taper = { 0, 0.15 } },
  rod { from = { 2.2, 0, 0.3 }, to = { 3, 0, -0.6 }, size = { 0.05, 0.64 }, taper = { 0, 0.95 } },
}

return {
  trunk,
  group {
    pos = along(7),
    row { count = 6, turn = { 0, 0, 60 }, color = "leaf", frond },
    row {
      count = 5,
      turn = { 0, 0, 72 },
      scale = 0.75,
      color = "grass",
      group { rot = { 0, -30, 0 }, frond },
    },
    row {
      count = 3,
      turn = { 0, 0, 120 },
      sphere { size = 0.3, pos = { 0.25, 0, -0.2 }, sides = 6, color = "bark" },
    },
  },
}
