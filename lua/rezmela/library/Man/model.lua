return { person { top = "teal", legs = "navy", skin = "tan", hair = "black" } }
