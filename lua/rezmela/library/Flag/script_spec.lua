local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Flag", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Flag", { pos = vec(128, 128, 21), extra = extra }))
  end

  it("takes a colour and a label", function()
    local flag = rez()
    assert(flag:configure { color = "#0000ff", label = "Blue team" })
    world:advance(0.1)
    assert.equal("#0000ff", flag:part("cloth"):get("Color"))
    assert.equal("Blue team", flag:get("Label"))
  end)
end)
