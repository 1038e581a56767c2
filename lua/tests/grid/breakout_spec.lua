local client = require("tests.support.client")
local core = require("rezmela.core")
local files = require("tests.support.files")
local grid = require("tests.support.grid")
local lfs = require("lfs")
local served = require("tests.support.served")

local function open_breakouts(trainer)
  trainer:send { t = "touch", item = trainer:find("Grid map").id, action = "change", value = true }
  assert(trainer:await("item", function(message)
    return message.item.name == "breakouts" and not message.item.Hidden
  end))
end

local function press(person, name)
  person:send { t = "touch", item = person:find(name).id }
end

-- Stops the command as Ctrl-C would, since killing it would leave its children.
local function stopping(process)
  return setmetatable({}, {
    __close = function()
      process:kill()
      process:wait()
      process:close()
    end,
  })
end

describe("rezmela breakout", function()
  it("serves a copy for each team, to which the trainer sends, announces and gathers", function()
    local school <close> = grid.new()
    local hall = school:region("Hall", "1,1", { board = true })
    local link, trainer = hall:token("visitor"), hall:enter(hall.owner)
    local people = { Blue = hall:enter(link, "Ben"), Red = hall:enter(link, "Ana") }
    hall:console([[world:rez("Rock", { pos = vec(10, 10, 21) })
      world:visitors()[2].team, world:visitors()[3].team = "Blue", "Red"]])
    local command = client.spawn { served.COMMAND, "breakout", hall.folder, "--grid", school.url }
    school:keep(stopping(command))
    local rooms = {}
    for _, team in ipairs { "Blue", "Red" } do
      local port =
        assert(command:read_line(), command:stderr()):match("^" .. team .. ": .*:(%d+)/#")
      local room =
        { folder = hall.folder .. "-breakouts/" .. team, port = tonumber(port), people = {} }
      rooms[team] = setmetatable(room, getmetatable(hall))
    end
    assert.equal(
      "Hall (Red)\t1",
      rooms.Red:console('print(world.name, #world:items { name = "Rock" })')
    )
    assert.equal("token", rooms.Red:enter(hall.owner).latest.refused.code)
    assert.equal("token", rooms.Blue:enter(rooms.Red:token("owner"), "Eve").latest.refused.code)

    open_breakouts(trainer)
    press(trainer, "send teams")
    for team, person in pairs(people) do
      people[team] = grid.follow(person, rooms[team])
    end
    trainer = grid.go(trainer, "Hall (Red)", rooms.Red)
    trainer = grid.go(trainer, "Hall (Blue)", rooms.Blue)
    assert.equal("owner", trainer.latest.you.role)
    open_breakouts(trainer)
    press(trainer, "announce to all")
    local dialog = trainer:await("item", function(message)
      return message.item.Fields
    end).item
    local reply = { button = "Announce", values = { text = "Five minutes" } }
    trainer:send { t = "touch", item = dialog.id, action = "reply", value = reply }
    for _, person in pairs(people) do
      assert.same(
        { t = "notice", text = "Five minutes", kind = "announcement" },
        person:await("notice")
      )
    end
    press(trainer, "gather back")
    for _, person in ipairs { people.Red, people.Blue, trainer } do
      assert.truthy(grid.follow(person, hall).latest.welcome)
    end
    grid.await_listed(hall, "Hall:3 Hall (Blue):0 Hall (Red):0")

    command:kill()
    assert.equal(0, command:wait())
    assert.equal("Hall:3", grid.listed(hall))
    assert.is_nil(command:stderr():match("[^\n]*error[^\n]*"))
    hall:stop()
    local store <close> = assert(core.store.open(hall.folder .. "/world.db"))
    assert.is_nil(
      files.read(rooms.Red.folder .. "/world.db"):find(assert(store:get("auth", "secret")), 1, true)
    )
  end)

  it("says what it lacks, and makes nothing", function()
    local folder, url = served.world(), "nats://127.0.0.1:" .. grid.free_port()
    local function errors(...)
      return (select(3, served.rezmela("breakout", folder, ...)))
    end
    assert.matches("the rooms need a grid", errors("Red"))
    assert.matches("nobody is in a team", errors("--grid", url))
    assert.matches("must suit a folder", errors("../Red", "--grid", url))
    assert.is_nil(lfs.attributes(folder .. "-breakouts"))
  end)
end)
