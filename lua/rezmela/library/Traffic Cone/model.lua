local function band(from, to, color)
  local low, high = 0.3 - from * 0.34, 0.3 - to * 0.34
  local size = { low, low, to - from }
  return cylinder { size = size, base = { 0, 0, from }, taper = 1 - high / low, color = color }
end

return {
  box { size = { 0.42, 0.42, 0.07 }, base = { 0, 0, -0.02 }, bevel = 0.02, color = "black" },
  band(0.04, 0.28, "orange"),
  band(0.28, 0.5, "white"),
  band(0.5, 0.75, "orange"),
}
