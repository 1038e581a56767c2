-- Two metres along x.
local stripes = {}
for stripe = 0, 7 do
  local color = stripe % 2 == 0 and "red" or "white"
  stripes[#stripes + 1] =
    box { size = { 0.25, 0.04, 0.22 }, pos = { stripe * 0.25 - 0.875, 0, 0 }, color = color }
end

return {
  row { count = 2, pos = { 0, 0, 0.52 }, step = { 0, 0, 0.4 }, stripes },
  group {
    mirror = "x",
    box { size = { 0.06, 0.07, 1.1 }, base = { 0.8, 0, 0 }, color = "silver" },
    box { size = { 0.18, 0.65, 0.14 }, base = { 0.8, 0, -0.02 }, taper = 0.3, color = "black" },
    box { size = { 0.11, 0.09, 0.08 }, base = { 0.8, 0, 1.08 }, color = "black" },
    cylinder {
      size = { 0.18, 0.18, 0.07 },
      pos = { 0.8, 0, 1.24 },
      rot = { 90, 0, 0 },
      color = "yellow",
      glow = true,
    },
  },
}
