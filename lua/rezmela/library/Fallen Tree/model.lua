local root = rod { from = { 0, 0, 0 }, to = { 1.35, 0, -0.45 }, size = 0.3, taper = 0.8, sides = 5 }

return group {
  color = "bark",
  rod { from = { -4, 0, 0.7 }, to = { 2.8, 0, 0.55 }, size = 0.85, taper = 0.5, sides = 7 },
  rod { from = { 0.2, 0, 0.6 }, to = { 2.4, 1.5, 0.9 }, size = 0.35, taper = 0.5, sides = 5 },
  rod { from = { 0.6, 0, 0.6 }, to = { 2.5, -1.3, 0.8 }, size = 0.33, taper = 0.5, sides = 5 },
  rod { from = { -0.2, 0, 0.6 }, to = { 2, 0, 2.1 }, size = 0.33, taper = 0.5, sides = 5 },
  rod { from = { -1.6, 0, 0.7 }, to = { -1.1, -0.3, 1.7 }, size = 0.25, taper = 0.4, sides = 5 },
  -- The plate of roots and earth that it tore up.
  rock { size = { 0.8, 2.2, 2.1 }, pos = { -4.1, 0, 0.65 }, seed = 6, color = "wood" },
  row { count = 7, pos = { -3.9, 0, 0.7 }, rot = { 0, 90, 0 }, turn = { 0, 0, 51 }, root },
  rock { size = { 3, 2.8, 2.4 }, pos = { 3.4, 0, 0.95 }, seed = 4, color = "leaf" },
  rock { size = { 2.1, 1.9, 1.7 }, pos = { 2.6, 1.6, 0.7 }, seed = 9, color = "grass" },
  rock { size = { 2.1, 1.9, 1.6 }, pos = { 2.7, -1.5, 0.65 }, seed = 12, color = "leaf" },
  rock { size = { 1.9, 1.9, 1.5 }, pos = { 2.3, 0, 2.2 }, seed = 21, color = "grass" },
}
