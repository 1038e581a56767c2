local tables = require("rezmela.base.tables")
local testing = require("rezmela.testing")
local vec = require("rezmela").vec

local FILES = {
  ["library/Walker/model.lua"] = "return { box { size = { 0.4, 0.4, 1.7 }, base = { 0, 0, 0 } } }",
  ["library/Walker/config.ini"] = "Phantom = true",
  ["library/Walker/script.lua"] = [[
    function on.rez() state.heard = {} end
    function on.arrive(outcome) table.insert(state.heard, outcome) end
  ]],
  -- Along x = 0, with a doorway 1.2 m wide.
  ["library/Wall/model.lua"] = [[return {
    box { size = { 0.3, 130, 3 }, base = { 0, 65.6, 0 }, mirror = "y" },
  }]],
  ["library/Pen/model.lua"] = [[return {
    box { size = { 4, 0.2, 3 }, base = { 0, 2, 0 }, mirror = "y" },
    box { size = { 0.2, 4, 3 }, base = { 2, 0, 0 }, mirror = "x" },
  }]],
}

describe("walkers", function()
  local world, walkers

  local function send(from, to)
    local walker = assert(world:rez("Walker", { pos = from }))
    walker:set("Phantom", true)
    walkers[#walkers + 1] = walker
    return assert(walker:travel { to = to }) and walker
  end

  ---Lets them walk until all have ended. Returns the seconds, the outcomes and the least gap.
  local function watch(seconds, check)
    local closest = math.huge
    for step = 1, seconds * 5 do
      world:advance(0.2)
      local going = false
      for _, walker in ipairs(walkers) do
        local pos = walker.pos
        going = going or walker.destination ~= nil
        for _, other in ipairs(world:items { near = pos, radius = 0.6, name = "Walker" }) do
          if other ~= walker then closest = math.min(closest, pos:distance(other.pos)) end
        end
        if check then check(pos) end
      end
      if not going then
        seconds = step / 5
        break
      end
    end
    local counts = {}
    for _, walker in ipairs(walkers) do
      local heard = table.concat(walker.state.heard, " ")
      counts[heard] = (counts[heard] or 0) + 1
    end
    return seconds, counts, closest
  end

  before_each(function()
    world, walkers = testing.world { files = FILES, scripts = false }, {}
  end)

  after_each(function()
    world:close()
  end)

  for _, by in ipairs { "foot", "water", "road" } do
    it("try twice a second when they have no way by " .. by .. ", and go once they have", function()
      world:close()
      local script = ([[function on.arrive(outcome)
        state.outcome, state.count = outcome, (state.count or 0) + 1
        if outcome == "blocked" then self:travel { to = vec(110, 100, 21), by = state.by } end
      end
      function on.rez() state.by = %q on.arrive("blocked") end]]):format(by)
      local files = tables.merge({}, FILES)
      files["library/Walker/script.lua"] = script
      world = testing.world { files = files, scripts = false }
      local pen = assert(world:rez("Pen", { pos = vec(100, 100, 21) }))
      local walker = assert(world:rez("Walker", { pos = vec(100, 100, 21) }))
      world:advance(10)
      assert.near(19, walker.state.count, 2)
      assert.near(0, walker.pos:distance(vec(100, 100, 21)), 1e-6)
      pen:remove()
      walker.state.by = "foot"
      world:advance(10)
      assert.equal("arrived", walker.state.outcome)
    end)
  end

  it("pass each other head on and crosswise, and lose little time", function()
    send(vec(100, 100, 21), vec(128, 100, 21))
    send(vec(128, 100, 21), vec(100, 100, 21))
    send(vec(114, 86, 21), vec(114, 114, 21))
    send(vec(114, 114, 21), vec(114, 86, 21))
    local seconds, counts, closest = watch(40)
    assert.same({ arrived = 4 }, counts)
    assert(closest > 0.45 and seconds < 23, closest .. " m, " .. seconds .. " s")
    assert(walkers[1].pos:distance(vec(128, 100, 21)) < 0.05)
  end)

  it("go round a visitor, and stop beside one who stands where they were sent", function()
    local ana, ben = world:join("Ana"), world:join("Ben")
    ana.visitor:teleport(vec(110, 100, 21))
    ben.visitor:teleport(vec(120, 100, 21))
    local walker = send(vec(100, 100, 21), vec(120, 100, 21))
    local _, counts = watch(30, function(pos)
      assert(pos:distance(ana.visitor.pos) > 0.45 and pos:distance(ben.visitor.pos) > 0.45)
    end)
    assert.same({ arrived = 1 }, counts)
    assert(walker.pos:distance(ben.visitor.pos) < 1)
  end)

  it("go round a stock person who has never moved", function()
    local man = assert(world:rez("Man", { pos = vec(110, 100, 21) }))
    send(vec(100, 100, 21), vec(120, 100, 21))
    local _, counts = watch(30, function(pos)
      assert(pos:distance(man.pos) > 0.45)
    end)
    assert.same({ arrived = 1 }, counts)
  end)

  it("gather round a place to which all were sent", function()
    for i = 1, 20 do
      send(vec(100 + 15 * math.cos(i), 100 + 15 * math.sin(i), 21), vec(100, 100, 21))
    end
    local _, counts, closest = watch(60)
    assert.same({ arrived = 20 }, counts)
    assert(closest > 0.45, closest)
  end)

  it("are blocked by somebody who stays in the only doorway", function()
    assert(world:rez("Wall", { pos = vec(128, 128, 21) }))
    world:join("Ana").visitor:teleport(vec(128, 128, 21))
    local walker = send(vec(120, 128, 21), vec(136, 128, 21))
    assert.same({ blocked = 1 }, (select(2, watch(60))))
    assert(walker.pos.x < 128)
  end)

  it("keep apart when they cross a square at random", function()
    math.randomseed(1)
    for i = 1, 40 do
      local angle = math.random() * 2 * math.pi
      local from = vec(100 + i % 8 * 4, 100 + i // 8 * 4, 21)
      send(from, from + vec(math.cos(angle), math.sin(angle), 0) * math.random(5, 30))
    end
    local _, counts, closest = watch(60)
    assert.same({ arrived = 40 }, counts)
    assert(closest > 0.45, closest)
  end)

  it("take turns at a doorway, fifty from each side", function()
    assert(world:rez("Wall", { pos = vec(128, 128, 21) }))
    for i = 0, 99 do
      local side, row, column = i % 2 * 2 - 1, i // 2 % 10 - 4.5, i // 20
      local from = vec(128 + side * (6 + 1.5 * column), 128 + 1.5 * row, 21)
      send(from, vec(128 - side * (22 - 1.5 * column), from.y, 21))
    end
    local _, counts = watch(120, function(pos)
      assert(math.abs(pos.x - 128) > 0.15 or math.abs(pos.y - 128) < 0.6, tostring(pos))
    end)
    assert.equal(100, (counts.arrived or 0) + (counts.blocked or 0))
    assert(counts.arrived >= 95, counts.arrived)
  end)

  it("all hear that a place is enclosed, when 500 are sent there at once", function()
    assert(world:rez("Pen", { pos = vec(128, 128, 21) }))
    for i = 0, 499 do
      send(vec(90 + i % 25, 90 + i // 25, 21), vec(128, 128, 21))
    end
    assert.same({ blocked = 500 }, (select(2, watch(1))))
  end)
end)
