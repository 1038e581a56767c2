local tiers = {}
for tier = 0, 4 do
  local width = 4.8 - tier * 0.8
  tiers[#tiers + 1] = cone {
    size = { width, width, 3.4 - tier * 0.2 },
    base = { 0, 0, 1.7 + tier * 1.55 },
    rot = { 3, 0, tier * 70 },
    sides = 7,
  }
end

return {
  cylinder {
    size = { 0.65, 0.65, 3.2 },
    base = { 0, 0, -0.6 },
    taper = 0.35,
    sides = 7,
    color = "bark",
  },
  group { color = "pine", tiers },
}
