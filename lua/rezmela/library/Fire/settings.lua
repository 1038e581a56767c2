return {
  {
    name = "touches",
    label = "Touches to put it out (0 for never)",
    type = "number",
    default = 3,
    min = 0,
    max = 100,
  },
}
