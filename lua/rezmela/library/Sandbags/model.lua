-- Three metres along x.
local bags = {}
for course = 0, 3 do
  local count = course % 2 == 0 and 5 or 4
  for bag = 1, count do
    bags[#bags + 1] = box {
      size = { 0.59, 0.62 - course * 0.07, 0.21 },
      base = { (bag - (count + 1) / 2) * 0.6, 0, course * 0.18 - 0.03 },
      rot = { 0, 0, (bag * 7 + course * 3) % 9 - 4 },
      bevel = 0.08,
      color = (bag + course * 2) % 3 == 0 and "cream" or "sand",
    }
  end
end

return {
  box { size = { 2.9, 0.5, 0.35 }, base = { 0, 0, -0.3 }, color = "sand" },
  bags,
  box {
    size = { 0.3, 0.52, 0.21 },
    base = { 1.35, 0, 0.15 },
    bevel = 0.08,
    mirror = "x",
    color = "sand",
  },
  box {
    size = { 0.3, 0.4, 0.21 },
    base = { 1.35, 0, 0.51 },
    bevel = 0.08,
    mirror = "x",
    color = "sand",
  },
}
