local stems = {}
for stem = 1, 14 do
  local out, height = 0.13 * math.sqrt(stem), 1.2 + stem % 4 * 0.18
  stems[stem] = group {
    rot = { 0, 0, stem * 137.5 },
    group {
      pos = { out, 0, -0.2 },
      rot = { 0, stem, 0 },
      cone { size = { 0.05, 0.05, height + 0.4 }, base = { 0, 0, 0 }, sides = 3, color = "grass" },
      cone {
        size = { 0.03, 0.13, 1.1 },
        base = { 0, 0, 0 },
        rot = { 8, 14, 0 },
        sides = 3,
        color = "leaf",
      },
      stem % 3 > 0 and box { size = { 0.06, 0.06, 0.25 }, pos = { 0, 0, height }, color = "bark" },
    },
  }
end
return stems
