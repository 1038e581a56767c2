local spines = { "red", "navy", "yellow", "green", "white", "purple", "orange", "teal", "blue" }

local books = {}
for shelf = 0, 3 do
  local y = -0.45
  for book = 1, 9 - shelf % 3 do
    local mix = book * 4 + shelf * 7
    local thick, tall = 0.06 + mix % 3 * 0.02, 0.22 + mix % 5 * 0.022
    local base = { 0.02, y + thick / 2, 0.1 + shelf * 0.4 }
    books[#books + 1] =
      box { size = { 0.22, thick, tall }, base = base, color = spines[mix % 9 + 1] }
    y = y + thick + 0.005
  end
end

return group {
  color = "timber",
  box { size = { 0.34, 0.04, 1.72 }, base = { 0, 0.48, 0 }, mirror = "y" },
  box { size = { 0.02, 0.92, 1.7 }, base = { -0.15, 0, 0 }, color = "wood" },
  row {
    count = 5,
    step = { 0, 0, 0.4 },
    box { size = { 0.32, 0.92, 0.04 }, base = { 0, 0, 0.06 } },
  },
  books,
}
