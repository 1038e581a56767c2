local class = require("tests.support.class")
local support = require("tests.support.board")

local DRILL = [[
RMSF,1
!objective|goal1|Report in|each|1|2
!objective|goal2|Tag them|team|3|10
!objective|goal3|Put it out|all
!objective|goal10|Close the road|each|1|0|Blue
]]

describe("objectives", function()
  local rig = support.rig(after_each)
  local world, board

  local function open(scene)
    world, board = rig.open { ["scenes/drill.rmsf"] = scene }
    assert(board:load("drill"))
  end

  local function member(name, team)
    local person = world:join(name)
    person.visitor.team = team
    return person
  end

  local function complete(id, person, subject)
    local keeper = world:item("board"):part("board_objectives")
    assert(keeper:send("complete", id, person and person.visitor, subject) and world:advance(0.5))
  end

  local function screen(person)
    if class.sees(person, "Objectives", "Hidden") then return nil end
    local texts = { class.sees(person, "Objectives", "Title") }
    for _, label in ipairs(person:find_all("objective")) do
      local text, done =
        label:get("Text", person.visitor), label:get("Icon", person.visitor) == "check"
      texts[#texts + 1] = text ~= "" and (done and "✓ " or "") .. text or nil
    end
    texts.team = class.sees(person, "team score", "Text")
    return texts
  end

  it("list the best hundred scores, with teams first and equals by name", function()
    open(DRILL)
    local tess = world:join("Tess", "builder")
    assert(world:start_run())
    local expected = { "Red (team): -1 point" }
    for place = 110, 1, -1 do
      local name, points = ("P%03d"):format(place), 50.5 - (place - 1) // 2
      local person = member(name, place == 110 and "Red" or nil)
      points = place == 110 and -1 or points
      assert(world:record("found", person.visitor, "", { points = points }))
      expected[place + 1] = place < 100 and ("%s: %s points"):format(name, points) or nil
    end
    world:advance(0.5)
    assert.equal(table.concat(expected, "\n"), class.sees(tess, "scores", "Text"))
  end)

  it("show each trainee their own progress and scores, also after a crash", function()
    open(DRILL)
    local ana, ben, cem = member("Ana", "Red"), member("Ben", "red"), member("Cem", "Blue")
    complete("goal1", ana)
    assert.is_nil(screen(ana))
    assert(world:start_run())
    complete("goal1", ana)
    complete("goal1", ana)
    complete("goal10", ana)
    complete("goal3")
    for _, casualty in ipairs { "A", "B", "A" } do
      complete("goal2", ben, casualty)
    end
    assert.same(
      { "Done: Report in", "Done: Put it out" },
      { table.unpack(ana.heard, #ana.heard - 1) }
    )
    assert.equal("Done: Put it out", class.last_heard(cem))
    world = rig.crash()
    ana, cem = world:join("Ana"), world:join("Cem")
    local tess = world:join("Tess", "builder")
    world:advance(0.5)
    local red = { "2 of 3 done, 2 points", "✓ Report in", "Tag them (2/3)", "✓ Put it out" }
    local blue =
      { "1 of 4 done, 0 points", "Report in", "Tag them (0/3)", "✓ Put it out", "Close the road" }
    red.team, blue.team = "Red: 2 points", "Blue: 0 points"
    assert.same({ red, blue }, { screen(ana), screen(cem), screen(tess) })

    complete("goal2", ana, "C")
    assert.equal(
      "Each team, 3 times, 10 points: done by 1 of 2",
      class.cells(tess, "objectives", "detail")[2]
    )
    local scores = "Red (team): 12 points\nBlue (team): 0 points\nAna: 12 points\nCem: 0 points"
    assert.equal(scores, class.sees(tess, "scores", "Text"))
    support.reset(world)
    local rows = { { "Report in", "Done" }, { "Tag them", "Done" }, { "Put it out", "Done" } }
    local result =
      { title = "3 of 3 done", text = "You have 12 points. Red: 12 points.", rows = rows }
    assert.same({ result }, { ana:readout(), screen(ana) })
    assert(world:start_run() and world:advance(0.5))
    assert.same({ "0 of 3 done, 0 points" }, { screen(ana)[1], ana:readout() })
  end)

  it("count once for each team when they are completed for everybody", function()
    open(DRILL)
    local ana, _, solo = member("Ana", "Red"), member("Ben", "Red"), member("Dee")
    assert(world:start_run())
    complete("goal2")
    assert.same({ "Tag them (1/3)", "Tag them (1/3)" }, { screen(ana)[3], screen(solo)[3] })
  end)

  it("are written in a form, and a faulty line is marked until it is mended", function()
    open("RMSF,1\n!objective|goal1|Count|each|many\n!timeline|Later|announce|goal7")
    local tess = world:join("Tess", "builder")
    assert.same(
      { 'expected from 1 to 1000 times, got "many"' },
      class.cells(tess, "objectives", "detail")
    )
    class.choose(tess, "objectives", "Count")
    assert(tess:answer("OK", { times = 1.5, by = "Each team" }))
    assert.equal("Give a whole number.", tess:dialog().fields[3].problem)
    assert(tess:answer("OK", { times = 4 }))
    class.press(tess, "add objective")
    assert(tess:answer("OK", { text = "Left | right", points = 3, team = " Red " }))
    local found = board:scene().directives
    assert.same({ "!objective", "goal1", "Count", "team", "4", "0" }, found[2])
    assert.same({ "!objective", "goal8", "Left | right", "each", "1", "3", "Red" }, found[3])
    class.choose(tess, "objectives", "Count", "delete")
    assert.same({ "Left | right" }, class.cells(tess, "objectives"))
    class.press(tess, "undo")
    assert.same({ "Count", "Left | right" }, class.cells(tess, "objectives"))
  end)
end)
