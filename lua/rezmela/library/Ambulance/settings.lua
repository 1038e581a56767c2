return {
  { name = "lights", label = "Blue lights", type = "choice", choices = { "On", "Off" } },
}
