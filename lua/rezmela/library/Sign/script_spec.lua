local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Sign", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Sign", { pos = vec(128, 128, 21), extra = extra }))
  end

  it("shows the text that it was saved with, and then any change", function()
    local sign = rez { "Ford | <b>ahead</b> ^ 洪水" }
    assert.equal("Ford | <b>ahead</b> ^ 洪水", sign:part("face"):get("Text"))
    assert(sign:configure { text = "Road closed", ink = "#ff0000" })
    world:advance(0.1)
    assert.equal("Road closed", sign:part("face"):get("Text"))
    assert.equal("#ff0000", sign:part("face"):get("TextColor"))
  end)
end)
