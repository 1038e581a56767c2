local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Traffic Light", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Traffic Light", { pos = vec(128, 128, 21), extra = extra }))
  end

  local function lit(light)
    local names = {}
    for _, lamp in ipairs(light:parts()) do
      if lamp:get("Glow") == 1 then names[#names + 1] = lamp.name end
    end
    return table.concat(names, " ")
  end

  it("goes from red to green to amber, opposite to one that starts on green", function()
    local main, side = rez(), rez { "Green first" }
    world:advance(0.5)
    local seen = {}
    for _, seconds in ipairs { 12, 3, 12, 3, 1 } do
      seen[#seen + 1] = lit(main) .. "/" .. lit(side)
      world:advance(seconds)
    end
    assert.same({ "red/green", "red/amber", "green/red", "amber/red", "red/green" }, seen)
  end)

  it("stops cycling when it is told to stay on one light, or to go off", function()
    local light = rez()
    assert(light:configure { mode = "Stay red" })
    world:advance(20)
    assert.equal("red", lit(light))
    assert(light:configure { mode = "Off" })
    world:advance(20)
    assert.equal("", lit(light))
  end)
end)
