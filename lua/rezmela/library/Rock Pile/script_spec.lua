local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Rock Pile", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Rock Pile", { pos = vec(128, 128, 21), extra = extra }))
  end

  local function rocks_near(pos)
    return #world:items { name = "Rock", near = pos, radius = 3 }
  end

  it("rings itself with five rocks, and makes no more after a restart", function()
    local pos = rez().pos
    assert.equal(5, rocks_near(pos))
    world = world:restart()
    assert.equal(5, rocks_near(pos))
  end)

  it("takes its rocks along, even into a corner of the region", function()
    local pile = rez()
    pile.pos = vec(0, 0, 21)
    world:advance(0.1)
    assert.equal(5, rocks_near(vec(0, 0, 21)))
  end)

  it("carries on when one of its rocks has been removed", function()
    local pile = rez()
    world:items({ name = "Rock" })[1]:remove()
    pile.pos = vec(50, 50, 21)
    world:advance(0.1)
    assert.equal(4, rocks_near(vec(50, 50, 21)))
  end)

  it("asks to do its own deleting, and then leaves nothing behind", function()
    world:write("scripts/ear.lua", "function on.link_message(_, number) print(number) end")
    local pile = assert(world:rez("Rock Pile", { pos = vec(9, 9, 21), scripts = { "ear" } }))
    world:advance(0.1)
    assert.matches("-7044001", table.concat(world.logged), 1, true)
    pile:link_message(-7044002, "", "")
    world:advance(0.1)
    assert.same({}, world:items {})
  end)
end)
