return {
  { name = "rotors", label = "Rotors", type = "choice", choices = { "Turning", "Stopped" } },
}
