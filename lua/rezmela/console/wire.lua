---What a console and its server say to each other. A message is one of these bytes, then its text.
return {
  SOCKET = "console.sock",

  -- From the console.
  EVALUATE = "e", -- Lua code.
  COMMAND = "c", -- A subcommand's name and arguments, packed.
  COMPLETE = "t", -- The line up to the cursor. Answered with DONE and one choice to a line.
  INTERRUPT = "i",
  WATCH = "w", -- Asks for the warnings and errors of the log, as they come.

  -- From the server.
  OUTPUT = "o",
  DONE = "d",
  FAILED = "f", -- The message, if there is one.
  EXIT = "x", -- The status given to os.exit.
}
