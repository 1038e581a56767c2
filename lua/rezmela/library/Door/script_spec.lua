local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Door", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Door", { pos = vec(128, 128, 21), extra = extra }))
  end

  it("swings open at a touch and lets people through, until the next touch", function()
    local door, ana = rez(), world:join("Ana")
    ana:touch(door)
    assert.equal(100, door:part("leaf"):get("Turn").z)
    assert.is_true(door:get("Phantom"))
    ana:touch(door)
    assert.equal(0, door:part("leaf"):get("Turn").z)
    assert.is_false(door:get("Phantom"))
  end)

  it("is still open after a restart", function()
    local door = rez()
    world:join("Ana"):touch(door)
    world = world:restart()
    assert.equal(100, world:item(door.id):part("leaf"):get("Turn").z)
  end)

  it("stays shut when it is locked, and says so", function()
    local door, ana = rez { "Locked" }, world:join("Ana")
    ana:touch(door)
    assert.equal(0, door:part("leaf"):get("Turn").z)
    assert.matches("The door is locked.", ana.heard[#ana.heard], 1, true)
  end)
end)
