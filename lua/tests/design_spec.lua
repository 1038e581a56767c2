-- The two rules of docs/architecture.md.
local client = require("tests.support.client")
local files = require("tests.support.files")
local lfs = require("lfs")
local served = require("tests.support.served")
local stock = require("rezmela.files")
local testing = require("rezmela.testing")

-- Calls `visit(path, text)` for each file below a folder.
local function each_file(folder, visit)
  for _, name in ipairs(stock.list(folder)) do
    local path = folder .. "/" .. name
    if lfs.symlinkattributes(path, "mode") == "directory" then
      each_file(path, visit)
    elseif stock.is_file(path) then
      visit(path, files.read(path))
    end
  end
end

describe("the application has no privileges:", function()
  it("without any stock script, a working and empty world server remains", function()
    local root = files.scratch()
    each_file("lua/rezmela", function(path, text)
      if not path:find("^lua/rezmela/scripts/") then files.write(root .. "/" .. path, text) end
    end)
    for _, path in ipairs { "bin/rezmela", "build/bin/rezmela" } do
      files.write(root .. "/" .. path, files.read(path))
    end
    assert(lfs.link(lfs.currentdir() .. "/build/lib", root .. "/build/lib", true))
    local folder = root .. "/world"
    local server <close> = served.watch(
      folder,
      client.spawn { "sh", root .. "/build/bin/rezmela", "serve", folder, "--port", "0" }
    )
    local owner = server:enter(server.owner)
    assert.same({}, owner.interface)
    server:console("world:rez('Rock', { pos = vec(10, 10, 21) })")
    owner:query(0, 0)
    assert.same({ "Rock" }, owner:names())
    assert.equal(0, server:stop())
    assert.not_matches("error", server.process:stderr())
  end)

  it("a user's copy of every stock script works as the stock one does", function()
    local copies = {}
    each_file("lua/rezmela/scripts", function(path, text)
      copies[path:match("scripts/.*")] = "print('copy') " .. text
    end)
    local world <close> = testing.world { files = copies }
    local board = world:require("board")
    world:join("Ana", "owner")
    assert(board:place("Rock Pile", require("rezmela").vec(10, 10, 21)))
    assert(board:save("a") and board:clear() and board:load("a"))
    assert.equal(1, #board:objects())
    assert.is_true(#world.logged > 10)
    assert.equal("", (table.concat(world.logged):gsub("copy", "")))
  end)

  it("the framework knows nothing of the board's parts", function()
    for _, folder in ipairs { "item", "visitor", "server", "script", "land" } do
      each_file("lua/rezmela/" .. folder, function(path, text)
        for _, word in ipairs { "rezzor", "object_picker", "world_object", "40510", "7044001" } do
          assert(not text:find(word, 1, true), path .. " mentions " .. word)
        end
      end)
    end
  end)
end)

-- viewer/tests/elements.test.ts shows the other half: what Lua adds appears in the page.
describe("the viewer", function()
  it("has never heard of a control board", function()
    local count = 0
    each_file("viewer/src", function(path, text)
      count = count + 1
      for word in ("rezzor,picker,rmsf,40510,control board,controller"):gmatch("[^,]+") do
        assert(
          not text:lower():gsub("abortcontroller", ""):find(word, 1, true),
          path .. " mentions " .. word
        )
      end
    end)
    assert.is_true(count > 10)
  end)
end)
