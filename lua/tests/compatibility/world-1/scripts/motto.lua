return "Keep everything."
