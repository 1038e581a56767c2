-- Four metres of dry stone along x.
local shades = { "stone", "silver", "stone", "grey", "stone" }
local courses = { { 0.9, 0.7, 1, 0.6, 0.8 }, { 0.5, 1, 0.8, 1, 0.7 }, { 1, 0.6, 0.7, 0.8, 0.9 } }

local stones = {}
for course, lengths in ipairs(courses) do
  local x = -2
  for index, length in ipairs(lengths) do
    stones[#stones + 1] = box {
      size = { length, 0.6 - course * 0.05, 0.34 },
      base = { x + length / 2, 0, (course - 1) * 0.33 },
      bevel = 0.05,
      color = shades[(index + course * 2) % #shades + 1],
    }
    x = x + length
  end
end

return group {
  color = "grey",
  box { size = { 4, 0.56, 0.6 }, base = { 0, 0, -0.58 } },
  box { size = { 3.9, 0.3, 1 }, base = { 0, 0, 0 }, color = "slate" },
  stones,
  row {
    count = 8,
    step = { 0.5, 0, 0 },
    box { size = { 0.48, 0.54, 0.16 }, base = { -1.75, 0, 0.99 }, taper = 0.2 },
  },
}
