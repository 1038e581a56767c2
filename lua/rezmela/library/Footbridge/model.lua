local function rise(x)
  return 0.9 * (1 - (x / 5) ^ 2)
end

local planks, side = {}, {}
for plank = -10, 9 do
  local from, to = plank / 2, plank / 2 + 0.5
  planks[#planks + 1] = rod {
    from = { from, 0, rise(from) },
    to = { to, 0, rise(to) },
    size = { 0.08, 2 },
    color = plank % 2 == 0 and "timber" or "sand",
  }
end
for x = -5, 5, 1.25 do
  side[#side + 1] = box { size = { 0.13, 0.13, 1.45 }, base = { x, 1, rise(x) - 0.3 } }
  for _, height in ipairs(x < 5 and { -0.15, 0.5, 1 } or {}) do
    local from, to = { x, 1, rise(x) + height }, { x + 1.25, 1, rise(x + 1.25) + height }
    side[#side + 1] = rod { from = from, to = to, size = { height < 0 and 0.25 or 0.09, 0.08 } }
  end
end

return {
  planks,
  group { mirror = "y", color = "wood", side },
  box { size = { 0.9, 2.4, 1.5 }, base = { 5.1, 0, -1.5 }, mirror = "x", color = "stone" },
}
