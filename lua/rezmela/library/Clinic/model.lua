local function cross(pos, turn)
  return group {
    pos = pos,
    rot = { 0, 0, turn },
    box { size = { 0.2, 1.7, 1.7 }, bevel = 0.06, color = "green" },
    box { size = { 0.26, 1.2, 0.4 }, color = "white" },
    box { size = { 0.26, 0.4, 1.2 }, color = "white" },
  }
end

local function ribbon(x, y, turn)
  return window { size = { 3.4, 1.3 }, panes = { 3, 1 }, pos = { x, y, 1.9 }, rot = { 0, 0, turn } }
end

return group {
  color = "white",
  box { size = { 9.2, 15.2, 1.65 }, base = { 0, 0, -1.5 }, color = "grey" },
  box { size = { 9, 15, 3.45 }, base = { 0, 0, 0.15 } },
  box { size = { 9.1, 15.1, 0.6 }, base = { 0, 0, 0.15 }, color = "teal" },
  box { size = { 9.5, 15.5, 0.35 }, base = { 0, 0, 3.6 }, color = "teal" },
  box { size = { 8.9, 14.9, 0.1 }, base = { 0, 0, 3.9 }, color = "grey" },
  box { size = { 6, 5, 6.05 }, base = { 2, 0, 0.15 } },
  box { size = { 6.4, 5.4, 0.3 }, base = { 2, 0, 6.2 }, color = "teal" },
  box { size = { 1.4, 2, 0.8 }, base = { -2, 5, 4 }, bevel = 0.08, mirror = "y", color = "silver" },
  cross({ 5, 0, 4.85 }, 0),
  group { mirror = "y", cross({ 2, 2.5, 5.1 }, 90) },
  group { mirror = "xy", ribbon(4.5, 5, 0), ribbon(2.15, 7.5, 90) },
  window { size = { 2.8, 2.3 }, panes = { 2, 1 }, pos = { 5, 0, 1.35 }, color = "slate" },
  box { size = { 2.8, 4.6, 0.25 }, base = { 6.3, 0, 2.9 }, color = "teal" },
  cylinder { size = { 0.2, 0.2, 2.8 }, base = { 7.3, 2, 0.1 }, sides = 8, mirror = "y" },
  box { size = { 3.2, 5.2, 1.64 }, base = { 6.1, 0, -1.5 }, color = "stone" },
}
