local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Ground Map", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Ground Map", { pos = vec(128, 128, 21), extra = extra }))
  end

  it("names an old scene's place, and keeps it when an image is laid over the land", function()
    local map = rez { "51.500000", "-0.120000", "17", "satellite" }
    assert.equal("No image yet of 51.500000, -0.120000 (zoom 17, satellite)", map:get("Label"))
    assert.is_nil(map:get("Drape"))
    assert(map:configure { image = "image:town.png", width = 200 })
    world:advance(0.1)
    assert.same({ image = "image:town.png", width = 200, depth = 100 }, map:get("Drape"))
    assert.equal("", map:get("Label"))
    assert.same({ "51.500000", "-0.120000", "17", "satellite" }, { table.unpack(map.extra, 1, 4) })
  end)

  it("uncovers the land when its image is taken away", function()
    local map = rez { "", "", "", "", "image:town.png" }
    assert(map:configure { image = "" })
    world:advance(0.1)
    assert.is_nil(map:get("Drape"))
  end)
end)
