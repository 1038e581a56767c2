local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Fire", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Fire", { pos = vec(128, 128, 21), extra = extra }))
  end

  it("burns lower at each touch, goes out at the third, and can be lit again", function()
    local fire, ana = rez(), world:join("Ana")
    local flames = fire:part("flames")
    ana:touch(fire)
    assert.near(0.75, flames:get("Size").z, 1e-9)
    ana:touch(fire)
    assert.is_true(flames:get("Visible"))
    ana:touch(fire)
    assert.is_false(flames:get("Visible"))
    assert(fire:configure { touches = 5 })
    world:advance(0.1)
    assert.is_true(flames:get("Visible"))
  end)

  it("cannot be put out when its touches are 0", function()
    local fire = rez { "0" }
    world:join("Ana"):touch(fire)
    assert.equal(1, fire:part("flames"):get("Size").z)
  end)
end)
