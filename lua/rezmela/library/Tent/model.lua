-- A relief tent, open at the front. The outlines are drawn across it.
local function section(inset)
  return { { 2.2 - inset, -0.3 }, { 2 - inset, 1.9 - inset / 2 }, { 0, 3 - inset } }
end

local function shell(outer, inner)
  local out, within = section(outer), section(inner)
  return { out[1], out[2], out[3], within[3], within[2], within[1] }
end

local back = section(0.02)
table.insert(back, { 0, -0.3 })
local flap = section(0.02)
table.insert(flap, { 0, 2.35 })
table.insert(flap, { 0.7, 2.25 })
table.insert(flap, { 1.3, 0.9 })
table.insert(flap, { 1.2, -0.3 })

local function across(outline, width, x, color)
  return extrude {
    outline = outline,
    width = width,
    pos = { x, 0, 0 },
    rot = { 0, 0, 90 },
    color = color,
  }
end

return {
  box { size = { 5.9, 4.2, 0.34 }, base = { 0, 0, -0.3 }, color = "slate" },
  group {
    mirror = "y",
    across(shell(0, 0.06), 6, 0, "white"),
    across(back, 0.05, -2.95, "white"),
    across(flap, 0.05, 2.95, "white"),
    row {
      count = 3,
      step = { 2.92, 0, 0 },
      across(shell(-0.05, 0.1), 0.25, -2.92, "orange"),
      rod { from = { -2.92, 2, 1.9 }, to = { -2.92, 3.2, -0.1 }, size = 0.03, color = "sand" },
    },
    box {
      size = { 1.3, 0.04, 0.6 },
      pos = { 1.46, 2.06, 1.25 },
      rot = { 5.2, 0, 0 },
      mirror = "x",
      color = "glass",
    },
  },
  box { size = { 0.04, 0.42, 0.14 }, pos = { 2.98, 0, 2.6 }, color = "green" },
  box { size = { 0.04, 0.14, 0.42 }, pos = { 2.98, 0, 2.6 }, color = "green" },
}
