local testing = require("rezmela.testing")
local vec = require("rezmela").vec

local HERE = debug.getinfo(1, "S").source:match("^@(.*)/") or "."

describe("the example Lists", function()
  local world, bea

  before_each(function()
    world = testing.world { from = HERE }
    bea = world:join("Bea", "builder")
  end)

  after_each(function()
    local logged = world.logged
    world:close()
    assert.same({}, logged)
  end)

  local function rows(person, grid, most)
    local texts = {}
    for index, cell in ipairs(person:find(grid):get("Cells", person.visitor) or {}) do
      if index <= (most or math.huge) then texts[index] = cell.text end
    end
    return texts
  end

  it("can be copied into a running world, and deleted from one that began with it", function()
    local running <close> = testing.world()
    for _, name in ipairs { "scripts/teleporter.lua", "scripts/object_picker.lua" } do
      local file <close> = assert(io.open(HERE .. "/" .. name))
      running:write(name, file:read("a"))
      world:write(name, nil)
    end
    local cal = running:join("Cal", "builder")
    assert(cal:find("places") and cal:find("found"))
    assert(bea:find("teleport map") and rows(bea, "thumbnails")[1])
    assert.same({}, running.logged)
  end)

  describe("object picker", function()
    local function press(name, action)
      assert(bea:touch(bea:find("found"), { value = name, action = action }))
    end

    it("hands the board the object that a builder picks", function()
      press("Barn")
      assert(bea:touch(bea:find("Board"), { pos = vec(40, 50, 21) }))
      world:advance(0.5)
      local placed = world:require("board"):objects()
      assert.same({ 1, "Barn" }, { #placed, placed[1].name })

      assert.equal("Barn", bea:find("found"):get("Selected", bea.visitor))
      assert(bea:touch(bea:find("done")))
      assert.is_not.equal("Barn", bea:find("found"):get("Selected", bea.visitor))
    end)

    it("narrows the list for the one who searches, taking their text literally", function()
      local cal = world:join("Cal", "builder")
      bea:touch(bea:find("find"), { action = "change", value = "ROCK" })
      assert.same({ "Rock", "Rock Pile" }, rows(bea, "found"))
      assert.equal("Ambulance", rows(cal, "found")[1])
      bea:touch(bea:find("find"), { action = "change", value = "[%" })
      assert.same({}, rows(bea, "found"))
    end)

    it("puts favourites first and recent objects next, also after a restart", function()
      press("Sheep", "favour")
      press("Cow")
      press("Rock")
      press("No such thing")
      world = world:restart()
      bea = world:join("Bea", "builder")
      assert.same({ "Sheep", "Rock", "Cow", "Ambulance" }, rows(bea, "found", 4))
      press("Sheep", "favour")
      assert.same({ "Rock", "Cow", "Ambulance" }, rows(bea, "found", 3))
    end)

    it("lists an object as soon as the library has it", function()
      world:write("library/Abacus/model.lua", "return box { size = 1 }")
      assert.equal("Abacus", rows(bea, "found")[1])
    end)
  end)

  describe("teleporter", function()
    local ana

    before_each(function()
      ana = world:join("Ana")
      bea:move(vec(200, 30, 21))
      assert(bea:touch(bea:find("name here")))
      assert(bea:answer("OK", { name = "Harbour | east" }))
    end)

    it("takes a visitor to a place that a builder has named", function()
      assert.same({ "Harbour | east" }, rows(ana, "places"))
      assert(ana:touch(ana:find("places"), { value = "Harbour | east" }))
      assert.same({ 200, 30 }, { ana.visitor.pos.x, ana.visitor.pos.y })
    end)

    it("leaves those where they are who may not teleport", function()
      local before = ana.visitor.pos
      ana.visitor.can_teleport = false
      ana:touch(ana:find("places"), { value = "Harbour | east" })
      assert.equal(before, ana.visitor.pos)
      assert.same({ "You cannot teleport just now." }, ana.heard)
    end)

    it("lets only builders forget a place, and they can undo it", function()
      local forget = { value = "Harbour | east", action = "forget" }
      ana:touch(ana:find("places"), forget)
      assert.equal(1, #rows(ana, "places"))
      bea:touch(bea:find("places"), forget)
      assert.same({}, rows(ana, "places"))
      bea:touch(bea:find("undo"))
      assert.equal(1, #rows(ana, "places"))
    end)

    it("keeps places with the scene, and passes over a line that is no place", function()
      local board = world:require("board")
      assert(board:save("coast"))
      world:write(
        "scenes/odd.rmsf",
        "RMSF,1\n!place\n!place|Nowhere|1e999|2|3\n!place|Hill|1|2|3\n"
      )
      assert(board:load("odd"))
      assert.same({ "Hill" }, rows(ana, "places"))
      assert(board:load("coast"))
      world = world:restart()
      assert.same({ "Harbour | east" }, rows(world:join("Ana"), "places"))
    end)

    it("still has its places after either script is saved again", function()
      for _, name in ipairs { "scripts/teleporter.lua", "scripts/object_picker.lua" } do
        local file <close> = assert(io.open(HERE .. "/" .. name))
        world:write(name, file:read("a") .. "-- Edited.\n")
      end
      assert.same({ "Harbour | east" }, rows(ana, "places"))
      assert.equal(1, #bea:find_all("found"))
    end)
  end)
end)
