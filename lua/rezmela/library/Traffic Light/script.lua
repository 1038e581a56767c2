-- Red lasts as long as green and amber together, so a light that is "Red first" can face one that
-- is "Green first" across a junction.
local AMBER_SECONDS = 3
local LIT, DARK = { red = "#ff3020", amber = "#ffb000", green = "#20ff70" }, "#303030"
local NEXT = { red = "green", green = "amber", amber = "red" }

local change

local function show(lit)
  for name, color in pairs(LIT) do
    self:part(name):set { Color = name == lit and color or DARK, Glow = name == lit and 1 or 0 }
  end
end

-- Each phase starts the timer of the next, so a stall never cuts one short.
local function cycle(phase)
  local green = self.settings.green
  local seconds = { red = green + AMBER_SECONDS, green = green, amber = AMBER_SECONDS }
  show(phase)
  change = timer.after(seconds[phase], function()
    cycle(NEXT[phase])
  end)
end

function on.start()
  if change then change:cancel() end
  local mode = self.settings.mode
  if mode == "Red first" then
    cycle("red")
  elseif mode == "Green first" then
    cycle("green")
  else
    show(mode:match("^Stay (.*)"))
  end
end

on.settings = on.start
