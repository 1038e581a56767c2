-- The board's Weather tab: water, sun, wind, clouds and rain.
local delegated = require("delegated")

-- Each is named after the world's field. It shows that field times `factor`.
local SLIDERS = {
  { name = "water", Text = "Water level", Icon = "water", Unit = "m", Step = 0.1 },
  { name = "sun", Text = "Time of day", Icon = "sun", Unit = "clock", Max = 24, Step = 0.25 },
  { name = "wind_speed", Text = "Wind", Icon = "wind", Unit = "m/s", Max = 30, Step = 0.5 },
  {
    name = "wind_direction",
    Text = "Wind blows to (0° is east)",
    Icon = "route",
    Unit = "°",
    Max = 360,
    Step = 5,
  },
  { name = "clouds", Text = "Clouds", Icon = "cloud", Unit = "%", Max = 100, Step = 5 },
  { name = "rain", Text = "Rain", Icon = "rain", Unit = "%", Max = 100, Step = 5 },
}
local FACTORS = { clouds = 100, rain = 100 }

local clicks = {}

local function change(touch, field, label)
  -- The control follows the world again, so that everyone sees the same.
  touch.item:set("Value", nil, touch.visitor)
  if type(touch.value) ~= "number" then return end
  local environment = { [field] = touch.value / (FACTORS[field] or 1) }
  self.root:send(
    "edit",
    { visitor = touch.visitor, label = label, environment = environment, merge = field }
  )
end

for _, slider in ipairs(SLIDERS) do
  slider.able = "Slider"
  clicks[slider.name] = function(touch)
    change(touch, slider.name, slider.Text)
  end
end

clicks["exact water"] = function(touch)
  change(touch, "water", "Water level")
end

on.link_message = delegated.to(clicks)

function on.environment()
  local card, water = state.card, world.water
  self
    :part("water")
    :set { Min = math.min(card.WaterMin, water), Max = math.max(card.WaterMax, water) }
  self:part("exact water"):set("Value", water)
  for _, slider in ipairs(SLIDERS) do
    self:part(slider.name):set("Value", world[slider.name] * (FACTORS[slider.name] or 1))
  end
end

function on.rez(board)
  state.card = board.card
end

function on.start()
  self:set { Title = "Weather", Icon = "sun", Scroll = true, Hidden = false }
  for _, slider in ipairs(SLIDERS) do
    assert(self:add_part(slider))
  end
  assert(self:add_part {
    name = "exact water",
    able = "Input",
    Kind = "number",
    Text = "Exact water level (m)",
  })
  world:subscribe("environment")
  on.environment()
end
