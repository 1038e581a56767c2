return {
  { name = "color", label = "Colour", type = "color", default = "#f2802c" },
  { name = "label", label = "Label", type = "text", max = 100 },
}
