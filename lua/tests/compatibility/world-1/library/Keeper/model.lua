return {
  box { size = { 1, 1, 2 }, base = { 0, 0, 0 }, color = "wood" },
  panel { name = "face", size = { 1, 0.5 }, pos = { 0.51, 0, 1.5 }, color = "cream" },
}
