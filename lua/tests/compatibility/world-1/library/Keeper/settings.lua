return {
  { name = "greeting", label = "Greeting", type = "text", default = "Hello" },
  { name = "reach", label = "Reach", type = "number", default = 5, min = 1, max = 20 },
}
