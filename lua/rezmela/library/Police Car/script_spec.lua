local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Police Car", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Police Car", { pos = vec(128, 128, 21), extra = extra }))
  end

  it("spins its blue lights until they are switched off", function()
    local vehicle = rez()
    assert.is_true(vehicle:part("left_light"):get("Visible"))
    assert.equal(-460, vehicle:part("right_light"):get("Spin").z)
    assert(vehicle:configure { lights = "Off" })
    world:advance(0.1)
    assert.is_false(vehicle:part("left_light"):get("Visible"))
    assert.is_false(vehicle:part("right_light"):get("Visible"))
  end)
end)
