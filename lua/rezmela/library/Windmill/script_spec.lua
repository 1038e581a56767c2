local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Windmill", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Windmill", { pos = vec(128, 128, 21), extra = extra }))
  end

  it("faces into the wind however it is turned, and spins with it", function()
    local mill = rez()
    world.wind_speed, world.wind_direction = 6, 90
    world:advance(0.1)
    assert.near(-90, mill:part("cap"):get("Turn").z, 1e-6)
    assert.equal(60, mill:part("sails"):get("Spin").x)
    mill.rot = vec(0, 0, -120)
    world:advance(0.1)
    assert.near(30, mill:part("cap"):get("Turn").z, 1e-6)
  end)

  it("stands still in a calm, and does not race in a storm", function()
    local sails = rez():part("sails")
    world.wind_speed = 40
    world:advance(0.1)
    assert.equal(180, sails:get("Spin").x)
    world.wind_speed = 0
    world:advance(0.1)
    assert.equal(0, sails:get("Spin").x)
  end)
end)
