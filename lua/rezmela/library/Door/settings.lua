return {
  { name = "lock", label = "Lock", type = "choice", choices = { "Unlocked", "Locked" } },
}
