return {
  box { size = { 0.1, 0.1, 2.7 }, base = { -0.09, 0.7, -0.5 }, mirror = "y", color = "wood" },
  box { size = { 0.08, 1.92, 1.02 }, pos = { 0, 0, 1.65 }, bevel = 0.02, color = "bark" },
  roof { size = { 0.4, 2.1, 0.14 }, base = { -0.03, 0, 2.17 }, color = "tile" },
  panel { name = "face", size = { 1.8, 0.9 }, pos = { 0.05, 0, 1.65 }, color = "cream" },
}
