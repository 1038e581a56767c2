local testing = require("rezmela.testing")
local vec = require("rezmela").vec

describe("Picture Board", function()
  local world

  before_each(function()
    world = testing.world { scripts = false }
  end)

  after_each(function()
    world:close()
  end)

  local function rez(extra)
    return assert(world:rez("Picture Board", { pos = vec(128, 128, 21), extra = extra }))
  end

  it("takes its size and address from an old scene, and keeps them", function()
    local board = rez { "Large", "http://example.org/a.png" }
    assert.equal(2, board:part("board"):get("Size").z)
    assert.equal("http://example.org/a.png", board:part("picture"):get("Image"))
    assert.equal("http://example.org/a.png", board:part("picture"):get("Text"))
    assert.same({ "Large", "http://example.org/a.png" }, board.extra)
  end)

  it("keeps a size and an address that it cannot use, and shows the address", function()
    local board = rez { "Poster", "example.org/a.png" }
    assert.equal(1, board:part("board"):get("Size").z)
    assert.is_nil(board:part("picture"):get("Image"))
    assert.equal("example.org/a.png", board:part("picture"):get("Text"))
    assert.same({ "Poster", "example.org/a.png" }, board.extra)
  end)

  it("shows an uploaded picture, until it is taken away", function()
    local board = rez()
    assert(board:configure { picture = "image:river.png" })
    world:advance(0.1)
    assert.equal("image:river.png", board:part("picture"):get("Image"))
    assert.is_nil(board:part("picture"):get("Text"))
    assert(board:configure { picture = "" })
    world:advance(0.1)
    assert.is_nil(board:part("picture"):get("Image"))
  end)
end)
