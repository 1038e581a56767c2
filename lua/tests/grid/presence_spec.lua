local grid = require("tests.support.grid")

local GONE_ON = "You went on to Farm, and the grid cannot bring you back just now."
  .. " Go on there, or try again in a moment."

-- Ana has crossed from the hall to the farm, which reaches NATS through `line`.
local function crossed(school)
  local line = school:proxy()
  local hall, farm = school:region("Hall", "1,1"), school:serve(grid.world("Farm", "2,1"), line.url)
  local ana = hall:enter(hall:token("visitor"), "Ana")
  local there = grid.go(ana, "Farm", farm)
  local passes = { hall = ana.latest.welcome.pass, farm = there.latest.welcome.pass }
  return { hall = hall, farm = farm, line = line, there = there, passes = passes }
end

local function whereabouts(trip)
  return { grid.names(trip.hall), grid.names(trip.farm) }
end

local function restart(school, trip, name)
  trip[name]:stop("sigkill")
  trip[name] = school:serve(trip[name].folder)
end

local function open(trip, name)
  return trip[name]:enter(trip.passes[name]).latest
end

describe("somebody who has crossed", function()
  it("gets only into the region they were in last while NATS is away, restarts or not", function()
    local school <close> = grid.new()
    local trip = crossed(school)
    school.nats:kill()
    assert.same({ t = "refused", code = "replaced", text = GONE_ON }, open(trip, "hall").refused)
    assert.same({ "", "Ana" }, whereabouts(trip))
    restart(school, trip, "hall")
    restart(school, trip, "farm")
    assert.equal(GONE_ON, open(trip, "hall").refused.text)
    assert.truthy(open(trip, "farm").welcome)
    assert.same({ "", "Ana" }, whereabouts(trip))

    school.nats:start()
    grid.await_log(trip.hall, "joined the grid")
    grid.await_log(trip.farm, "joined the grid")
    assert.truthy(open(trip, "hall").welcome)
    assert.same({ "Ana", "" }, whereabouts(trip))
  end)

  it("is let go even by a region that they are not in just then", function()
    local school <close> = grid.new()
    local trip = crossed(school)
    restart(school, trip, "farm")
    assert.truthy(open(trip, "hall").welcome)
    school.nats:kill()
    restart(school, trip, "farm")
    assert.matches("You went on to Hall", open(trip, "farm").refused.text)
    assert.truthy(open(trip, "hall").welcome)
  end)

  it("may leave a region that is cut off, and that visit ends when it is back", function()
    local school <close> = grid.new()
    local trip = crossed(school)
    trip.line:sever()
    assert.truthy(open(trip, "hall").welcome)
    trip.line:mend()
    assert.equal("You have gone to Hall.", trip.there:await("refused").text)
    assert.same({ "Ana", "" }, whereabouts(trip))
  end)

  it("may leave a region that has died, which learns of it when it starts again", function()
    local school <close> = grid.new()
    local trip = crossed(school)
    trip.farm:stop("sigkill")
    grid.eventually(function()
      return open(trip, "hall").welcome
    end)
    restart(school, trip, "farm")
    assert.equal("true", trip.hall:console('print(world.grid:say("Farm", 1, "Heard?"))'))
    school.nats:kill()
    assert.matches("You went on to Hall", open(trip, "farm").refused.text)
  end)

  it("may leave a region that hangs, but only once its lease has run out", function()
    local school <close> = grid.new()
    school:lease(1)
    local trip = crossed(school)
    trip.farm.process:kill("STOP")
    assert.equal(GONE_ON, open(trip, "hall").refused.text)
    assert.truthy(open(trip, "hall").welcome)
    trip.farm.process:kill("CONT")
    assert.equal("replaced", trip.there:await("refused").code)
  end)

  it("gets into one at most when they open two old links at once", function()
    local school <close> = grid.new()
    local trip, barn = crossed(school), school:region("Barn", "5,5")
    grid.go(trip.there, "Barn", barn)
    local tabs = { hall = trip.hall:connect(), farm = trip.farm:connect() }
    for name, tab in pairs(tabs) do
      tab:send { t = "hello", token = trip.passes[name] }
    end
    for _, tab in pairs(tabs) do
      tab:await("ready")
    end
    assert.is_true(#(table.concat(whereabouts(trip)) .. grid.names(barn)) <= #"Ana")
    assert.truthy(open(trip, "hall").welcome)
    assert.equal("Ana", table.concat(whereabouts(trip)) .. grid.names(barn))
  end)
end)
