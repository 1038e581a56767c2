-- The first four say where the map is of. An old scene has them as `latitude^longitude^zoom^type`.
return {
  { name = "latitude", label = "Latitude", type = "text", max = 40 },
  { name = "longitude", label = "Longitude", type = "text", max = 40 },
  { name = "zoom", label = "Zoom", type = "text", max = 40 },
  { name = "kind", label = "Map type", type = "text", max = 40 },
  { name = "image", label = "Image", type = "image" },
  { name = "width", label = "Width (m)", type = "number", default = 100, min = 1, max = 8192 },
  { name = "depth", label = "Depth (m)", type = "number", default = 100, min = 1, max = 8192 },
}
