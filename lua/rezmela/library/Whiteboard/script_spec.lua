local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Whiteboard", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Whiteboard", { pos = vec(128, 128, 21), extra = extra }))
  end

  it("shows what is written on it", function()
    local board = rez()
    assert.equal("Today's lesson", board:part("face"):get("Text"))
    assert(board:configure { text = "Rivers\n1. Source\n2. Mouth" })
    world:advance(0.1)
    assert.equal("Rivers\n1. Source\n2. Mouth", board:part("face"):get("Text"))
  end)
end)
