return {
  {
    name = "mode",
    label = "Lights",
    type = "choice",
    choices = { "Red first", "Green first", "Stay red", "Stay green", "Off" },
  },
  { name = "green", label = "Seconds of green", type = "number", default = 12, min = 1, max = 600 },
}
